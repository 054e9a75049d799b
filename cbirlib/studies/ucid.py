"""Saad et al.'s claim on UCID, where each query has a few relevant photos. Taught in lesson 11.

Everything here works on a table of per-query scores, so that the recorded table can replace UCID,
which may not be redistributed. To write that table::

    python -m cbirlib.studies.ucid UCID_DIRECTORY GROUND_TRUTH cbirlib/studies/ucid_scores.csv.gz
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from cbirlib._utils.typing import Floats
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection
from cbirlib.evaluation.runner import evaluate
from cbirlib.retrieval.building import build_indexes
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.registry import fuse
from cbirlib.studies import saad
from cbirlib.studies.claims import Claim, in_every_case
from cbirlib.studies.protocol import format_measure
from cbirlib.studies.saad import CODES, PRINTED, PROPOSED, RIVALS

RECORDED_SCORES = Path(__file__).with_name("ucid_scores.csv.gz")
PHOTO_COUNT, QUERY_COUNT, PAPER_QUERY_COUNT = 1338, 262, 162
NS = range(1, 11)
COLOUR_ONLY, HSV_FUSION = "ycbcr", "hsv+ehd"

PRECISION, RECALL = format_measure(NS, "P"), format_measure(NS, "R")
ANMRR, ANMRR_COUNTED = "fall in ANMRR", "fall in ANMRR, query counted"
MEASURES = {
    PRECISION: ([f"P@{n}" for n in NS], 1),
    RECALL: ([f"R@{n}" for n in NS], 1),
    ANMRR: (["ANMRR-paper"], -1),
    ANMRR_COUNTED: (["ANMRR-paper, query counted"], -1),
    "mAP": (["mAP"], 1),
}
"""For each measure, the columns that it averages, and the sign that makes higher better."""


def is_ucid(photos: Collection) -> bool:
    """Return whether `photos` has UCID v2's numbers of photos and of queries."""
    return len(photos) == PHOTO_COUNT and len(photos.ground_truth or {}) == QUERY_COUNT


def measure_scores(photos: Collection) -> pd.DataFrame:
    """Score the fusion, its variants and its rivals on each query.

    Parameters
    ----------
    photos
        UCID, or another collection with ground truth.

    Returns
    -------
    One row for each (method, query), with queries numbered from 0, and the columns that
    `MEASURES` lists.
    """
    methods: list[str | Method] = [PROPOSED, *RIVALS, COLOUR_ONLY, fuse("hsv", "ehd")]
    indexes = {index.method.name: index for index in build_indexes(photos, methods)}
    names = [*MEASURES[PRECISION][0], *MEASURES[RECALL][0], "mAP", "ANMRR-paper"]
    tables = {}
    for method, index in (indexes | saad.build_printed_indexes(indexes[PROPOSED])).items():
        report = evaluate(index)
        table = pd.DataFrame({name: report.scores(name) for name in names})
        counted = evaluate(index, count_query=True)
        is_scored = np.isin(counted.queries, report.queries)
        table["ANMRR-paper, query counted"] = counted.scores("ANMRR-paper")[is_scored]
        tables[method] = table
    return pd.concat(tables, names=["method", "query"])


def load_recorded_scores() -> pd.DataFrame:
    """Return `measure_scores` of UCID's original TIFF files, as shipped with cbirlib.

    Examples
    --------
    >>> len(load_recorded_scores().loc["hsv"])
    262
    """
    return pd.read_csv(RECORDED_SCORES, index_col=["method", "query"])


def compute_gains(
    scores: pd.DataFrame,
    measure: str = PRECISION,
    method: str = PROPOSED,
    baselines: Sequence[str] = RIVALS,
) -> dict[str, Floats]:
    """Compute each query's gain of `method` over each baseline. Positive is better.

    Parameters
    ----------
    scores
        From `measure_scores` or `load_recorded_scores`.
    measure
        A key of `MEASURES`.
    method, baselines
        Methods of `scores`.

    Returns
    -------
    For each baseline, an array of shape (n_queries,).
    """
    columns, sign = MEASURES[measure]
    values = sign * scores[columns].mean(axis=1)
    return {name: (values[method] - values[name]).to_numpy() for name in baselines}


def assess_claims(scores: pd.DataFrame) -> list[Claim]:
    """Test that the fusion beats all five rivals, by each measure and reading of the paper.

    Parameters
    ----------
    scores
        From `measure_scores` or `load_recorded_scores`.

    Returns
    -------
    The claims, with the main one first.

    Examples
    --------
    >>> assess_claims(load_recorded_scores())[0].verdict
    'not replicated'
    """
    return [
        _assess(scores, "The fusion has the best precision (figure 7).", PRECISION),
        _assess(scores, "It has the best recall (figure 7).", RECALL),
        _assess(scores, "It has the lowest ANMRR (figure 8).", ANMRR),
        _assess(scores, "It has the lowest ANMRR if the query is counted.", ANMRR_COUNTED),
        _assess(scores, "It has the best precision with the printed divisor.", PRECISION, PRINTED),
        _assess(scores, "It has the best precision with 3-bit codes.", PRECISION, CODES),
    ]


def assess_components(scores: pd.DataFrame) -> list[Claim]:
    """Test the fusion's two components apart. These are our hypotheses, not the paper's claims.

    Parameters
    ----------
    scores
        From `measure_scores` or `load_recorded_scores`.

    Returns
    -------
    The gain from the edges, the gain of HSV over YCbCr, and that of their fusion over the rivals.
    """
    return [
        _assess(scores, "Edges improve the YCbCr histogram.", PRECISION, PROPOSED, [COLOUR_ONLY]),
        _assess(scores, "Alone, HSV beats YCbCr.", PRECISION, "hsv", [COLOUR_ONLY]),
        _assess(scores, "HSV fused with edges beats all five rivals.", PRECISION, HSV_FUSION),
    ]


def simulate_subsets(
    scores: pd.DataFrame, query_count: int = PAPER_QUERY_COUNT, *, draws: int = 10_000
) -> Floats:
    """Repeat figure 8 on seeded random subsets of the queries, since the paper's are not listed.

    Parameters
    ----------
    scores
        From `measure_scores` or `load_recorded_scores`.
    query_count
        The size of each subset, drawn without replacement.
    draws
        The number of subsets.

    Returns
    -------
    Of shape (draws,): the fusion's fall in ANMRR below each subset's best rival.
    """
    gains = np.column_stack(list(compute_gains(scores, ANMRR).values()))
    masks = np.tile(np.arange(len(gains)) < query_count, (draws, 1))
    masks = np.random.default_rng(0).permuted(masks, axis=1)
    return (masks @ gains).min(axis=1) / masks[0].sum()


def _assess(
    scores: pd.DataFrame,
    text: str,
    measure: str,
    method: str = PROPOSED,
    baselines: Sequence[str] = RIVALS,
) -> Claim:
    gains = compute_gains(scores, measure, method, baselines)
    return in_every_case(text, ", ".join(baselines), measure, gains)


def record_scores(directory: Path, ground_truth: Path, output: Path) -> None:
    """Write the per-query scores of the photos in DIRECTORY to OUTPUT, a new .csv.gz file."""
    if output.exists():
        raise SystemExit(f"{output} exists; delete it or choose another name.")
    scores = measure_scores(load_collection(directory, ground_truth=ground_truth))
    scores.to_csv(output, float_format="%.6g", compression={"method": "gzip", "mtime": 0})


if __name__ == "__main__":
    typer.run(record_scores)
