"""The bias from selecting bins on the photos that are scored, measured on small collections."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.distances import chi_squared
from cbirlib.evaluation import average_precision, precision_at
from cbirlib.evaluation.runner import rank_others
from cbirlib.selection import bin_scores
from cbirlib.teaching.examples import starter_photos
from cbirlib.teaching.searcher import get_searcher

CLASS_SIZES = (2, 3, 5, 7)
TRIAL_COUNT = 15


class _Trials(NamedTuple):
    """`TRIAL_COUNT` pairs of collections with the same labels. Each pair is two adjacent items."""

    labels: Integers
    tables: list[Floats]
    bin_orders: Sequence[Integers]
    """Each table's bins, by falling score."""
    unselected_score: float


def precision_at_five(features: Floats, labels: Integers) -> float:
    """Mean precision at 5 of a chi-squared search among these rows, with each as the query."""
    return round(float(precision_at(_compute_relevance([features], labels), 5).mean()), 2)


@cache
def measure_leak(class_size: int, keep: float, is_noise: bool) -> Floats:
    """Return a small collection's mAP with bins selected on itself, on another, and with all.

    Both have `class_size` starter photos of each class, or as many random histograms. Scores are
    means over `TRIAL_COUNT` pairs.
    """
    labels, tables, bin_orders, unselected_score = _sample_all_trials(is_noise)[class_size]
    own = [order[: round(keep * len(order))] for order in bin_orders]
    other = [own[index ^ 1] for index in range(len(own))]
    scores = [
        _compute_map((rows[:, bins] for rows, bins in zip(tables, each, strict=True)), labels)
        for each in (own, other)
    ]
    return np.array([*scores, unselected_score])


@cache
def _sample_all_trials(is_noise: bool) -> dict[int, _Trials]:
    return {class_size: _sample_trials(class_size, is_noise) for class_size in CLASS_SIZES}


def _sample_trials(class_size: int, is_noise: bool) -> _Trials:
    index, random = get_searcher(starter_photos(), "area-all").index, np.random.default_rng(0)
    (features,), classes = index.features, np.asarray(index.photos.labels)
    members = [np.flatnonzero(classes == name) for name in np.unique(classes)]
    labels, tables = np.arange(len(members)).repeat(class_size), []
    for _ in range(TRIAL_COUNT):
        positions = np.hstack(
            [random.choice(group, (2, class_size), replace=False) for group in members]
        )
        pair = (
            random.dirichlet([1] * features.shape[1], positions.shape)
            if is_noise
            else features[positions]
        )
        tables += [np.asfortranarray(rows, np.float32) for rows in pair]
    bin_orders = [np.argsort(-bin_scores(rows, labels), kind="stable") for rows in tables]
    return _Trials(labels, tables, bin_orders, _compute_map(tables, labels))


def _compute_map(tables: Iterable[Floats], labels: Integers) -> float:
    return float(average_precision(_compute_relevance(tables, labels)).mean())


def _compute_relevance(tables: Iterable[Floats], labels: Integers) -> Booleans:
    """Search each table with each of its rows, and return whether each result is relevant."""
    distances = np.vstack([chi_squared.prepare(np.asfortranarray(rows))(rows) for rows in tables])
    queries = np.arange(len(distances)) % len(labels)
    return labels[rank_others(distances, queries)] == labels[queries, None]
