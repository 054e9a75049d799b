"""The lesson's challenge, and entries that fuse the ranked lists of several searches."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from cbirlib._utils.sorting import rank_distances
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_range, check_weights, get_option
from cbirlib.evaluation.report import Report
from cbirlib.evaluation.runner import evaluate_rankings
from cbirlib.evaluation.trec import write_run
from cbirlib.retrieval.building import build_indexes
from cbirlib.retrieval.index import Index
from cbirlib.teaching.challenge.creation import create_challenge
from cbirlib.teaching.challenge.layout import MEASURE, ROUNDS, Challenge, Split
from cbirlib.teaching.challenge.leaderboard import draw_standings, tabulate_standings
from cbirlib.teaching.challenge.scoring import SCORED_DEPTH, score_runs
from cbirlib.teaching.examples import load_built_in
from cbirlib.teaching.lessons.lesson20.exercises import fuse_lists
from cbirlib.teaching.panels import Html, show

METHODS = ("hsv", "lbp", "ensemble")
SEARCHES = {
    **{method: (method, 0.0) for method in METHODS},
    **{f"{method}, centre": (method, 0.25) for method in ("hsv", "ensemble")},
}
"""Each search's method, and the fraction of the query that it crops from each side."""

LIST_LENGTH = 50

type Weights = Mapping[str, float]
"""The weight of each search, by name. A search that is not named has weight 0."""


@dataclass(frozen=True, eq=False)
class Entry:
    """Reciprocal rank fusion of the `SEARCHES`."""

    weights: Floats
    """Of shape (len(ROUNDS), len(SEARCHES))."""
    k: float

    def rank(self, split: Split) -> Integers:
        """Return the results of each of the split's queries, of shape (n_queries, 10)."""
        rankings = np.stack([run_search(split, search) for search in SEARCHES], axis=1)
        weights = self.weights[np.searchsorted(ROUNDS, np.asarray(split.queries.labels))]
        scores = [
            fuse_lists(*pair, len(split.gallery), self.k)
            for pair in zip(rankings, weights, strict=True)
        ]
        return rank_distances(np.negative(scores), SCORED_DEPTH, tie_order=split.gallery.tie_order)

    def evaluate(self, split: Split) -> Report:
        """Score the entry on a split's queries."""
        return evaluate_rankings(split.relevance, self.rank(split).__getitem__, name="entry")


def make_entry(
    plain: Weights,
    distorted: Weights | None = None,
    clutter: Weights | None = None,
    *,
    k: float = 60,
) -> Entry:
    """Return an entry, given each round's weights. By default a round has those of `plain`."""
    names, rows = {name: name for name in SEARCHES}, []
    for weights in plain, distorted or plain, clutter or plain:
        given = {get_option("search", name, names): weight for name, weight in weights.items()}
        rows.append(check_weights([given.get(name, 0) for name in SEARCHES], len(SEARCHES)))
    return Entry(np.array(rows), check_range("k", k, 0, 1000))


@cache
def _get_temporary_directory() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="cbirlib-", ignore_cleanup_errors=True)


@cache
def get_challenge() -> Challenge:
    """Return the challenge made from the `produce` photos. It lasts as long as the kernel."""
    directory = Path(_get_temporary_directory().name) / "challenge"
    return create_challenge(load_built_in("produce"), directory, seed=0)


@cache
def get_indexes() -> dict[str, Index]:
    """Return the index of the gallery for each of `METHODS`."""
    return dict(zip(METHODS, build_indexes(get_challenge().gallery, METHODS), strict=True))


@cache
def run_search(split: Split, search: str) -> Integers:
    """Return one search's results for each query, of shape (n_queries, LIST_LENGTH)."""
    method, margin = SEARCHES[search]
    rankings = []
    for image in map(split.queries.image, range(len(split.queries))):
        size = np.array(image.shape[1::-1])
        region = [*margin * size, *(1 - margin) * size]
        rankings.append(get_indexes()[method].search(image, LIST_LENGTH, region=region).positions)
    return np.array(rankings)


def score_entries(entries: Mapping[str, Entry], split: Split) -> pd.DataFrame:
    """Return each entry's nDCG@10 on each round of a split, and on all its queries."""
    reports = {name: entry.evaluate(split) for name, entry in entries.items()}
    rows = [
        [*report.per_class(MEASURE)[MEASURE], report.score(MEASURE)] for report in reports.values()
    ]
    return pd.DataFrame(rows, list(reports), [*ROUNDS, "all"]).round(2)


def score_methods(split: Split) -> pd.DataFrame:
    """Return the scores of each of `SEARCHES` alone."""
    return score_entries({name: make_entry({name: 1}) for name in SEARCHES}, split)


def write_entry(entry: Entry, file: str) -> Path:
    """Write the entry's results for the test queries as a TREC run file."""
    test = get_challenge().test
    rankings = ([test.gallery.names[p] for p in row] for row in entry.rank(test).tolist())
    return write_run(file, zip(test.queries.names, rankings, strict=True), Path(file).stem)


def draw_leaderboard(*files: str | Path) -> Html:
    """Score run files on the test queries, as ``cbirlib challenge score`` does."""
    standings = score_runs(get_challenge(), map(Path, files), METHODS)
    messages = (standings.notes | standings.faults).values()
    return show(
        *messages, tabulate_standings(standings).set_index("entry"), draw_standings(standings)
    )
