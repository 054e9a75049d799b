"""The exercises of lesson 15, and their usual mistakes."""

from functools import partial
from typing import Any

import numpy as np

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.keypoints import HARRIS_K, fit_affine, transform_points
from cbirlib.teaching.exercises import Arguments, Exercise


def _combine_moments(a: float, b: float, c: float, *, k: float = HARRIS_K, power: int = 2) -> float:
    return a * b - c**2 - k * (a + b) ** power


def corner_response(gx: Floats, gy: Floats, *, reduce: Any = np.mean, **options: Any) -> float:
    return _combine_moments(reduce(gx * gx), reduce(gy * gy), reduce(gx * gy), **options)


CORNER_RESPONSE = Exercise(
    "corner_response",
    corner_response,
    examples=[
        (np.array([[2.0, 2], [0, 0]]), np.array([[0.0, 0], [2, 2]])),
        (np.array([[2.0, 2], [2, 2]]), np.zeros((2, 2))),
        (np.array([[1.0, 1], [1, 1]]), np.array([[1.0, 1], [1, 1]])),
    ],
    random_input=lambda random: tuple(random.normal(size=(2, 5, 5))),
    mistakes={
        "You add up the products. Take their means over the patch.": (
            partial(corner_response, reduce=np.sum)
        ),
        "You average the gradients and then multiply. Multiply first: `np.mean(gx * gx)`.": (
            lambda gx, gy: _combine_moments(gx.mean() ** 2, gy.mean() ** 2, gx.mean() * gy.mean())
        ),
        "C is missing, so a diagonal edge counts as a corner. Subtract C² from A × B.": (
            lambda gx, gy: _combine_moments(np.mean(gx * gx), np.mean(gy * gy), 0)
        ),
        "The last term is missing, so an edge scores 0. Subtract 0.05 × (A + B)².": (
            partial(corner_response, k=0)
        ),
        "Square A + B before you multiply it by 0.05.": partial(corner_response, power=1),
        "You give one value for each pixel. Take the mean of each product over the patch.": (
            partial(corner_response, reduce=np.asarray)
        ),
    },
    praise="Slide that over every patch of a photo, and you have Harris and Stephens' detector.",
)


def ratio_test(distances: Floats, max_ratio: float, *, second: int = 1) -> Integers:
    ordered = np.sort(distances, axis=1)
    return np.where(ordered[:, 0] < max_ratio * ordered[:, second], distances.argmin(axis=1), -1)


def _draw_distances(random: np.random.Generator) -> Arguments:
    shape = int(random.integers(9, 14)), int(random.integers(4, 8))
    return random.uniform(0.2, 1, shape), float(random.choice([0.6, 0.7, 0.9]))


RATIO_TEST = Exercise(
    "ratio_test",
    ratio_test,
    examples=[
        (np.array([[9.0, 2, 8, 10], [5, 9, 5.5, 8], [7, 9, 10, 4]]), 0.8),
        (np.array([[9.0, 8, 9.5], [4, 7, 5]]), 0.7),
        (np.array([[4.0, 8, 9], [8, 2, 9]]), 0.5),
    ],
    random_input=_draw_distances,
    mistakes={
        "Every row keeps its nearest neighbour. Put -1 where the ratio is too high.": (
            lambda distances, max_ratio: distances.argmin(axis=1)
        ),
        "The test is the wrong way round. A small ratio is the sign of a good match.": (
            lambda d, max_ratio: np.where(ratio_test(d, max_ratio) < 0, d.argmin(axis=1), -1)
        ),
        "You divide by the largest distance. Use the second smallest: column 1 after sorting.": (
            partial(ratio_test, second=-1)
        ),
        "You compare the distance itself with `max_ratio`. Divide by the second nearest first.": (
            lambda d, max_ratio: np.where(d.min(axis=1) < max_ratio, d.argmin(axis=1), -1)
        ),
        "You work down the columns. Each row is one keypoint, so use `axis=1`.": (
            lambda distances, max_ratio: ratio_test(distances.T, max_ratio)
        ),
        "The dropped rows are missing. Keep one value for each row, with -1 for no match.": (
            lambda d, max_ratio: d.argmin(axis=1)[ratio_test(d, max_ratio) >= 0]
        ),
        "Every match is column 0. Take `argmin` of the distances before they are sorted.": (
            lambda distances, max_ratio: ratio_test(np.sort(distances, axis=1), max_ratio)
        ),
        "You use 0.8 whatever `max_ratio` is.": lambda distances, _: ratio_test(distances, 0.8),
    },
    praise="It needs no threshold on the distance itself, which would differ from patch to patch.",
)


def _test_samples(
    source: Floats,
    target: Floats,
    samples: Integers,
    threshold: float,
) -> Booleans:
    """Return each sample's inlier mask, of shape (n_samples, n_matches)."""
    matrices = fit_affine(source[samples], target[samples])
    return np.linalg.norm(transform_points(source, matrices) - target, axis=-1) < threshold


def ransac(source: Floats, target: Floats, samples: Integers, threshold: float) -> Booleans:
    return max(_test_samples(source, target, samples, threshold), key=np.sum)


def _draw_matches(random: np.random.Generator) -> Arguments:
    """Draw 14 matches near one transform and 6 outliers. Only the third sample has no outlier."""
    source = np.vstack([[[0, 0], [300, 10], [20, 300]], random.uniform(0, 300, (17, 2))])
    target = source @ (np.eye(2) * 0.6 + random.normal(0, 0.08, (2, 2))) + random.uniform(0, 50, 2)
    target[3:14] += random.uniform(-4.5, 4.5, (11, 2))
    target[14:] = random.uniform(400, 900, (6, 2))
    samples = np.array([[14, 15, 3], [4, 16, 17], [0, 1, 2], [18, 5, 19]])
    return source, target, samples, 4.0


_SQUARE = np.array([[0.0, 0], [10, 0], [0, 10], [10, 10], [4, 7]])

RANSAC = Exercise(
    "ransac",
    ransac,
    examples=[
        (
            _SQUARE,
            np.vstack([_SQUARE[:4] + 5, [60, 0]]),
            np.array([[0, 1, 4], [0, 1, 2], [2, 3, 4]]),
            2.0,
        )
    ],
    random_input=_draw_matches,
    mistakes={
        "You return the last sample's inliers. Keep those of the sample that has the most.": (
            lambda s, t, samples, limit: _test_samples(s, t, samples, limit)[-1]
        ),
        "You return after the first sample. Move `return` out of the loop.": (
            lambda s, t, samples, limit: _test_samples(s, t, samples, limit)[0]
        ),
        "That is the number of inliers. Return the mask: one True or False for each match.": (
            lambda s, t, samples, limit: ransac(s, t, samples, limit).sum()
        ),
        "Those are the inliers' indices. Return the mask: one True or False for each match.": (
            lambda s, t, samples, limit: np.flatnonzero(ransac(s, t, samples, limit))
        ),
        "You compare the squared error with `threshold`. Take its square root first.": (
            lambda source, target, samples, limit: ransac(source, target, samples, limit**0.5)
        ),
        "You fit the transform to all the matches. Fit it to the sample's three alone.": (
            lambda s, t, _, limit: ransac(s, t, np.arange(len(s))[None], limit)
        ),
    },
    praise="The same loop fits lines, planes and camera positions. Only the model changes.",
    may_use=["fit_affine", "transform_points"],
    forbids=["ransac", "estimateAffine2D", "findHomography"],
)


def count_iterations(
    inlier_fraction: float, sample_size: int, confidence: float, *, rounding: Any = np.ceil
) -> float:
    return rounding(np.log(1 - confidence) / np.log(1 - inlier_fraction**sample_size))


COUNT_ITERATIONS = Exercise(
    "count_iterations",
    count_iterations,
    examples=[(0.5, 3, 0.99), (0.5, 1, 0.9), (0.1, 3, 0.99)],
    random_input=lambda random: (
        float(random.uniform(0.2, 0.7)),
        int(random.integers(1, 5)),
        float(random.uniform(0.9, 0.999)),
    ),
    mistakes={
        "Iterations come in whole numbers. Round up, with `np.ceil`.": (
            partial(count_iterations, rounding=float)
        ),
        "Rounding down leaves you just short of `confidence`. Round up.": (
            partial(count_iterations, rounding=np.floor)
        ),
        "Every match of a sample must be an inlier. Raise the fraction to `sample_size`.": (
            lambda fraction, _, confidence: count_iterations(fraction, 1, confidence)
        ),
        "The chance that every sample fails should be `1 - confidence`, not `confidence`.": (
            lambda fraction, size, confidence: count_iterations(fraction, size, 1 - confidence)
        ),
    },
    praise="Now compare a sample of 3 with a sample of 1, when a tenth of the matches are right.",
)

EXERCISES = (CORNER_RESPONSE, RATIO_TEST, RANSAC, COUNT_ITERATIONS)
