"""The second paper's sections of the report. Their text is valid for any results."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from cbirlib.charts import Chart
from cbirlib.datasets.collection import Collection
from cbirlib.display.page import Heading
from cbirlib.evaluation.runner import evaluate
from cbirlib.retrieval.index import Index
from cbirlib.studies import saad
from cbirlib.studies.claims import ClaimTable
from cbirlib.studies.figures import percent, plot_gains, plot_lines, robustness_chart
from cbirlib.studies.protocol import get_query_classes, mean_gain, mean_scores
from cbirlib.studies.robustness import run_trials
from cbirlib.studies.saad import NS, PROPOSED, RIVALS, STRENGTH, N, Reports

SECTION_COUNT = 7


def generate_blocks(indexes: Mapping[str, Index], reports: Reports) -> Iterator[Any]:
    """Yield the page blocks, given the results of `saad.indexes` and `saad.run`."""
    yield Heading("Saad, Saleh, Konbor and Ashour")
    yield (
        "“Image Retrieval Based on Integration Between YCbCr Color Histogram and Texture Feature” "
        "adds a colour distance to an edge distance, and means them to have equal importance. The "
        "divisor that it prints for the edges, 1360, all but erases them. We follow the intention: "
        "ycbcr+ehd divides each distance by its mean. The printed divisor is tested too, on the "
        "edge bins and on MPEG-7's codes from 0 to 7. The rivals are our own implementations."
    )
    photos = indexes[PROPOSED].photos
    yield ClaimTable(saad.ranking_claims(reports))
    yield from _report_class_retrieval(reports)
    yield from _report_colour_spaces(photos)
    yield from _report_edge_distance(photos)
    yield from _report_robustness(indexes)


def _plot_top_n(reports: Reports, ns: range) -> Chart:
    """Plot precision and recall against N, with a line for each method."""
    curves = {
        name: report.curve().loc[[n for n in ns if n < len(report.photos)] or [1]]
        for name, report in reports.items()
    }
    tables = {
        measure: pd.DataFrame({name: curve[measure] for name, curve in curves.items()})
        for measure in ("precision", "recall")
    }
    return plot_lines("Precision and recall against N, for each method.", tables)


def _report_class_retrieval(reports: Reports) -> Iterator[Any]:
    yield Heading("Precision and recall in the top N (figures 3 and 4)", 3)
    yield _plot_top_n({name: reports[name] for name in (PROPOSED, *RIVALS, saad.PRINTED)}, NS)
    gains = {f"over {r}": mean_gain(reports[PROPOSED], reports[r], NS) for r in RIVALS}
    table = pd.DataFrame(list(gains.values()), list(gains))
    yield "The fusion's gain in precision over each rival, averaged over those values of N:"
    yield plot_gains("The fusion's gain in precision over each of five rivals.", table)
    yield Heading("By class (figures 5 and 6), and ANMRR (figure 8)", 3)
    yield "The paper says that it is more accurate “for categories”, which we read as all of them."
    for kind, label in (("P", "Precision"), ("R", "Recall")):
        scores = pd.DataFrame({m: mean_scores(reports[m], NS, kind) for m in (PROPOSED, *RIVALS)})
        by_class = scores.groupby(get_query_classes(reports[PROPOSED]), sort=False).mean()
        yield f"{label} in each class, averaged over N = 10, 20, … 100:"
        yield percent(by_class).assign(best=by_class.idxmax(axis=1)).rename_axis("class")
    yield "ANMRR, where lower is better, in the paper's form and in MPEG-7's:"
    yield _tabulate_scores(reports, "ANMRR-paper", "ANMRR")


def _report_colour_spaces(photos: Collection) -> Iterator[Any]:
    yield Heading("Why YCbCr?", 3)
    indexes = saad.build_colour_space_indexes(photos)
    reports = {name: evaluate(index) for name, index in indexes.items()}
    trials = run_trials(
        indexes,
        kinds=saad.ILLUMINATION_DISTORTIONS,
        strengths=(0, 0.25, STRENGTH),
        queries=200,
        n=N,
    )
    yield (
        "Each space gets Bhattacharyya's distance and 8 × 4 × 4 bins, or 5 × 5 × 5 for RGB. Our "
        "bins span each channel's whole range, and most photos use only the middle of Cb and Cr; "
        "other edges might suit YCbCr better, and the paper does not give its own. The light is "
        f"changed on {trials['query'].nunique():,} queries, by multiplying (lighting) and by "
        "adding (glare)."
    )
    yield ClaimTable(saad.assess_colour_space_claims(reports, trials))
    yield _tabulate_scores(reports, "P@20", "mAP")
    yield robustness_chart(trials, "precision")


def _report_edge_distance(photos: Collection) -> Iterator[Any]:
    yield Heading("The modified Euclidean distance", 3)
    yield (
        "The paper reports “around 5%, and 3%” more precision and recall, and names no baseline. "
        "We take plain L2 on the 80 local bins, and test both meanings of “%”."
    )
    reports = saad.edge_distances(photos)
    yield ClaimTable(saad.distance_claims(reports))
    yield _tabulate_scores(reports, "P@20", "R@20", "mAP")


def _report_robustness(indexes: Mapping[str, Index]) -> Iterator[Any]:
    yield Heading("Deformation, occlusion and noise", 3)
    compared = {name: indexes[name] for name in (PROPOSED, *saad.ROBUSTNESS_RIVALS)}
    trials = run_trials(
        compared, kinds=saad.CLAIMED_DISTORTIONS, strengths=[STRENGTH], queries=1000, n=N
    )
    yield (
        "The paper calls the method accurate under these, and gives no experiment or number, so "
        "the test and its strengths are ours. We distort each of "
        f"{trials['query'].nunique():,} queries, and ask whether the method keeps its lead. "
        "Tamura's descriptor is left out here, to save time."
    )
    yield ClaimTable(saad.assess_robustness_claims(trials))
    yield Heading("Every distortion, at several strengths", 3)
    trials = run_trials(indexes, strengths=(0, 0.25, STRENGTH, 1), queries=80, n=N)
    yield (
        "How often the original comes first, and then precision at 20 without the original. Each "
        f"point is the mean of {trials['query'].nunique()} queries, so small gaps mean little."
    )
    yield robustness_chart(trials, "found")
    yield robustness_chart(trials, "precision")


def _tabulate_scores(reports: Reports, *measures: str) -> pd.DataFrame:
    rows = [list(map(report.score, measures)) for report in reports.values()]
    return pd.DataFrame(rows, list(reports), list(measures))
