"""The exercises of lesson 13, and their usual mistakes."""

from functools import partial

import numpy as np
from numpy.linalg import norm

from cbirlib._utils.typing import Floats
from cbirlib.teaching.exercises import Arguments, Exercise


def cosine_table(rows: Floats) -> Floats:
    units = rows / norm(rows, axis=1, keepdims=True)
    return 1 - units @ units.T


def _subtract_products_from_one(rows: Floats) -> Floats:
    return 1 - rows @ rows.T


def _make_random_rows(random: np.random.Generator) -> Arguments:
    return (random.normal(size=(random.integers(3, 6), random.integers(6, 10))),)


COSINE_TABLE = Exercise(
    "cosine_table",
    cosine_table,
    examples=[(np.array([[3.0, 4], [4, 3], [-6, -8]]),)],
    random_input=_make_random_rows,
    mistakes={
        "These are the cosines, which are largest for the closest. Take them from 1.": (
            lambda rows: 1 - cosine_table(rows)
        ),
        "The rows are not at length 1. Divide each by its length.": _subtract_products_from_one,
        "You divide by one length for the whole table. Each row needs its own: `axis=1`.": (
            lambda rows: _subtract_products_from_one(rows / norm(rows))
        ),
        "You scale the columns. Scale the rows, with `axis=1` and `keepdims=True`.": (
            lambda rows: _subtract_products_from_one(rows / norm(rows, axis=0))
        ),
        "You divide each row by its sum. Divide it by its length.": (
            lambda rows: _subtract_products_from_one(rows / rows.sum(axis=1, keepdims=True))
        ),
    },
    praise="One matrix product runs every search at once.",
    forbids=("cdist", "pdist", "cosine_distances", "cosine_similarity"),
)


def steady_weights(first: Floats, second: Floats) -> Floats:
    return 1 / np.sqrt(((first - second) ** 2).mean(axis=0))


STEADY_WEIGHTS = Exercise(
    "steady_weights",
    steady_weights,
    examples=[(np.array([[50.0, 10], [60, -5]]), np.array([[30.0, 12], [80, -7]]))],
    random_input=lambda random: tuple(random.normal(size=(2, random.integers(6, 12), 4))),
    mistakes={
        "These are the RMS differences. A value that varies more needs less weight: invert them.": (
            lambda first, second: 1 / steady_weights(first, second)
        ),
        "The square root is missing.": lambda first, second: steady_weights(first, second) ** 2,
        "That is one weight for each photo. Average down the columns, with `axis=0`.": (
            lambda first, second: steady_weights(first.T, second.T)
        ),
        "You add the squares. Take their mean.": (
            lambda first, second: 1 / norm(first - second, axis=0)
        ),
        "`np.std` takes the mean away first. Square the differences just as they are.": (
            lambda first, second: 1 / (first - second).std(axis=0)
        ),
        "That is the mean absolute difference. Square, average, and then take the root.": (
            lambda first, second: 1 / np.abs(first - second).mean(axis=0)
        ),
    },
    praise="You have trained a descriptor, and used no labels.",
)


def _find_neighbours(distances: Floats, k: int, start: int) -> list[set[int]]:
    return [set(row) for row in np.argsort(distances, axis=1)[:, start : start + k].tolist()]


def neighbours_kept(true: Floats, flat: Floats, k: int, *, start: int = 1) -> float:
    pairs = zip(_find_neighbours(true, k, start), _find_neighbours(flat, k, start), strict=True)
    return float(np.mean([len(before & after) / k for before, after in pairs]))


def compute_distance_matrix(points: Floats) -> Floats:
    """Return the L2 distance between each pair of rows."""
    return norm(points[:, None] - points, axis=-1)


def _make_random_matrices(random: np.random.Generator) -> Arguments:
    points = random.random((random.integers(12, 20), 4))
    return (
        compute_distance_matrix(points),
        compute_distance_matrix(points[:, :2]),
        int(random.integers(2, 6)),
    )


_COLLINEAR_MATRICES = (
    compute_distance_matrix(np.array([[0.0], [1], [3], [7]])),
    compute_distance_matrix(np.array([[0.0], [1], [6], [8]])),
)

NEIGHBOURS_KEPT = Exercise(
    "neighbours_kept",
    neighbours_kept,
    examples=[(*_COLLINEAR_MATRICES, 1), (*_COLLINEAR_MATRICES, 2)],
    random_input=_make_random_matrices,
    mistakes={
        "Each photo counts as its own neighbour, which flatters the map. Skip the first.": (
            partial(neighbours_kept, start=0)
        ),
        "That is the mean number kept. Divide by `k` to make it a fraction.": (
            lambda true, flat, k: k * neighbours_kept(true, flat, k)
        ),
        "You compare the two lists rank by rank. A neighbour is kept at any of the `k` ranks.": (
            lambda true, flat, k: (np.argsort(true) == np.argsort(flat))[:, 1 : k + 1].mean()
        ),
        "Your slice `[1:k]` holds one neighbour too few. It must run to `k + 1`.": (
            lambda true, flat, k: neighbours_kept(true, flat, k - 1) * (k - 1) / k if k > 1 else 0
        ),
    },
    praise="Ask for that number whenever someone shows you such a map.",
)


def attend(patches: Floats, *, scaled: bool = True, axis: int = 1, stable: bool = True) -> Floats:
    scores = patches @ patches.T / (np.sqrt(patches.shape[1]) if scaled else 1)
    weights = np.exp(scores - stable * scores.max(axis=axis, keepdims=True))
    return weights / weights.sum(axis=axis, keepdims=True) @ patches


def _attend_along_axes(patches: Floats, max_axis: int | None, sum_axis: int) -> Floats:
    scores = patches @ patches.T / np.sqrt(patches.shape[1])
    weights = np.exp(scores - scores.max(axis=max_axis, keepdims=True))
    return weights / weights.sum(axis=sum_axis, keepdims=True) @ patches


ATTEND = Exercise(
    "attend",
    attend,
    examples=[(np.array([[1.0], [0]]),), (np.array([[40.0, 0], [0, 40], [1, 0]]),)],
    random_input=_make_random_rows,
    mistakes={
        "The scores are not divided by the root of the number of values.": (
            partial(attend, scaled=False)
        ),
        "Your weights sum to 1 down each column. They must do so along each row.": (
            partial(attend, axis=0)
        ),
        "`np.exp` overflows on a large score. Take each row's largest from that row first.": (
            partial(attend, stable=False)
        ),
        "You take the whole table's largest score from every row, so a row of small scores "
        "becomes 0 / 0. Take each row's own: `axis=1, keepdims=True`.": (
            partial(_attend_along_axes, max_axis=None, sum_axis=1)
        ),
        "You divide by each column's sum. Divide by each row's: `axis=1, keepdims=True`.": (
            partial(_attend_along_axes, max_axis=1, sum_axis=0)
        ),
        "The scores are not weights yet. Take `np.exp`, and scale each row to sum to 1.": (
            lambda patches: patches @ patches.T / np.sqrt(patches.shape[1]) @ patches
        ),
    },
    praise="That step is the heart of every transformer.",
)

EXERCISES = (COSINE_TABLE, STEADY_WEIGHTS, NEIGHBOURS_KEPT, ATTEND)
