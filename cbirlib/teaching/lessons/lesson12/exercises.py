"""The exercises of lesson 12, and their usual mistakes."""

from functools import partial

import numpy as np

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.teaching.exercises import Arguments, Exercise


def _make_distance_matrix(*coordinates: float) -> Floats:
    return np.abs(np.subtract.outer(coordinates, coordinates)).astype(float)


def _draw_distance_matrix(random: np.random.Generator) -> Floats:
    points = random.random((random.integers(8, 13), 2))
    return np.linalg.norm(points[:, None] - points, axis=2)


def _make_mask(order: Integers) -> Booleans:
    chosen = np.zeros((len(order), len(order)), dtype=bool)
    np.put_along_axis(chosen, order, True, axis=1)
    return chosen


def find_choices(distances: Floats, k: int) -> Booleans:
    """Whether each row's photo has each column's among its `k` nearest others."""
    others = np.where(np.eye(len(distances), dtype=bool), np.inf, distances)
    return _make_mask(np.argsort(others)[:, :k])


def _keep_mutual(chosen: Booleans) -> Booleans:
    return chosen & chosen.T


def mutual_links(distances: Floats, k: int) -> Booleans:
    return _keep_mutual(find_choices(distances, k))


MUTUAL_LINKS = Exercise(
    "mutual_links",
    mutual_links,
    examples=[(_make_distance_matrix(0, 2, 5, 9), 2), (_make_distance_matrix(0, 2, 5, 9), 1)],
    random_input=lambda random: (_draw_distance_matrix(random), int(random.integers(2, 5))),
    mistakes={
        "These are the choices. A link needs each photo to choose the other: use `.T`.": (
            find_choices
        ),
        "One photo's choice is enough for you. A link needs both: `&`, not `|`.": (
            lambda distances, k: find_choices(distances, k) | find_choices(distances, k).T
        ),
        "Each photo is choosing itself, at distance 0. Skip the first of each sorted row.": (
            lambda distances, k: _keep_mutual(_make_mask(np.argsort(distances)[:, :k]))
        ),
        "Each photo gets only k − 1 choices. It should have `k`, not counting itself.": (
            lambda distances, k: mutual_links(distances, k - 1)
        ),
        "The links are right, except that each photo is linked to itself. Clear the diagonal.": (
            lambda distances, k: mutual_links(distances, k) | np.eye(len(distances), dtype=bool)
        ),
        "You choose the furthest photos. `np.argsort` puts the smallest distances first.": (
            lambda distances, k: mutual_links(-distances, k)
        ),
    },
    praise="That table is a graph, and you built it without a single label.",
)


def spread_scores(graph: Floats, start: Floats, alpha: float, steps: int) -> Floats:
    scores = start
    for _ in range(steps):
        scores = start + alpha * graph @ scores
    return scores


def _iterate_step(step: Floats, start: Floats, steps: int) -> Floats:
    return np.linalg.matrix_power(step, steps) @ start


def _draw_diffusion_input(random: np.random.Generator) -> Arguments:
    links = mutual_links(_draw_distance_matrix(random), 3)
    start = np.zeros(len(links))
    start[links.sum(axis=1).argmax()] = 1
    return links / 3, start, round(random.uniform(0.5, 0.95), 2), int(random.integers(2, 7))


_CHAIN, _AT_A = mutual_links(_make_distance_matrix(0, 2, 5, 9), 2) / 2, np.array([1.0, 0, 0, 0])
SPREAD_SCORES = Exercise(
    "spread_scores",
    spread_scores,
    examples=[(_CHAIN, _AT_A, 0.8, steps) for steps in (1, 2, 3, 0)],
    random_input=_draw_diffusion_input,
    mistakes={
        "The score drains away from the query. Add `start` afresh at every step.": (
            lambda graph, start, alpha, steps: _iterate_step(alpha * graph, start, steps)
        ),
        "You add to the last scores, so they grow for ever. Add to `start`, and leave it as it is "
        "(`scores +=` changes `start` too, unless `scores` is a copy).": (
            lambda graph, start, alpha, steps: _iterate_step(
                np.eye(len(start)) + alpha * graph, start, steps
            )
        ),
        "`alpha` is missing. Multiply what comes from the neighbours by it.": (
            lambda graph, start, alpha, steps: spread_scores(graph, start, 1, steps)
        ),
        "The score never gets past the query's neighbours. Pass on `scores`, not `start`.": (
            lambda graph, start, alpha, steps: spread_scores(graph, start, alpha, min(steps, 1))
        ),
        "You are one step behind. Begin with the scores equal to `start`, not with zeros.": (
            lambda graph, start, alpha, steps: (
                spread_scores(graph, start, alpha, steps - 1) * (steps > 0)
            )
        ),
    },
    praise="Much the same loop, run on links between web pages, is PageRank.",
)


def feedback_distances(to_right: Floats, to_wrong: Floats, beta: float) -> Floats:
    return to_right.mean(axis=0) - (beta * to_wrong.mean(axis=0) if len(to_wrong) else 0)


FEEDBACK_DISTANCES = Exercise(
    "feedback_distances",
    feedback_distances,
    examples=[
        (np.array([[2.0, 3, 6], [4, 1, 6]]), np.array([[1.0, 4, 8]]), 0.5),
        (np.array([[2.0, 3, 6], [4, 1, 6]]), np.empty((0, 3)), 0.5),
    ],
    random_input=lambda random: (
        random.random((random.integers(2, 5), 6)),
        random.random((random.integers(2, 5), 6)),
        round(random.uniform(0.2, 0.9), 1),
    ),
    mistakes={
        "With no wrong marks, their mean is NaN. Leave that term out if `len(to_wrong)` is 0.": (
            lambda right, wrong, beta: right.mean(axis=0) - beta * wrong.mean(axis=0)
        ),
        "Being far from a wrong photo is good, so it should lower the result. Subtract it.": (
            lambda right, wrong, beta: feedback_distances(right, wrong, -beta)
        ),
        "These are sums, so the side with more marks wins. Take the mean of each side.": (
            lambda right, wrong, beta: right.sum(axis=0) - beta * wrong.sum(axis=0)
        ),
        "`beta` is missing. Multiply the mean distance to the wrong photos by it.": (
            lambda right, wrong, beta: feedback_distances(right, wrong, 1)
        ),
        "That is one number. Average down the columns, with `axis=0`, to get one for each photo.": (
            lambda right, wrong, beta: feedback_distances(right, wrong, beta).mean()
        ),
    },
    praise="It uses distances alone, so it works with every descriptor in this course.",
)


def shared_neighbour_distances(distances: Floats, k: int, *, own: bool = True) -> Floats:
    circles = (find_choices(distances, k) | own * np.eye(len(distances), dtype=bool)).astype(int)
    both = circles @ circles.T
    return 1 - both / (2 * (k + own) - both)


def _divide_by_one_set(distances: Floats, k: int) -> Floats:
    jaccard = 1 - shared_neighbour_distances(distances, k)
    return 1 - 2 * jaccard / (1 + jaccard)


def _multiply_booleans(distances: Floats, k: int) -> Floats:
    any_shared = shared_neighbour_distances(distances, k) < 1
    return 1 - any_shared / (2 * (k + 1) - any_shared)


SHARED_NEIGHBOUR_DISTANCES = Exercise(
    "shared_neighbour_distances",
    shared_neighbour_distances,
    examples=[(_make_distance_matrix(0, 2, 5, 9), 2), (_make_distance_matrix(0, 2, 5, 9), 1)],
    random_input=lambda random: (_draw_distance_matrix(random), int(random.integers(2, 5))),
    mistakes={
        "That is the likeness, which is 1 for equal circles. Return 1 minus it.": (
            lambda distances, k: 1 - shared_neighbour_distances(distances, k)
        ),
        "A photo belongs to its own circle, which therefore has k + 1 members.": (
            partial(shared_neighbour_distances, own=False)
        ),
        "Your circles have k members. They should hold the photo and `k` others.": (
            lambda distances, k: shared_neighbour_distances(distances, k - 1)
        ),
        "You divide by the size of one circle. Divide by the number of photos in either.": (
            _divide_by_one_set
        ),
        "On `True` and `False`, `@` cannot count past 1. Use `.astype(int)` first.": (
            _multiply_booleans
        ),
    },
    praise="You have written a second way to re-rank, and it has no loop to wait for.",
)

EXERCISES = (MUTUAL_LINKS, SPREAD_SCORES, FEEDBACK_DISTANCES, SHARED_NEIGHBOUR_DISTANCES)
