"""The figures of lesson 06."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from cbirlib._utils.typing import Booleans, Floats
from cbirlib.charts import BLUE, GREY, ORANGE, Chart, chart, plain
from cbirlib.display.rendering import render_template
from cbirlib.evaluation.report import Report
from cbirlib.regions import REGION_NAMES
from cbirlib.retrieval.building import build_index
from cbirlib.retrieval.index import Index
from cbirlib.teaching.examples import starter_photos
from cbirlib.teaching.panels import Html, show


def draw_ranking_strip(is_relevant: Booleans, n: int) -> Html:
    """Draw a ranking as a strip, with each relevant result marked and the first `n` framed."""
    summary = (
        f"{is_relevant[:n].sum()} of the {is_relevant.sum()} relevant photos are in the first {n}"
    )
    ranks, length = np.flatnonzero(is_relevant).tolist(), len(is_relevant)
    html = render_template("ranking_strip.html", ranks=ranks, length=length, n=n, summary=summary)
    return Html(html, summary)


def results_and_ranking(name: str, n: int) -> Html:
    """A starter photo's first results, above the strip of its whole ranking."""
    index = build_index(starter_photos(), "hsv")
    query = index.photos.find(name)
    is_relevant = np.asarray(index.search(query, len(index)).is_relevant)
    return show(index.search(query, n), draw_ranking_strip(is_relevant, n))


def curves(reports: Mapping[str, Report]) -> Chart:
    """Mean precision and recall against N for the first report, and against each other for all."""
    figure, (by_n, together) = chart(
        "Left: as N grows, precision falls and recall rises to 1. Right: precision against "
        f"recall for {', '.join(reports)}.",
        columns=2,
        size=(8.4, 3),
    )
    first = next(iter(reports))
    curve = reports[first].curve()
    by_n.plot(curve.precision, color="black", label="precision")
    by_n.plot(curve.recall, "--", color="black", label="recall")
    by_n.set(xlabel="N", ylabel="mean over the queries", ylim=(0, 1.02))
    by_n.legend(title=plain(first), frameon=False, loc="center right")
    for (name, report), line_style in zip(reports.items(), cycle(["-", "--", ":"])):
        curve = report.curve()
        together.plot(curve.recall, curve.precision, line_style, label=plain(name))
    together.set(xlabel="recall", ylabel="precision", xlim=(0, 1.02), ylim=(0, 1.02))
    together.legend(frameon=False)
    return figure


def precision_at_each_hit(is_relevant: Booleans) -> Chart:
    """Precision at every rank of a short list, picked out where a relevant photo arrives."""
    figure, axes = chart(
        "Precision at each rank of a short list. The bars at the relevant photos are picked out, "
        "and a line marks their mean.",
        size=(6.5, 2.4),
    )
    ranks, found = np.arange(1, len(is_relevant) + 1), np.cumsum(is_relevant)
    bars = axes.bar(ranks, found / ranks, color=np.where(is_relevant, BLUE, "0.88"))
    fractions = [f"{count}/{rank}" for count, rank in zip(found, ranks, strict=True)]
    axes.bar_label(bars, np.where(is_relevant, fractions, ""), label_type="center", color="white")
    mean = (found / ranks)[is_relevant].mean()
    axes.axhline(mean, color=ORANGE)
    axes.text(ranks[-1] + 0.4, mean + 0.04, f"mean of the dark bars: {mean:.2f}", ha="right")
    axes.set_xticks(ranks, [f"{r}\n{'✓' if is_relevant[r - 1] else '✗'}" for r in ranks])
    axes.set(xlabel="rank", ylabel="precision so far")
    return figure


def bootstrap_means(scores: Floats, means: Floats) -> Chart:
    """The spread of the queries' scores, above that of the means of their bootstrap samples."""
    figure, (single, resampled) = chart(
        "The queries' scores spread widely. The means of the bootstrap samples form a narrow "
        "heap, whose middle 95% is shaded.",
        2,
        size=(7.5, 3.2),
        sharex=True,
    )
    single.hist(scores, np.linspace(0, 1, 41), color=GREY)
    single.set(ylabel="queries", xlim=(0, 1))
    single.set_title(f"the AP of each of {len(scores):,} queries", fontsize=10)
    resampled.axvspan(*np.percentile(means, [2.5, 97.5]), color=ORANGE, alpha=0.35, lw=0)
    resampled.hist(means, 25, color=BLUE)
    resampled.set(xlabel="average precision", ylabel="samples")
    resampled.set_title(f"the mean of each of {len(means):,} bootstrap samples", fontsize=10)
    return figure


def query_by_query(reports: Mapping[str, Report]) -> Chart:
    """Each query's AP under one method against another, and the differences."""
    (base_name, base), (name, other) = ((plain(n), r.scores("mAP")) for n, r in reports.items())
    figure, (pairs, differences) = chart(
        "Left: each query's AP under one method against the other; the points hug the diagonal. "
        "Right: a histogram of the differences.",
        columns=2,
        size=(7.6, 3),
        width_ratios=(1, 1.4),
    )
    pairs.axline((0, 0), slope=1, color="0.6", lw=1)
    pairs.scatter(base, other, 7, BLUE)
    pairs.set(xlabel=f"AP with {base_name}", ylabel=f"AP with {name}", xlim=(0, 1), ylim=(0, 1))
    differences.hist(other - base, 30, color=BLUE)
    differences.axvline(0, color="black", lw=1, linestyle=":")
    differences.set(xlabel=f"{name} minus {base_name}", ylabel="queries")
    better, worse = np.sum(other > base), np.sum(other < base)
    differences.set_title(f"worse on {worse} queries, better on {better}", fontsize=10)
    return figure


def confusion(report: Report, n: int = 10) -> Chart:
    """The confusion matrix, in per cent."""
    table = report.confusion(n)
    side = np.clip(0.42 * len(table), 3, 9)
    figure, axes = chart(
        f"For each class of query, the percentage of its first {n} results in each class.",
        size=(side + 2.2, side + 0.8),
    )
    axes.imshow(table, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), fraction in np.ndenumerate(table.to_numpy()):
        if round(100 * fraction):
            text_colour = "white" if fraction > 0.55 else "black"
            axes.text(
                column, row, f"{100 * fraction:.0f}", color=text_colour, ha="center", va="center"
            )
    axes.set_xticks(range(table.shape[1]), map(plain, table.columns), rotation=35, ha="right")
    axes.set_yticks(range(len(table)), map(plain, table.index))
    axes.set(xlabel=f"class of the first {n} results, in %", ylabel="class of the query")
    return figure


def empty_bins(index: Index) -> Chart:
    """Which of the 1440 bins hold any pixels, with one row for each photo."""
    (features,) = index.features
    figure, axes = chart(
        "A table with a row for each photo and a column for each bin. Most of it is blank.",
        size=(8.6, 2.8),
    )
    axes.imshow(features > 0, cmap="Blues", vmin=0, vmax=1.1, aspect="auto")
    edges = np.linspace(0, features.shape[1], 6)
    axes.set_xticks((edges[:-1] + edges[1:]) / 2, REGION_NAMES["pinwheel"])
    axes.vlines(edges[1:-1], -0.5, len(features) - 0.5, color=ORANGE, lw=1)
    axes.set(xlabel=f"the {features.shape[1]} bins, region by region", ylabel="photo")
    axes.set_title(f"{np.mean(features == 0):.0%} of these values are 0", fontsize=10)
    return figure
