"""The outcome of an evaluation, as scores, tables and TREC files. Taught in lesson 06."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib._utils.validation import check_integer
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.relevance import Relevance
from cbirlib.evaluation import metrics, trec
from cbirlib.evaluation.bootstrap import Interval, bootstrap_interval

DEFAULT_MEASURES = ("P@20", "mAP", "ANMRR")
MIN_STORED_DEPTH = 100
MAX_STORED_RESULTS = 20_000_000

_MEASURE = re.compile(r"(p|r|map|ndcg|mrr)@0*([1-9]\d*)|(map|ndcg|mrr|anmrr|anmrr-paper)")
_BATCH_CELLS = 2_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The outcome of every query. Made by `evaluate`.

    A *measure* is named as in a table's heading: "P@20", "R@20", "mAP", "mAP@5", "nDCG",
    "nDCG@10", "MRR", "ANMRR", or "ANMRR-paper" for Saad et al.'s form, with any number after "@".
    Lower is better for ANMRR, and higher for the rest. Definitions follow trec_eval.

    Attributes
    ----------
    name
        The method's name.
    relevance
        The judgements that were used.
    queries
        The positions of the queries that were scored, of shape (n_queries,).
    left_out
        How many queries were not scored, because they have no relevant photo.
    count_query
        Whether a query counts among its own results and relevant photos.
    depth
        The length of each ranked list.
    top
        Each query's results, of shape (n_queries, depth), padded with -1. Past 20 million
        results in all, only the first 100 of each query.
    packed_hits
        Whether each result of each query is relevant, eight to a byte.
    hit_grades
        The grade of each relevant result, in order. None if relevance goes by class.
    """

    name: str
    relevance: Relevance
    queries: Integers
    left_out: int
    count_query: bool
    depth: int
    top: Integers
    packed_hits: NDArray[np.uint8]
    hit_grades: Integers | None

    @property
    def photos(self) -> Collection:
        """The collection that was searched."""
        return self.relevance.photos

    @property
    def query_names(self) -> list[str]:
        """The name of each query that was scored."""
        return [self.relevance.query_photos.names[query] for query in self.queries.tolist()]

    @property
    def n_relevant(self) -> Integers:
        """Each query's number of relevant photos, retrieved or not, of shape (n_queries,)."""
        is_counted = (self.relevance.own_positions[self.queries] >= 0) & self.count_query
        return self.relevance.counts[self.queries] + is_counted

    def precision(self, n: int) -> float:
        """Return the fraction of the first `n` results that are relevant, averaged over queries."""
        return self.score(f"P@{check_integer('n', n)}")

    def recall(self, n: int) -> float:
        """Return the fraction of the relevant photos in the first `n`, averaged over queries."""
        return self.score(f"R@{check_integer('n', n)}")

    @property
    def mean_average_precision(self) -> float:
        """The mean over the queries of their average precision."""
        return self.score("mAP")

    @property
    def anmrr(self) -> float:
        """MPEG-7's average normalised modified retrieval rank: 0 is perfect."""
        return self.score("ANMRR")

    def score(self, measure: str) -> float:
        """Return the mean of a measure over the queries."""
        return float(self.scores(measure).mean())

    def scores(self, measure: str = "mAP") -> Floats:
        """Return a measure for each query, of shape (n_queries,)."""
        kind, cutoff = parse_measure(measure)
        n, totals = cutoff or self.depth, self.n_relevant
        if kind == "ndcg":
            return self._compute_ndcg(cutoff)

        def compute_nmrr(hits: Booleans, total: Integers) -> Floats:
            form = "mpeg7" if kind == "anmrr" else "paper"
            return metrics.nmrr(hits, n_relevant=total, most_relevant=int(totals.max()), form=form)

        functions: dict[str, Callable[[Booleans, Integers], Floats]] = {
            "p": lambda hits, _: metrics.precision_at(hits, n),
            "r": lambda hits, total: metrics.recall_at(hits, n, n_relevant=total),
            "map": lambda hits, total: metrics.average_precision(hits, n_relevant=total),
            "mrr": lambda hits, _: metrics.reciprocal_rank(hits),
        }
        compute = functions.get(kind, compute_nmrr)
        return np.concatenate([compute(hits, totals[rows]) for rows, hits in self._iterate_hits(n)])

    def interval(self, measure: str = "mAP") -> Interval:
        """Return a measure with its 95% bootstrap interval over the queries."""
        return bootstrap_interval(self.scores(measure))

    def gain_over(self, baseline: Report, measure: str = "mAP") -> Interval:
        """Return this score minus the baseline's, paired by query, with its 95% interval."""
        if not (
            list(self.photos.names) == list(baseline.photos.names)
            and self.query_names == baseline.query_names
            and np.array_equal(self.n_relevant, baseline.n_relevant)
        ):
            raise ValueError(
                f"A paired comparison needs the same photos, queries and relevant photos, but "
                f"{self.name} and {baseline.name} were scored on different ones."
            )
        return bootstrap_interval(self.scores(measure) - baseline.scores(measure))

    def curve(self) -> pd.DataFrame:
        """Return the mean precision and recall at every N."""
        hit_counts, recalled = np.zeros(self.depth), np.zeros(self.depth)
        for rows, hits in self._iterate_hits(self.depth):
            hit_counts += hits.sum(axis=0)
            recalled += (1 / self.n_relevant[rows]) @ hits
        n = pd.RangeIndex(1, self.depth + 1, name="N")
        precision = np.cumsum(hit_counts) / n / len(self.queries)
        recall = np.cumsum(recalled) / len(self.queries)
        return pd.DataFrame({"precision": precision, "recall": recall}, index=n)

    def per_class(self, *measures: str) -> pd.DataFrame:
        """Return the mean of some measures (by default P@20, mAP and ANMRR) by query class."""
        scores = pd.DataFrame({name: self.scores(name) for name in measures or DEFAULT_MEASURES})
        classes = _get_class_names(self.relevance.query_photos)[self.queries]
        return scores.groupby(classes).mean().rename_axis("class")

    def confusion(self, n: int = 20) -> pd.DataFrame:
        """Return the fraction of the first `n` results in each class, by query class (row)."""
        classes, top = (
            _get_class_names(self.photos),
            self.top[:, : check_integer("n", n, high=MIN_STORED_DEPTH)],
        )
        query_classes = _get_class_names(self.relevance.query_photos)[self.queries]
        rows, ranks = np.nonzero(top >= 0)
        fractions = pd.crosstab(query_classes[rows], classes[top[rows, ranks]], normalize="index")
        fractions = fractions.reindex(columns=np.unique(classes), fill_value=0.0)
        return fractions.rename_axis(index="query", columns="result")

    def write_run(self, file: str | PathLike[str]) -> Path:
        """Write the ranked lists as a TREC run file, and return its path."""
        if self.top.shape[1] < self.depth:
            raise ValueError(
                f"A run of {len(self.queries) * self.depth:,} results is past the limit of "
                f"{MAX_STORED_RESULTS:,}; evaluate with a smaller depth."
            )
        names = self.photos.names
        rankings = ([names[p] for p in row[row >= 0].tolist()] for row in self.top)
        return trec.write_run(file, zip(self.query_names, rankings, strict=True), self.name)

    def write_qrels(self, file: str | PathLike[str]) -> Path:
        """Write the scored queries' judgements as a TREC qrels file, and return its path."""
        return trec.write_qrels(file, zip(self.query_names, self._iterate_qrels(), strict=True))

    def __repr__(self) -> str:
        scores = ", ".join(f"{measure} {self.score(measure):.3f}" for measure in DEFAULT_MEASURES)
        left_out = f"; {self.left_out} left out, with no relevant photo" if self.left_out else ""
        return f"<{self.name} on {len(self.queries):,} queries: {scores}{left_out}>"

    def _iterate_qrels(self) -> Iterator[dict[str, int]]:
        for query in self.queries.tolist():
            yield self.relevance.get_qrels(query, count_query=self.count_query)

    def _iterate_hits(self, n: int) -> Iterator[tuple[slice, Booleans]]:
        """Yield a slice of the queries, and whether each of their first `n` results is relevant."""
        length = min(n, self.depth)
        batch_size = max(1, _BATCH_CELLS // length)
        for start in range(0, len(self.queries), batch_size):
            rows = slice(start, start + batch_size)
            yield rows, np.unpackbits(self.packed_hits[rows], axis=1, count=length).view(bool)

    def _compute_ndcg(self, cutoff: int | None) -> Floats:
        if self.hit_grades is None:
            rows = (row for _, hits in self._iterate_hits(cutoff or self.depth) for row in hits)
            pairs = zip(rows, self.n_relevant.tolist(), strict=True)
            return np.array([metrics.ndcg(row, np.ones(total), cutoff) for row, total in pairs])
        rows = (row for _, hits in self._iterate_hits(self.depth) for row in hits)
        scores, start = [], 0
        for row, qrels in zip(rows, self._iterate_qrels(), strict=True):
            grades, stop = np.zeros(self.depth), start + int(np.count_nonzero(row))
            grades[row], start = self.hit_grades[start:stop], stop
            scores.append(metrics.ndcg(grades, list(qrels.values()), cutoff))
        return np.array(scores)


def parse_measure(measure: str) -> tuple[str, int | None]:
    """Split a measure's name into its lower-case kind and its cut-off.

    Examples
    --------
    >>> parse_measure("nDCG@10"), parse_measure("mAP")
    (('ndcg', 10), ('map', None))
    """
    if not (match := _MEASURE.fullmatch(str(measure).strip().lower())):
        raise ValueError(
            f"There is no measure called {measure!r}; choose from P@N, R@N, mAP, mAP@N, nDCG, "
            "nDCG@N, MRR, MRR@N, ANMRR and ANMRR-paper, with N at least 1."
        )
    return (match[1], int(match[2])) if match[1] else (match[3], None)


def compare(
    *reports: Report | Mapping[str, Report], measures: tuple[str, ...] = DEFAULT_MEASURES
) -> pd.DataFrame:
    """Tabulate several methods' scores, and each one's paired gain in mAP over the first.

    Parameters
    ----------
    reports
        Reports of the same queries, or one dictionary of them to name the rows.
    measures
        The columns of scores.

    Returns
    -------
    One row for each report. A repeated name is numbered.

    Examples
    --------
    >>> from cbirlib import build_index, evaluate
    >>> compare(*(evaluate(build_index(method=name)) for name in ("hsv", "ehd"))).shape
    (2, 6)
    """
    named = [
        pair
        for item in reports
        for pair in (item.items() if isinstance(item, Mapping) else [(item.name, item)])
    ]
    rows: list[list[Any]] = []
    names, name_counts = [], Counter[str]()
    for name, report in named:
        name_counts[name] += 1
        names.append(name if name_counts[name] == 1 else f"{name} ({name_counts[name]})")
        rows.append([*map(report.score, measures), *report.gain_over(named[0][1])])
    columns = [*measures, "mAP gain", "95% from", "95% to"]
    return pd.DataFrame(rows, index=pd.Index(names, name="method"), columns=columns)


def _get_class_names(photos: Collection) -> NDArray[np.str_]:
    if photos.labels is None:
        raise ValueError("A table by class needs class labels, and these photos have none.")
    return np.where(photos.labels == "", "(no class)", photos.labels)
