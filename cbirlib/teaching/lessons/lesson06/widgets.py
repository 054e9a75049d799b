"""The widgets of lesson 06."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from cbirlib.charts import BLUE, GREY, ORANGE
from cbirlib.datasets.collection import Collection
from cbirlib.display.gallery import Tile
from cbirlib.evaluation import average_precision, nmrr, precision_at, recall_at
from cbirlib.evaluation.bootstrap import Interval, bootstrap_interval
from cbirlib.evaluation.report import Report
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.results import Hits
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider, steps
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.intervals import describe_gain
from cbirlib.teaching.lessons.lesson06.figures import draw_ranking_strip
from cbirlib.teaching.panels import Meters
from cbirlib.teaching.plots import Plot
from cbirlib.teaching.searcher import get_searcher

HEAD_LENGTH, TAIL_LENGTH = 6, 5
"""How many of the first N results are displayed from their start, and from their end."""
QUERY_COUNTS = {str(count): count for count in (10, 20, 50, 100, 200)} | {"all": 0}


def cut_off_explorer(index: Index) -> Explorer:
    """Score one query's ranking at a cut-off N and as a whole, beside the collection's means."""

    @cache
    def summarise_collection(photos: Collection) -> tuple[Any, float, float, int]:
        report = get_searcher(photos, index).report
        most_relevant = int(report.n_relevant.max())
        return report.curve().to_numpy(), report.score("mAP"), report.anmrr, most_relevant

    def draw(photos: Collection, query: int, n: int) -> list[Any]:
        hits = get_searcher(photos, index).index.search(query, len(photos))
        is_relevant, n = hits.is_relevant, min(n, len(hits))
        if is_relevant is None or not is_relevant.any():
            raise ValueError("No photo is known to be relevant to this query. Choose another.")
        curve, mean_ap, anmrr, most_relevant = summarise_collection(photos)
        query_scores = {
            f"P@{n}, this query": precision_at(is_relevant, n),
            f"R@{n}, this query": recall_at(is_relevant, n),
            "AP, this query": average_precision(is_relevant),
            "NMRR, this query": nmrr(is_relevant, most_relevant=most_relevant),
        }
        mean_scores = {
            f"P@{n}, all queries": curve[n - 1, 0],
            f"R@{n}, all queries": curve[n - 1, 1],
            "mAP, all queries": mean_ap,
            "ANMRR, all queries": anmrr,
        }
        strip = draw_ranking_strip(is_relevant, n)
        return [strip, Meters(query_scores), Meters(mean_scores), *_list_galleries(hits, n)]

    collection = CollectionMenu(index.photos, scored=True)
    cutoff = slider("N", 10, 1, len(collection.value) - 1)
    collection.observe(lambda change: setattr(cutoff, "max", len(change.new) - 1), "value")
    controls = {"photos": collection, "query": PhotoPicker(collection, "bison"), "n": cutoff}
    return Explorer("Where to cut the list", draw, controls)


def _list_galleries(hits: Hits, n: int) -> list[Any]:
    """Return the panels for the first `n` results: all of them, or the two ends of a long list."""

    def make_tiles(start: int, stop: int) -> list[Tile]:
        # Only the displayed results' thumbnails are read.
        ranks = slice(start, stop)
        part = replace(hits, positions=hits.positions[ranks], distances=hits.distances[ranks])
        query_tile, *tiles = part.tiles()
        return [query_tile] * (start == 0) + [
            tile._replace(note=f"#{rank + 1} · {hits.distances[rank]:.3g}", hits=hits)
            for rank, tile in enumerate(tiles, start)
        ]

    if n <= HEAD_LENGTH + TAIL_LENGTH:
        return [make_tiles(0, n)]
    return [
        make_tiles(0, HEAD_LENGTH),
        f"… and the last {TAIL_LENGTH} to make the cut:",
        make_tiles(n - TAIL_LENGTH, n),
    ]


def rank_explorer() -> Explorer:
    """Score a synthetic ranking in which one of three relevant photos changes rank."""

    def draw(rank: int) -> list[Any]:
        is_relevant = np.insert(np.isin(np.arange(1, 30), [2, 5]), rank - 1, True)
        ranks = ", ".join(map(str, np.flatnonzero(is_relevant) + 1))
        scores = {
            "Precision at 10": precision_at(is_relevant, 10),
            "Average precision": average_precision(is_relevant),
            "NMRR (0 is best)": nmrr(is_relevant, most_relevant=10),
        }
        return [draw_ranking_strip(is_relevant, 10), f"They are at ranks {ranks}.", Meters(scores)]

    return Explorer("Which score notices?", draw, {"rank": slider("Moving photo", 1, 1, 30)})


def comparison_explorer(reports: Mapping[str, Report]) -> Explorer:
    """Show two distances' separate intervals and their paired one, on a sample of the queries.

    `reports` maps names of distances to their reports, for one method and one collection.
    """
    first_report, seed = next(iter(reports.values())), 0

    @lru_cache(maxsize=256)
    def compute_intervals(
        photos: Collection, names: tuple[str, str], measure: str, query_count: int, seed: int
    ) -> list[Interval]:
        new, old = (get_report(photos, name).scores(measure) for name in names)
        sample = np.sort(np.random.default_rng(seed).permutation(len(new))[: query_count or None])
        return [bootstrap_interval(scores[sample]) for scores in (new, old, new - old)]

    def get_report(photos: Collection, distance: str) -> Report:
        if photos is first_report.photos:
            return reports[distance]
        return get_searcher(photos, first_report.name, distance=distance).report

    def draw(
        photos: Collection, query_count: int, measure: str, method: str, baseline: str
    ) -> list[Any]:
        new, old, gain = compute_intervals(photos, (method, baseline), measure, query_count, seed)
        separate = Plot(
            "Each method's score with its interval.",
            f"{measure}, each on its own",
            x_limits=(0, 1),
            y_limits=(-1, 2),
            size=(440, 120),
        )
        _add_interval(separate, new, 1, BLUE, method)
        _add_interval(separate, old, 0, ORANGE, baseline)
        limit = 1.15 * max(abs(gain.low), abs(gain.high), 0.02)
        paired = Plot(
            "The interval of the paired gain.",
            f"gain in {measure}, paired",
            x_limits=(-limit, limit),
            y_limits=(-1, 1),
            size=(360, 120),
        )
        _add_interval(paired.add_marker(0), gain, 0, GREY if gain.low <= 0 <= gain.high else BLUE)
        verdict = f"Gain: {gain}. Against {baseline}, {method} is {describe_gain(gain)}."
        return [[separate, paired], verdict]

    def advance_seed() -> None:
        nonlocal seed
        seed += 1

    controls = {
        "photos": CollectionMenu(first_report.photos, scored=True),
        "query_count": steps("Queries", QUERY_COUNTS, 0),
        "measure": menu("Score", ["mAP", "P@10", "P@1"]),
        "method": menu("Method", list(reports)),
        "baseline": menu("Baseline", list(reports), list(reports)[1]),
    }
    buttons = {"Draw other queries": advance_seed}
    return Explorer("Is the gain real?", draw, controls, buttons=buttons)


def _add_interval(plot: Plot, interval: Interval, y: float, colour: str, label: str = "") -> None:
    plot.add_segments([[interval.low, y]], [[interval.high, y]], colour, width=3, label=label)
    plot.add_points([interval.mean], [y], colour, radius=4)
