"""The evaluation protocol: photos, cut-offs N and query sampling. Taught in lesson 11."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cbirlib._utils.typing import Floats
from cbirlib._utils.validation import check_integer
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.layout import COREL_CLASSES
from cbirlib.evaluation.bootstrap import Interval, bootstrap_interval
from cbirlib.evaluation.report import Report

MAX_PHOTOS = 2000


def is_corel(photos: Collection) -> bool:
    """Return whether `photos` has Corel-1K's ten classes of 100, on which both papers report."""
    return photos.count_classes() == dict.fromkeys(COREL_CLASSES, 100)


def has_study_classes(photos: Collection) -> bool:
    """Return whether `photos` has at least two classes of at least three photos."""
    return sum(size >= 3 for size in photos.count_classes().values()) >= 2


def select_study_photos(photos: Collection) -> Collection:
    """Return `photos` without ground truth, as a seeded sample if there are over `MAX_PHOTOS`."""
    selected = photos if photos.ground_truth is None else replace(photos, ground_truth=None)
    if len(photos) > MAX_PHOTOS:
        sample = np.random.default_rng(0).choice(len(photos), MAX_PHOTOS, replace=False)
        selected = selected.subset(np.sort(sample))
    if not has_study_classes(selected):
        raise ValueError(
            f"Replicating the papers needs two or more classes of at least three photos, got "
            f"{selected!r}; use one subdirectory for each class, or give labels or ground truth."
        )
    return selected


def get_query_classes(report: Report) -> NDArray[np.str_]:
    """Return each query's class, of shape (n_queries,)."""
    if report.photos.labels is None:
        raise ValueError("Scores by class need class labels, and report.photos has none.")
    return report.photos.labels[report.queries]


def compute_scores_by_n(report: Report, ns: Sequence[int], kind: str = "P") -> Floats:
    """Return precision ("P") or recall ("R"), of shape (n_queries, len(ns))."""
    return np.column_stack([report.scores(f"{kind}@{n}") for n in ns])


def mean_scores(report: Report, ns: Sequence[int], kind: str = "P") -> Floats:
    """Average each query's precision or recall over several cut-offs.

    Parameters
    ----------
    report
        From `cbirlib.evaluate`.
    ns
        The cut-offs N.
    kind
        "P" for precision, or "R" for recall.

    Returns
    -------
    Scores of shape (n_queries,).

    Examples
    --------
    >>> import cbirlib as cbir
    >>> report = cbir.evaluate(cbir.build_index(method="hsv"))
    >>> mean_scores(report, [10, 20]).shape
    (193,)
    """
    return compute_scores_by_n(report, ns, kind).mean(axis=1)


def mean_gain(new: Report, old: Report, ns: Sequence[int], kind: str = "P") -> Interval:
    """Compute the paired gain in `mean_scores`.

    Parameters
    ----------
    new, old
        Reports of the method and of its baseline, on the same queries.
    ns
        The cut-offs N.
    kind
        "P" for precision, or "R" for recall.

    Returns
    -------
    The mean gain with its 95% bootstrap interval.

    Examples
    --------
    >>> import cbirlib as cbir
    >>> report = cbir.evaluate(cbir.build_index(method="hsv"))
    >>> mean_gain(report, report, [10, 20]).mean
    0.0
    """
    return bootstrap_interval(mean_scores(new, ns, kind) - mean_scores(old, ns, kind))


def compute_gains_by_class(
    new: Report, old: Report, ns: Sequence[int], kind: str = "P"
) -> dict[str, Floats]:
    """Return the per-query gains in `mean_scores`, grouped by the query's class."""
    gains, classes = mean_scores(new, ns, kind) - mean_scores(old, ns, kind), get_query_classes(new)
    return {label: gains[classes == label] for label in dict.fromkeys(classes.tolist())}


def compute_gains_by_n(
    new: Report, old: Report, ns: Sequence[int], kind: str = "P"
) -> dict[str, Floats]:
    """Return the per-query gains at each cut-off in `ns`."""
    gains = compute_scores_by_n(new, ns, kind) - compute_scores_by_n(old, ns, kind)
    return {f"N = {n}": column for n, column in zip(ns, gains.T, strict=True)}


def compute_intervals(gains: Mapping[str, Floats]) -> pd.DataFrame:
    """Return each case's 95% bootstrap interval, in the columns "mean", "low" and "high"."""
    return pd.DataFrame(list(map(bootstrap_interval, gains.values())), list(gains))


def format_measure(ns: Sequence[int], kind: str = "P") -> str:
    """Return the name of a mean over evenly spaced cut-offs.

    Examples
    --------
    >>> format_measure(range(10, 81, 10))
    'precision, N = 10, 20, … 80'
    """
    cut_offs = [*ns] if len(ns) < 4 else [ns[0], ns[1], f"… {ns[-1]}"]
    return f"{'precision' if kind == 'P' else 'recall'}, N = {', '.join(map(str, cut_offs))}"


def simulate_experiments(
    scores: Floats,
    classes: NDArray[np.str_],
    *,
    queries_per_class: int = 1,
    weight_by_size: bool = False,
    draws: int = 10_000,
    seed: int = 0,
) -> Floats:
    """Simulate experiments that each use a stratified random sample of the queries.

    Parameters
    ----------
    scores, classes
        Each query's score and class, of shape (n_queries,).
    queries_per_class
        Drawn without replacement. A smaller class contributes all its queries.
    weight_by_size
        Weight each class by its size, which estimates the mean over all queries (the micro
        average). By default classes count equally (the macro average).
    draws, seed
        The number of experiments. One seed selects the same queries for any `scores`.

    Returns
    -------
    Each experiment's mean score, of shape (draws,).

    Examples
    --------
    >>> np.unique(simulate_experiments(np.array([0.0, 1.0, 1.0]), np.array(["a", "a", "b"])))
    array([0.5, 1. ])
    """
    rng, sample_size = (
        np.random.default_rng(seed),
        check_integer("queries_per_class", queries_per_class),
    )
    labels, sizes = np.unique(classes, return_counts=True)
    class_means = np.empty((len(labels), check_integer("draws", draws)))
    for row, label in enumerate(labels):
        shuffled = rng.permuted(np.tile(scores[classes == label], (draws, 1)), axis=1)
        class_means[row] = shuffled[:, :sample_size].mean(axis=1)
    return np.average(class_means, axis=0, weights=sizes if weight_by_size else None)
