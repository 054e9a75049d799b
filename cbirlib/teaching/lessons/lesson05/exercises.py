"""The exercises of lesson 05, and their usual mistakes."""

from functools import partial

import numpy as np
from numpy.linalg import norm

from cbirlib import distances
from cbirlib._utils.typing import Floats
from cbirlib.edges import extended_bins
from cbirlib.teaching.exercises import Arguments, Exercise

QUERY, A, B = np.array([[0.5, 0.5, 0], [0.7, 0.3, 0], [0.4, 0.4, 0.2]])
"""The three histograms that the lesson works by hand."""


def _generate_histograms(random: np.random.Generator) -> Floats:
    """Two histograms with some empty bins, and at least one bin in common."""
    counts = random.integers(0, 20, (2, random.integers(4, 13))) * 1.0
    counts[random.random(counts.shape) < 0.3] = 0
    counts[:, 0] += 1
    return counts / counts.sum(axis=1, keepdims=True)


def l2(a: Floats, rows: Floats) -> Floats:
    return distances.l2(a, rows)


def _generate_rows(random: np.random.Generator) -> Arguments:
    bins = random.integers(5, 12)
    return random.random(bins), random.random((random.integers(1, 5), bins))


L2 = Exercise(
    "l2",
    l2,
    examples=[(np.zeros(2), np.array([[3.0, 4], [1, 0], [0, 0]])), (QUERY, np.array([A, B]))],
    random_input=_generate_rows,
    mistakes={
        "These are the sums of the squares. Take the square root of each.": (
            lambda a, rows: l2(a, rows) ** 2
        ),
        "That is L1, which is what you get by taking roots before the sum. Add first.": (
            lambda a, rows: distances.l1(a, rows)
        ),
        "You add over all the rows at once. Add along each row, with `axis=1`.": (
            lambda a, rows: norm(rows - a)
        ),
        "That is one number for each bin. For one for each photo, use `axis=1`.": (
            lambda a, rows: norm(rows - a, axis=0)
        ),
        "You add the gaps and then square, so they cancel. Square each gap first.": (
            lambda a, rows: np.abs((rows - a).sum(axis=1))
        ),
    },
    praise="`np.argsort` of that is a whole search.",
    forbids=("cdist", "euclidean", "euclidean_distances"),
)


def chi_squared(a: Floats, b: Floats) -> float:
    return distances.chi_squared(a, b)


def _sum_ratios(numerators: Floats, denominators: Floats) -> float:
    return (numerators[denominators > 0] / denominators[denominators > 0]).sum() / 2


CHI_SQUARED = Exercise(
    "chi_squared",
    chi_squared,
    examples=[(QUERY, B), (QUERY, A), (np.array([1.0, 0]), np.array([0.0, 1])), (A, A)],
    random_input=lambda random: tuple(_generate_histograms(random)),
    mistakes={
        "A bin that is empty in both gives 0 / 0, which is NaN. Leave such bins out.": (
            lambda a, b: ((a - b) ** 2 / (a + b)).sum() / 2
        ),
        "That is twice too large: the ½ is missing.": lambda a, b: 2 * chi_squared(a, b),
        "You divide by `a` alone. Divide by `a + b`, so that the order does not matter.": (
            lambda a, b: _sum_ratios((a - b) ** 2, a)
        ),
        "You skip bins that are empty in either. Those cost most! Skip only if both are empty.": (
            lambda a, b: _sum_ratios((a - b) ** 2, (a + b) * (a * b > 0))
        ),
        "You divide one total by another. Divide bin by bin, and add afterwards.": (
            lambda a, b: ((a - b) ** 2).sum() / (a + b).sum() / 2
        ),
        "The gaps are not squared.": lambda a, b: _sum_ratios(np.abs(a - b), a + b),
    },
    praise="With lesson 03, you have now written the first paper's baseline search.",
    forbids=("additive_chi2_kernel",),
)


def bhattacharyya(a: Floats, b: Floats) -> float:
    return distances.bhattacharyya(a, b)


def _compute_coefficient(a: Floats, b: Floats) -> float:
    return np.sqrt(a / a.sum() * b / b.sum()).sum()


BHATTACHARYYA = Exercise(
    "bhattacharyya",
    bhattacharyya,
    examples=[
        (QUERY, B),
        (A, A),
        (np.array([2.0, 2]), np.array([9.0, 1])),
        (np.array([1.0, 0]), np.array([0.0, 1])),
    ],
    random_input=lambda random: tuple(_generate_histograms(random) * random.uniform(1, 50, (2, 1))),
    mistakes={
        "That is the overlap, which is larger for closer photos. Take `-np.log` of it.": (
            lambda a, b: _compute_coefficient(a, b)
        ),
        "The sign is wrong. The log of an overlap is negative, and a distance is not.": (
            lambda a, b: -bhattacharyya(a, b)
        ),
        "Counts need normalising first: divide each histogram by its own sum.": (
            lambda a, b: -np.log(np.sqrt(a * b).sum().clip(1e-12, 1))
        ),
        "You skip the normalising and the clip. Divide each histogram by its sum, and clip the "
        "overlap to between 1e-12 and 1.": lambda a, b: -np.log(np.sqrt(a * b).sum()),
        "Counts need normalising first, or the overlap exceeds 1. Divide each by its own sum.": (
            lambda a, b: -np.log(max(np.sqrt(a * b).sum(), 1e-12))
        ),
        "With no bin in common you take the log of 0. Clip the overlap between 1e-12 and 1.": (
            lambda a, b: -np.log(_compute_coefficient(a, b))
        ),
        "You take the root of the sum. Take the root in each bin, and add afterwards.": (
            lambda a, b: -np.log(np.sqrt(a @ b / a.sum() / b.sum()).clip(1e-12, 1))
        ),
        "That is the logarithm to base 10. Use the natural one, `np.log`.": (
            lambda a, b: bhattacharyya(a, b) / np.log(10)
        ),
    },
    praise="That is the colour half of the second paper's distance.",
)


def modified_euclidean(a: Floats, b: Floats, *, split_indices: tuple[int, ...] = (80, 85)) -> float:
    return float(sum(map(norm, np.split(a - b, split_indices))))


MODIFIED_EUCLIDEAN = Exercise(
    "modified_euclidean",
    modified_euclidean,
    examples=[
        (extended_bins(0.8 * np.eye(80)[0]), extended_bins(0.8 * np.eye(80)[n])) for n in (5, 4)
    ],
    random_input=lambda random: tuple(extended_bins(random.uniform(0, 0.2, (2, 80)))),
    mistakes={
        "That is one L2 over all 150 bins. Take three, each with its own root, and add them.": (
            partial(modified_euclidean, split_indices=())
        ),
        "The 5 global bins come before the 65 semi-global ones: cut at 80 and 85.": (
            partial(modified_euclidean, split_indices=(80, 145))
        ),
        "The global and the semi-global bins each need a root of their own.": (
            partial(modified_euclidean, split_indices=(80,))
        ),
        "You lose the last bin of each set. A slice stops before its end: `[:80]` has 80 bins.": (
            lambda a, b: sum(norm(gaps[:-1]) for gaps in np.split(a - b, (80, 85)))
        ),
        "The square roots are missing.": lambda a, b: ((a - b) ** 2).sum(),
        "Leave out the paper's divisor of 1360. Lesson 08 shows why.": (
            lambda a, b: modified_euclidean(a, b) / 1360
        ),
    },
    praise="That is the edge half of the second paper's distance.",
)


def earth_movers(a: Floats, b: Floats) -> float:
    return np.abs(np.cumsum(a - b)).sum()


EARTH_MOVERS = Exercise(
    "earth_movers",
    earth_movers,
    examples=[
        (np.array([1.0, 0, 0, 0]), np.array([0.0, 0, 0, 1])),
        (np.array([0.0, 1, 0, 0]), np.array([1.0, 0, 0, 0])),
        (np.array([0.5, 0, 0.5]), np.array([0.0, 1, 0])),
    ],
    random_input=lambda random: tuple(_generate_histograms(random)),
    mistakes={
        "That is L1, which does not ask how far the earth goes. Keep a running total.": (
            lambda a, b: distances.l1(a, b)
        ),
        "Earth that moves left counts as negative work. Take absolute values.": (
            lambda a, b: np.cumsum(a - b).sum()
        ),
        "Moves to the left cancel moves to the right. Take absolute values before you add.": (
            lambda a, b: abs(np.cumsum(a - b).sum())
        ),
        "A shortage should use up what you carry. Keep the signs in the running total.": (
            lambda a, b: np.cumsum(np.abs(a - b)).sum()
        ),
        "That is the heaviest load. The work is the sum of the loads over all the steps.": (
            lambda a, b: np.abs(np.cumsum(a - b)).max()
        ),
    },
    praise="At last, a distance that knows which bins are neighbours.",
    forbids=("wasserstein_distance",),
)

EXERCISES = (L2, CHI_SQUARED, BHATTACHARYYA, MODIFIED_EUCLIDEAN, EARTH_MOVERS)
