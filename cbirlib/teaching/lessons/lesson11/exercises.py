"""The exercises of lesson 11, and their usual mistakes."""

from collections.abc import Sequence
from functools import partial, reduce

import numpy as np

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.studies.claims import HOLDS, IN_PART, NOT_REPLICATED, decide_verdict
from cbirlib.teaching.exercises import Arguments, Exercise


def mean_precision(is_relevant: Booleans, ns: Sequence[int]) -> Floats:
    return np.mean([is_relevant[:, :n].mean(axis=1) for n in ns], axis=0)


def _generate_results(rng: np.random.Generator) -> Arguments:
    ns = np.sort(rng.choice(np.arange(1, 12), 3, replace=False)).tolist()
    return rng.random((int(rng.integers(4, 7)), 12)) < 0.5, ns


MEAN_PRECISION = Exercise(
    "mean_precision",
    mean_precision,
    examples=[(np.array([[1, 1, 0, 0, 1], [0, 1, 1, 1, 0], [1, 0, 0, 0, 0]], dtype=bool), [2, 4])],
    random_input=_generate_results,
    mistakes={
        "You average over the queries too. Keep a score for each: the interval will need them.": (
            lambda hits, ns: mean_precision(hits, ns).mean()
        ),
        "That is one score for each N. Average over N, and keep one score for each query.": (
            lambda hits, ns: np.array([hits[:, :n].mean() for n in ns])
        ),
        "You add up all the hits and divide once, which favours large N. Average the precisions.": (
            lambda hits, ns: sum(hits[:, :n].sum(axis=1) for n in ns) / sum(ns)
        ),
        "You add the precisions up. Divide by how many values of N there are.": (
            lambda hits, ns: mean_precision(hits, ns) * len(ns)
        ),
        "These are numbers of relevant results. Divide each by its N to make it a precision.": (
            lambda hits, ns: np.mean([hits[:, :n].sum(axis=1) for n in ns], axis=0)
        ),
        "You count one result too many. The first `n` end at position `n - 1`.": (
            lambda hits, ns: mean_precision(hits, [n + 1 for n in ns])
        ),
    },
    praise="Subtract two methods' scores and you have the gains that the interval is made from.",
)


def _generate_interval(rng: np.random.Generator) -> Arguments:
    low = rng.uniform(-2, 4)
    return round(low, 2), round(low + rng.uniform(1, 4), 2), round(rng.uniform(1, 8), 2)


VERDICT = Exercise(
    "verdict",
    decide_verdict,
    examples=[(4, 8, 6), (1, 3, 6), (-3, 1, 6), (-1, 9, 6), (7, 9, 6), (2, 6, 6), (0, 3, 0)],
    random_input=_generate_interval,
    agrees=lambda actual, expected: actual.strip().lower() == expected,
    mistakes={
        "An interval that includes 0 shows no gain, however high it reaches. Test `low` first.": (
            lambda low, high, size: HOLDS if high >= size else decide_verdict(low, high, size)
        ),
        "You ask the whole interval to pass the claimed size. Its top need only reach it.": (
            lambda low, high, size: decide_verdict(low, low, size)
        ),
        "A gain that is larger than claimed also holds.": (
            lambda low, high, size: IN_PART if 0 < size < low else decide_verdict(low, high, size)
        ),
        "An interval that starts at exactly 0 is not above 0.": (
            lambda low, high, size: decide_verdict(low + 1e-9, high, size)
        ),
        "An interval that ends exactly on the claimed size does reach it.": (
            lambda low, high, size: decide_verdict(low, high - 1e-9, size)
        ),
        "A real gain that is smaller than claimed holds in part.": (
            lambda low, high, size: HOLDS if low > 0 and high >= size else NOT_REPLICATED
        ),
    },
    praise="Fix such a rule before you see the results, and it cannot bend to suit them.",
)


def extreme_gains(gains: Floats, classes: Integers, *, total: bool = False) -> tuple[float, float]:
    groups = [gains[classes == label] for label in np.unique(classes)]
    count = 1 if total else len(groups)
    return float(sum(map(np.min, groups))) / count, float(sum(map(np.max, groups))) / count


def _generate_gains(rng: np.random.Generator) -> Arguments:
    classes = rng.permutation(np.repeat(np.arange(4), rng.integers(2, 6, 4)))
    return rng.normal(0, 5, len(classes)).round(1), classes


EXTREME_GAINS = Exercise(
    "extreme_gains",
    extreme_gains,
    examples=[(np.array([-4.0, 0, 6, -2, 10]), np.array([0, 0, 0, 1, 1]))],
    random_input=_generate_gains,
    mistakes={
        "These are the extremes of single queries. An experiment takes one from every class.": (
            lambda gains, classes: (gains.min(), gains.max())
        ),
        "These are totals. Divide by the number of classes.": partial(extreme_gains, total=True),
        "The two are swapped. Return the lowest first.": (
            lambda gains, classes: extreme_gains(gains, classes)[::-1]
        ),
        "These are the worst and the best class. Take the worst and the best query of each.": (
            lambda gains, classes: np.sort(np.bincount(classes, gains) / np.bincount(classes))[
                [0, -1]
            ]
        ),
    },
    praise="That range is why a paper should name its queries, or use them all.",
)


def chance_of_reaching(gains: Integers, target: int) -> float:
    chances = reduce(np.convolve, (np.bincount(row - gains.min()) / len(row) for row in gains))
    totals = np.arange(len(chances)) + len(gains) * gains.min()
    return float(chances[totals >= target].sum())


def _overwrite_probabilities(gains: Integers, target: int) -> float:
    chances = {0: 1.0}
    for row in gains.tolist():
        chances = {total + gain: p / len(row) for total, p in chances.items() for gain in row}
    return sum(chance for total, chance in chances.items() if total >= target)


def _generate_gain_table(rng: np.random.Generator) -> Arguments:
    shape = int(rng.integers(6, 11)), int(rng.integers(10, 21))
    return rng.integers(-5, 6, shape), int(rng.integers(-4, 9))


CHANCE_OF_REACHING = Exercise(
    "chance_of_reaching",
    chance_of_reaching,
    examples=[(np.array([[-1, 2], [0, 1]]), 2), (np.array([[0, 0, 3], [-2, 1, 1]]), 1)],
    random_input=_generate_gain_table,
    tolerance=1e-7,
    mistakes={
        "A total that equals the target reaches it. Use `>=`.": (
            lambda gains, target: chance_of_reaching(gains, target + 1)
        ),
        "That is the chance of falling short. Take it from 1.": (
            lambda gains, target: 1 - chance_of_reaching(gains, target)
        ),
        "You take the same column from every class. Each class's query is drawn by itself.": (
            lambda gains, target: np.mean(gains.sum(axis=0) >= target)
        ),
        "Several ways can lead to one total. Add to its chance, and do not replace it.": (
            _overwrite_probabilities
        ),
        "That is a number of experiments. Divide by how many there are in all.": (
            lambda gains, target: chance_of_reaching(gains, target) * gains.shape[1] ** len(gains)
        ),
    },
    praise="You have just counted trillions of experiments without running one.",
)

EXERCISES = (MEAN_PRECISION, VERDICT, EXTREME_GAINS, CHANCE_OF_REACHING)
