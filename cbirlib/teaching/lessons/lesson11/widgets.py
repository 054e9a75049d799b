"""The widgets of lesson 11."""

from functools import cache
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats
from cbirlib.charts import SKY
from cbirlib.datasets.collection import Collection
from cbirlib.display.rendering import render_template
from cbirlib.evaluation.bootstrap import Interval, bootstrap_interval
from cbirlib.evaluation.report import Report
from cbirlib.evaluation.runner import evaluate
from cbirlib.retrieval.building import build_indexes
from cbirlib.studies import ucid
from cbirlib.studies.bhandi import CLAIMED_GAIN, NS, Reports
from cbirlib.studies.claims import SYMBOLS, decide_verdict, in_points
from cbirlib.studies.protocol import (
    get_query_classes,
    has_study_classes,
    mean_scores,
    select_study_photos,
    simulate_experiments,
)
from cbirlib.studies.saad import CODES, PRINTED, PROPOSED
from cbirlib.teaching.controls import CollectionMenu, menu, slider, steps, tick
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.panels import Html, Meters
from cbirlib.teaching.plots import Plot

N_CHOICES = {"10, 20, … 80": tuple(NS), "5": (5,), "10": (10,), "20": (20,), "80": (80,)}
MIN_GAIN_LIMIT = 9.5
UCID_METHODS = {
    "YCbCr + edges, as intended": PROPOSED,
    "with the printed divisor": PRINTED,
    "with 3-bit codes": CODES,
    "YCbCr alone": ucid.COLOUR_ONLY,
    "HSV + edges (ours)": ucid.HSV_FUSION,
}


@cache
def _evaluate_methods(photos: Collection, count_query: bool = False) -> list[Report]:
    """Return the reports of methods 1 and 3."""
    if has_study_classes(photos):
        photos = select_study_photos(photos)
    indexes = build_indexes(photos, ["hsv", "area"])
    return [evaluate(index, count_query=count_query) for index in indexes]


def protocol_explorer(photos: Collection) -> Explorer:
    """Score methods 1 and 3 under a choice of queries, cut-offs and query counting."""

    def draw(
        photos: Collection, sample_size: int, seed: int, ns: tuple[int, ...], count_query: bool
    ) -> list[Any]:
        reports = _evaluate_methods(photos, count_query)
        classes = get_query_classes(reports[0])
        order = np.random.default_rng(seed).permutation(len(classes))
        samples = [order[classes[order] == c][: sample_size or None] for c in np.unique(classes)]
        queries = np.sort(np.hstack(samples))
        old, new = (mean_scores(report, ns)[queries] for report in reports)
        gain = bootstrap_interval(new - old)
        verdict = decide_verdict(gain.low, gain.high, CLAIMED_GAIN)
        return [
            Meters({"Precision, method 1": old.mean(), "Precision, method 3": new.mean()}),
            f"Gain on these {len(queries):,} queries, in points: {in_points(gain)}",
            f"The claimed 6.33 points: {SYMBOLS[verdict]} {verdict}",
        ]

    controls = {
        "photos": CollectionMenu(photos, scored=True),
        "seed": slider("Which queries", 1, 1, 40),
        "sample_size": steps("Queries a class", {"1": 1, "2": 2, "5": 5, "10": 10, "all": 0}, 1),
        "ns": menu("N", N_CHOICES),
        "count_query": tick("Count the query"),
    }
    return Explorer("One method, many protocols", draw, controls)


def spread_explorer(reports: Reports) -> Explorer:
    """Show the sampling distribution of method 3's gain, from 2,000 simulated experiments."""

    @cache
    def draw(photos: Collection, sample_size: int, weight_by_size: bool) -> list[Any]:
        old, new = _evaluate_methods(photos, False)
        gains, classes = mean_scores(new, NS) - mean_scores(old, NS), get_query_classes(old)
        means = simulate_experiments(
            gains, classes, queries_per_class=sample_size, weight_by_size=weight_by_size, draws=2000
        )
        low, high = 100 * np.quantile(means, [0.025, 0.975])
        macro_average = np.mean([gains[classes == label].mean() for label in np.unique(classes)])
        lines = [
            f"95% of 2,000 experiments find a gain from {low:+.1f} to {high:+.1f} points. Method 3 "
            f"wins in {np.mean(means > 0):.0%}, and {np.sum(means >= CLAIMED_GAIN)} reach the "
            "claim.",
            f"With all the queries, the gain is {100 * macro_average:+.1f} if each class counts "
            f"equally, and {100 * gains.mean():+.1f} if each query does. These experiments "
            f"estimate the {'second' if weight_by_size else 'first'}.",
        ]
        return [_plot_experiments(100 * means), *(line.replace("-", "−") for line in lines)]

    controls = {
        "photos": CollectionMenu(reports["hsv"].photos, scored=True),
        "sample_size": steps("Queries a class", [1, 2, 4, 8, 16], 1),
        "weight_by_size": tick("Weight classes by size"),
    }
    return Explorer("Many small experiments", draw, controls)


def _plot_experiments(points: Floats) -> Plot:
    """Plot a histogram of gains in points. The axis stays fixed unless a gain lies outside it."""
    limit = max(MIN_GAIN_LIMIT, 1.05 * np.abs(points).max())
    counts, edges = np.histogram(points, 80, (-limit, limit))
    alt = "A histogram of the gain that each of many small experiments finds."
    plot = Plot(alt, "gain in points", "experiments", (-limit, limit), (0, 1.3 * counts.max()))
    plot.add_bars(counts, SKY, edges=edges).add_marker(float(points.mean()), "their mean")
    return plot.add_marker(100 * CLAIMED_GAIN, "claimed")


def ucid_explorer() -> Explorer:
    """Show a method's gain over each of the five rivals, from the recorded UCID scores."""
    scores = ucid.load_recorded_scores()

    @cache
    def compute_intervals(method: str, measure: str, seed: int) -> dict[str, Interval]:
        order = np.random.default_rng(seed).permutation(ucid.QUERY_COUNT)
        queries = np.sort(order[: ucid.PAPER_QUERY_COUNT] if seed else order)
        gains = ucid.compute_gains(scores, measure, method)
        return {rival: bootstrap_interval(values[queries]) for rival, values in gains.items()}

    def draw(method: str, measure: str, seed: int) -> list[Any]:
        intervals = compute_intervals(method, measure, seed)
        rows = [(f"over {rival}", gain, in_points(gain)) for rival, gain in intervals.items()]
        limit = 0.22 if measure == ucid.PRECISION else 0.48
        verdict = decide_verdict(*min(gain[1:] for gain in intervals.values()))
        return [
            "Gain in points, with its 95% interval. Right of the line, the method is ahead.",
            Html(render_template("intervals.html", rows=rows, limit=limit), "<intervals>"),
            f"It beats all five rivals: {SYMBOLS[verdict]} {verdict}",
        ]

    subsets = {"all 262": 0} | {f"162, #{seed}": seed for seed in range(1, 21)}
    controls = {
        "method": menu("Method", UCID_METHODS),
        "measure": menu("Measure", list(ucid.MEASURES)),
        "seed": steps("Queries", subsets, 0),
    }
    return Explorer("UCID, rival by rival (recorded scores)", draw, controls)
