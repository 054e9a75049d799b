"""The first paper's sections of the report. Their text is valid for any results."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from cbirlib.datasets.collection import Collection
from cbirlib.display.page import Heading
from cbirlib.evaluation.bootstrap import Interval
from cbirlib.studies import bhandi, future_work, protocol
from cbirlib.studies.bhandi import CLAIMED_GAIN, METHODS, NS, Reports
from cbirlib.studies.claims import ClaimTable, in_points
from cbirlib.studies.figures import percent, plot_gain_distribution, plot_gains, plot_lines
from cbirlib.studies.protocol import compute_intervals, mean_gain, mean_scores

SECTION_COUNT = 7


def generate_blocks(photos: Collection) -> Iterator[Any]:
    """Yield the page blocks for a collection with classes."""
    reports = bhandi.run(photos)
    yield Heading("Bhandi and Sumithra Devi")
    yield (
        "“Content Based Image Retrieval using Colour Histogram Area Co-efficients” compares a "
        "global HSV histogram (method 1, hsv), five regions with the best 35% of their bins "
        "(method 2, regions), and the same with area coefficients (method 3, area). It uses one "
        "unnamed query a class, and averages over unnamed values of N. We use N = 10, 20, … 80, "
        "which gives about its ratio of recall to precision. No query's label helps to choose the "
        "bins that it is scored with."
    )
    yield ClaimTable(bhandi.claims(reports))
    yield from _report_headline(photos, reports)
    yield from _report_gains_by_case(reports)
    yield from _report_ablation(photos, reports)
    yield from _report_query_sampling(reports)
    yield from _report_sensitivity(photos)
    yield from _report_future_work(photos, reports)


def _join_tables(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Join score tables side by side, with the paper's names for the methods."""
    return percent(pd.concat(tables, axis=1).rename(index=METHODS, columns=METHODS), 2)


def _report_headline(photos: Collection, reports: Reports) -> Iterator[Any]:
    yield Heading("The headline figures and Table I", 3)
    yield "The paper's text leaves the query out of its own results; many papers count it."
    counted = bhandi.compute_headline_scores(bhandi.run(photos, count_query=True))
    measured = {"here": bhandi.compute_headline_scores(reports), "here, query counted": counted}
    yield _join_tables({"the paper, on Corel-1K": bhandi.PRINTED, **measured})
    printed = {"the paper's Table I": bhandi.TABLE_I} if protocol.is_corel(photos) else {}
    yield _join_tables({**printed, "precision here": bhandi.compute_class_precision(reports)})


def _report_gains_by_case(reports: Reports) -> Iterator[Any]:
    yield Heading("In every class, and at every N", 3)
    yield "Method 3's gain in precision over method 1. The dashed line is the paper's mean gain."
    for label, gains in (
        ("class", protocol.compute_gains_by_class),
        ("N", protocol.compute_gains_by_n),
    ):
        cases = compute_intervals(gains(reports["area"], reports["hsv"], NS))
        yield plot_gains(
            f"Method 3's gain over method 1 for each {label}.", cases, claimed=CLAIMED_GAIN
        )


def _report_ablation(photos: Collection, reports: Reports) -> Iterator[Any]:
    yield Heading("Coefficients or selection?", 3)
    yield (
        "Methods 2 and 3 both select bins, so the paper never sees the coefficients alone. Here "
        "each is switched on and off. Method 1's precision is "
        f"{mean_scores(reports['hsv'], NS).mean():.1%}."
    )
    yield percent(bhandi.two_by_two(reports))
    sweep = {"mean precision": bhandi.sweep_kept_fraction(photos)}
    yield plot_lines("Precision against the share of bins that is kept.", sweep)


def _report_query_sampling(reports: Reports) -> Iterator[Any]:
    yield Heading("One query a class", 3)
    old, new = (
        protocol.simulate_experiments(mean_scores(report, NS), protocol.get_query_classes(report))
        for report in (reports["hsv"], reports["area"])
    )
    low, high = np.quantile(old, [0.025, 0.975])
    yield (
        f"We drew one query from each class {len(old):,} times. In 95% of the draws, method 1's "
        f"precision is from {low:.1%} to {high:.1%}. Method 3 is ahead in {np.mean(new > old):.0%} "
        f"of them, and by the paper's 6.33 points in {np.mean(new - old >= CLAIMED_GAIN):.2%}."
    )
    yield plot_gain_distribution(new - old, claimed=CLAIMED_GAIN)


def _report_sensitivity(photos: Collection) -> Iterator[Any]:
    yield Heading("Other readings of the paper", 3)
    yield (
        "We do not have the figure that shows the regions, and the text does not say how a "
        "histogram is normalised. Each row is one reading, with method 1 scaled in the same way; "
        "the verdicts use sum 1 and a pinwheel with a border of 1/8. The last column is the share "
        "of draws of one query a class that reach the paper's gain."
    )
    table = bhandi.readings(photos)
    gains = [in_points(Interval(*row)) for row in table[["mean", "low", "high"]].to_numpy()]
    yield pd.DataFrame(
        {
            "method 3's precision": table["precision"].map("{:.1%}".format),
            "gain over method 1": gains,
            "draws that reach 6.33": table["reach_probability"].map("{:.2%}".format),
        }
    )


def _report_future_work(photos: Collection, reports: Reports) -> Iterator[Any]:
    yield Heading("The authors' future work", 3)
    yield (
        "They suggest finding the best regions, and adding texture and shape. For the tuned "
        "regions, the border and five weights are chosen on four folds and scored on the fifth, "
        "with all bins kept. Texture is a histogram of local binary patterns, and shape is the "
        "edge histogram; each is added with equal importance."
    )
    tuned, choices = future_work.tuned_regions(photos)
    variants = {"method 3": reports["area"], "all bins (area-all)": reports["area-all"]}
    variants |= {"all bins, tuned regions": tuned, **future_work.with_texture_and_shape(photos)}
    rows = [
        [f"{mean_scores(report, NS).mean():.1%}"]
        + [in_points(mean_gain(report, reports[old], NS)) for old in ("hsv", "area-all")]
        for report in variants.values()
    ]
    yield pd.DataFrame(rows, list(variants), ["precision", "gain over method 1", "over area-all"])
    yield "The border and the weights that each fold was scored with:"
    yield choices
