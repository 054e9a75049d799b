"""The exercises of lesson 20, and their usual mistakes."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.evaluation.metrics import ndcg
from cbirlib.teaching.exercises import Exercise


def _sum_discounted(grades: Integers, discount: Callable[[Integers], Floats] = np.log2) -> float:
    return float((grades / discount(np.arange(len(grades)) + 2)).sum())


def ndcg_at(grades: Integers, relevant_grades: Integers, n: int) -> float:
    return ndcg(grades, relevant_grades, n)


def _draw_grades(random: np.random.Generator) -> tuple[Integers, Integers, int]:
    relevant_grades = random.permutation(
        [1, 1, 2, 2, *random.integers(1, 4, random.integers(0, 7))]
    )
    grades = random.permutation([*relevant_grades[1:], 0, 0, 0, 0])
    return grades, relevant_grades, int(random.integers(3, 7))


NDCG_AT = Exercise(
    "ndcg_at",
    ndcg_at,
    examples=[
        (np.array([1, 0, 2]), np.array([1, 2]), 3),
        (np.array([0, 1, 2]), np.array([1, 2, 2]), 2),
    ],
    random_input=_draw_grades,
    mistakes={
        "That is the DCG. Divide it by the DCG of the ideal list.": (
            lambda grades, relevant_grades, n: _sum_discounted(grades[:n])
        ),
        "Your ideal list has only the retrieved photos. Make it from `relevant_grades`.": (
            lambda grades, relevant_grades, n: ndcg(grades, grades, n)
        ),
        "Your ideal list is longer than `n`. Cut it off at `n` too.": (
            lambda grades, relevant_grades, n: ndcg(grades[:n], relevant_grades)
        ),
        "You score the whole list. Use only the first `n` results, and the first `n` ideal ones.": (
            lambda grades, relevant_grades, n: ndcg(grades, relevant_grades)
        ),
        "Your ideal list is not sorted. It has the highest grades first.": (
            lambda grades, relevant_grades, n: (
                _sum_discounted(grades[:n]) / _sum_discounted(relevant_grades[:n])
            )
        ),
        "`np.sort` puts the lowest grade first. Reverse it with `[::-1]`.": (
            lambda grades, relevant_grades, n: (
                _sum_discounted(grades[:n]) / _sum_discounted(np.sort(relevant_grades)[:n])
            )
        ),
        "Your gain is `2**grade - 1`. Some papers use that, but here it is the grade itself.": (
            lambda grades, relevant_grades, n: ndcg(2**grades - 1, 2**relevant_grades - 1, n)
        ),
    },
    praise="That is the number that the leaderboard sorts by.",
    forbids=("ndcg_score", "dcg_score"),
)


def fuse_lists(
    rankings: Integers, weights: Floats, n_photos: int, k: float, *, first_rank: int = 1
) -> Floats:
    ranks = np.arange(rankings.shape[1]) + first_rank
    votes = weights[:, None] / (k + ranks)
    return np.bincount(rankings.ravel(), votes.ravel(), n_photos)


def _overwrite_votes(rankings: Integers, weights: Floats, n_photos: int, k: float) -> Floats:
    scores = np.zeros(n_photos)
    for ranking, weight in zip(rankings, weights, strict=True):
        scores[ranking] = weight / (k + np.arange(1, len(ranking) + 1))
    return scores


FUSE_LISTS = Exercise(
    "fuse_lists",
    fuse_lists,
    examples=[(np.array([[3, 0], [1, 0]]), np.array([1.0, 1.0]), 4, 1)],
    random_input=lambda random: (
        np.array([random.permutation(8)[:4] for _ in range(3)]),
        random.integers(1, 5, 3) + 0.5,
        8,
        int(random.choice([1, 10, 60])),
    ),
    mistakes={
        "Your ranks start at 0. The first result has rank 1.": partial(fuse_lists, first_rank=0),
        "You leave out the weights. Multiply each list's votes by its weight.": (
            lambda rankings, weights, n_photos, k: fuse_lists(
                rankings, np.ones(len(weights)), n_photos, k
            )
        ),
        "Each list replaces the votes of earlier ones. Add them with `+=`.": _overwrite_votes,
    },
    praise="It needs no distances, so it can fuse any two search engines.",
)


def run_lines(query: str, names: Sequence[str], distances: Floats) -> list[str]:
    order = np.argsort(distances)
    return [f"{query} Q0 {names[p]} {rank} {-distances[p]} mine" for rank, p in enumerate(order, 1)]


def _summarise_lines(lines: Any) -> tuple[list[list[str]], list[float]]:
    """Return each line's fields that are fixed, and whether each score falls or rises."""
    rows = [line.split() for line in lines]
    if isinstance(lines, str) or any(len(row) != 6 for row in rows):
        raise ValueError("Each line must have six fields.")
    scores = [float(row[4]) for row in rows]
    return [row[:4] for row in rows], [np.sign(b - a) for a, b in pairwise(scores)]


def _format_lines(
    query: str, names: Sequence[str], scores: Floats, first_rank: int = 1
) -> list[str]:
    pairs = enumerate(zip(names, scores, strict=True), first_rank)
    return [f"{query} Q0 {name} {rank} {score} mine" for rank, (name, score) in pairs]


def _sort_names(names: Sequence[str], distances: Floats) -> list[str]:
    return [names[position] for position in np.argsort(distances)]


RUN_LINES = Exercise(
    "run_lines",
    run_lines,
    examples=[
        ("t001.jpg", ["a.jpg", "b.jpg", "c.jpg"], np.array([0.5, 0.9, 0.2])),
        ("t002.jpg", ["a.jpg", "b.jpg"], np.array([0.503, 0.501])),
    ],
    random_input=lambda random: (
        f"t{random.integers(100):03}.jpg",
        [f"g{number:05}.jpg" for number in random.permutation(300)[:5]],
        random.permutation(5) + random.random(),
    ),
    mistakes={
        "Your score is the distance, so the worst photo scores highest. Negate it.": (
            lambda query, names, distances: _format_lines(
                query, _sort_names(names, distances), np.sort(distances)
            )
        ),
        "Your ranks start at 0. Use `enumerate(..., 1)`.": (
            lambda query, names, distances: _format_lines(
                query, _sort_names(names, distances), -np.sort(distances), 0
            )
        ),
        "Your lines are in the order of `names`. Sort the photos by distance first.": (
            lambda query, names, distances: _format_lines(query, names, -distances)
        ),
    },
    agrees=lambda actual, expected: _summarise_lines(actual) == _summarise_lines(expected),
    praise="trec_eval, and the leaderboard, can read that.",
)


def _list_held_out_scores(scores: Floats, is_first_half: Booleans) -> list[Floats]:
    halves = is_first_half, ~is_first_half
    return [scores[scores[:, half].mean(axis=1).argmax(), ~half] for half in halves]


def held_out_score(scores: Floats, is_first_half: Booleans) -> float:
    return float(np.mean([half.mean() for half in _list_held_out_scores(scores, is_first_half)]))


HELD_OUT_SCORE = Exercise(
    "held_out_score",
    held_out_score,
    examples=[
        (
            np.array([[0.9, 0.7, 0.2, 0.4], [0.5, 0.5, 0.6, 0.8]]),
            np.array([True, True, False, False]),
        )
    ],
    random_input=lambda random: (random.random((6, 11)), random.permutation(11) < 5),
    mistakes={
        "You choose and score on the same queries. Choose on one half, and score on the other.": (
            lambda scores, is_first_half: scores.mean(axis=1).max()
        ),
        "Each half scores its own winner. It must score the winner of the other half.": (
            lambda scores, half: np.mean([scores[:, h].mean(axis=1).max() for h in (half, ~half)])
        ),
        "That is one direction. Swap the halves, do it again, and average the two.": (
            lambda scores, half: _list_held_out_scores(scores, half)[0].mean()
        ),
        "You take one mean over both halves, which can differ in size. Average their two means.": (
            lambda scores, half: np.concatenate(_list_held_out_scores(scores, half)).mean()
        ),
    },
    praise="That is two-fold cross-validation of your own choosing.",
)

EXERCISES = (NDCG_AT, FUSE_LISTS, RUN_LINES, HELD_OUT_SCORE)
