"""The exercises of lesson 06, and their usual mistakes."""

from functools import partial
from itertools import product

import numpy as np

from cbirlib import evaluation
from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.teaching.exercises import Arguments, Exercise


def _parse_marks(text: str) -> Booleans:
    return np.array([mark == "✓" for mark in text])


def _generate_list(random: np.random.Generator) -> tuple[Booleans, int]:
    is_relevant = random.random(random.integers(12, 30)) < 0.3
    return is_relevant, int(is_relevant.sum() + random.integers(1, 4))


def precision_and_recall(is_relevant: Booleans, n_relevant: int, n: int) -> tuple[float, float]:
    found = is_relevant[:n].sum()
    return found / n, found / n_relevant


PRECISION_AND_RECALL = Exercise(
    "precision_and_recall",
    precision_and_recall,
    examples=[(_parse_marks("✓✗✓✗✗✓✗✗"), 4, 5), (_parse_marks("✗✗✓"), 1, 2)],
    random_input=lambda random: (*_generate_list(random), int(random.integers(1, 12))),
    mistakes={
        "They are swapped. Precision divides by `n`, and comes first.": (
            lambda hits, total, n: precision_and_recall(hits, total, n)[::-1]
        ),
        "You count the whole list. Count only its first `n` results: `is_relevant[:n]`.": (
            lambda hits, total, n: (hits.sum() / n, hits.sum() / total)
        ),
        "Your recall divides by the hits in the list, but some are missing. Use `n_relevant`.": (
            lambda hits, total, n: precision_and_recall(hits, hits.sum(), n)
        ),
        "You count one result too many. `is_relevant[:n]` already holds `n` results.": (
            lambda hits, total, n: (hits[: n + 1].sum() / n, hits[: n + 1].sum() / total)
        ),
        "You count one result too few. `is_relevant[:n]` holds the first `n` results.": (
            lambda hits, total, n: (hits[: n - 1].sum() / n, hits[: n - 1].sum() / total)
        ),
    },
    praise="One count, and two ways to look at it.",
)


def _compute_precisions(is_relevant: Booleans) -> Floats:
    return np.cumsum(is_relevant) / np.arange(1, len(is_relevant) + 1)


def average_precision(is_relevant: Booleans, n_relevant: int) -> float:
    return evaluation.average_precision(is_relevant, n_relevant=n_relevant)


AVERAGE_PRECISION = Exercise(
    "average_precision",
    average_precision,
    examples=[
        (_parse_marks("✓✗✓✗✗✓✗✗"), 3),
        (_parse_marks("✓✗✓✗✗✓✗✗"), 4),
        (_parse_marks("✗✗✗"), 2),
    ],
    random_input=_generate_list,
    mistakes={
        "You divide by the number found. A missed photo must count as 0: use `n_relevant`.": (
            lambda hits, total: average_precision(hits, max(hits.sum(), 1))
        ),
        "You average over the photos found, which is NaN if there are none. Add up their "
        "precisions, and divide by `n_relevant`.": (
            lambda hits, total: _compute_precisions(hits)[hits].mean()
        ),
        "You divide by the number found, which can be 0. Divide by `n_relevant`, which never is, "
        "so that each miss counts as 0.": (
            lambda hits, total: float(_compute_precisions(hits)[hits].sum()) / int(hits.sum())
        ),
        "You average the precision at every rank. Use only the ranks of the relevant photos.": (
            lambda hits, total: _compute_precisions(hits).mean()
        ),
        "You add the precision at every rank. Add it only where the photo is relevant.": (
            lambda hits, total: _compute_precisions(hits).sum() / total
        ),
        "You add 1 / rank for each hit. The second hit adds 2 / rank, the third 3 / rank.": (
            lambda hits, total: (1 / (np.flatnonzero(hits) + 1)).sum() / total
        ),
        "Your ranks start at 0. The first result has rank 1.": (
            lambda hits, total: (np.cumsum(hits) / np.arange(len(hits)))[hits].sum() / total
        ),
        "Your count of hits starts at 0. The first hit adds 1 / rank, the second 2 / rank.": (
            lambda hits, total: (np.arange(hits.sum()) / (np.flatnonzero(hits) + 1)).sum() / total
        ),
    },
    praise="Its mean over the queries, mAP, is the score that the rest of the course uses most.",
    forbids=("average_precision_score",),
)


def paired_interval(new: Floats, old: Floats, draws: Integers, *, tail: float = 2.5) -> Floats:
    return np.percentile((new - old)[draws].mean(axis=1), [tail, 100 - tail])


def _generate_scores(random: np.random.Generator) -> Arguments:
    count = int(random.integers(10, 16))
    return *random.random((2, count)), random.integers(count, size=(2000, count))


PAIRED_INTERVAL = Exercise(
    "paired_interval",
    paired_interval,
    # Every possible sample of three queries, many times over, so that all ways of placing a
    # percentile between two values agree.
    examples=[
        (
            np.array([0.9, 0.3, 0.6]),
            np.array([0.8, 0.1, 0.3]),
            np.array(list(product(range(3), repeat=3)) * 10),
        )
    ],
    random_input=_generate_scores,
    mistakes={
        "These are percentiles of single queries' differences. Take each sample's mean first.": (
            lambda new, old, draws: np.percentile(new - old, [2.5, 97.5])
        ),
        "You pool the differences of all the samples. Take each row's mean first: `axis=1`.": (
            lambda new, old, draws: np.percentile((new - old)[draws], [2.5, 97.5])
        ),
        "You average down the columns. Each row of `draws` is one sample: use `axis=1`.": (
            lambda new, old, draws: paired_interval(new, old, draws.T)
        ),
        "That is the interval of `old` minus `new`. A gain is `new` minus `old`.": (
            lambda new, old, draws: paired_interval(old, new, draws)
        ),
        "You cut 5% off each end, which leaves 90%. Cut off 2.5%.": partial(
            paired_interval, tail=5
        ),
        "`np.percentile` counts from 0 to 100. Ask it for 2.5 and 97.5.": (
            lambda new, old, draws: np.percentile((new - old)[draws].mean(axis=1), [0.025, 0.975])
        ),
        "You subtract two separate intervals. Subtract the scores, query by query, first.": (
            lambda new, old, draws: (
                paired_interval(new, 0 * old, draws) - paired_interval(old, 0 * new, draws)
            )
        ),
    },
    tolerance=0.008,
    praise="You can now test any claim that one method beats another.",
)


def nmrr(is_relevant: Booleans, n_relevant: int, k: int, *, first_rank: int = 1) -> float:
    ranks = np.flatnonzero(is_relevant[:k]) + first_rank
    return _compute_nmrr(ranks, n_relevant, 1.25 * k)


def _compute_nmrr(ranks: Integers, n_relevant: int, miss: float) -> float:
    mean_rank, best = (
        (ranks.sum() + miss * (n_relevant - len(ranks))) / n_relevant,
        (1 + n_relevant) / 2,
    )
    return (mean_rank - best) / (miss - best)


def _normalise_ranks(ranks: Floats | Integers, k: int) -> float:
    best = (1 + len(ranks)) / 2
    return (float(ranks.mean()) - best) / (1.25 * k - best)


def _compute_truncated_nmrr(is_relevant: Booleans, n_relevant: int, k: int) -> float:
    ranks = np.flatnonzero(is_relevant) + 1
    return _normalise_ranks(np.where(ranks > k, int(1.25 * k), ranks), k)


def _generate_ranking(random: np.random.Generator) -> Arguments:
    n_relevant = int(random.integers(2, 7))
    return random.permutation(40) < n_relevant, n_relevant, 4 * n_relevant


NMRR = Exercise(
    "nmrr",
    nmrr,
    examples=[
        (_parse_marks("✓✗✗✓✗✗✗✗✗✗✗✗✗✓"), 3, 12),
        (_parse_marks("✓✓✗✗✗✗✗✗"), 2, 8),
        (_parse_marks("✗✗✗✓✗"), 1, 4),
        (_parse_marks("✗✗✗✗✓"), 1, 4),
        (
            _parse_marks("✓✗✓✗✗✗✗✗✓"),
            3,
            6,
        ),  # a miss counts 7.5, which an array of integers cannot hold
    ],
    random_input=_generate_ranking,
    mistakes={
        "Your ranks start at 0. The first result has rank 1.": partial(nmrr, first_rank=0),
        "Your ranks start at 0, so rank `k` + 1 slips in too. The first result has rank 1.": (
            lambda hits, total, k: _compute_nmrr(np.flatnonzero(hits[: k + 1]), total, 1.25 * k)
        ),
        "Late photos keep their own ranks. Every rank above `k` should become 1.25 × `k`.": (
            lambda hits, total, k: _compute_nmrr(np.flatnonzero(hits) + 1, total, 1.25 * k)
        ),
        "A photo at rank `k` itself is still in time. Only ranks above `k` are misses.": (
            lambda hits, total, k: _compute_nmrr(np.flatnonzero(hits[: k - 1]) + 1, total, 1.25 * k)
        ),
        "You only cap the ranks at 1.25 × `k`. Every rank above `k` should become that.": (
            lambda hits, total, k: _normalise_ranks(
                np.minimum(np.flatnonzero(hits) + 1, 1.25 * k), k
            )
        ),
        "1.25 × `k` loses its fraction in an array of whole numbers. Make the ranks floats.": (
            _compute_truncated_nmrr
        ),
        "That is the paper's form, where a miss counts `k` + 1. Use MPEG-7's 1.25 × `k`.": (
            lambda hits, total, k: _compute_nmrr(np.flatnonzero(hits[:k]) + 1, total, k + 1)
        ),
    },
    praise="You now have all the scores that either paper reports.",
)


def _enumerate_signed_sums(gains: Integers) -> Integers:
    return np.array(list(product([1, -1], repeat=len(gains)))) @ gains


def sign_flip_test(gains: Integers) -> float:
    return float(np.mean(np.abs(_enumerate_signed_sums(gains)) >= abs(gains.sum())))


SIGN_FLIP_TEST = Exercise(
    "sign_flip_test",
    sign_flip_test,
    examples=[(np.array([3, 1, 2]),), (np.array([3, -1, 2]),), (np.array([-2, 0, -1, -1]),)],
    random_input=lambda random: (random.integers(-3, 5, random.integers(4, 10)),),
    mistakes={
        "A total exactly as far from 0 as the real one counts too. Use `>=`.": (
            lambda gains: np.mean(np.abs(_enumerate_signed_sums(gains)) > abs(gains.sum()))
        ),
        "You count only totals above the real one. Compare sizes: take `abs` of both.": (
            lambda gains: np.mean(_enumerate_signed_sums(gains) >= gains.sum())
        ),
        "The real total can be negative. Take `abs` of it as well.": (
            lambda gains: np.mean(np.abs(_enumerate_signed_sums(gains)) >= gains.sum())
        ),
        "That is the count. Divide it by the number of patterns, `2 ** len(gains)`.": (
            lambda gains: sign_flip_test(gains) * 2 ** len(gains)
        ),
    },
    praise="With more queries there are too many patterns, and people draw them at random.",
    forbids=("permutation_test",),
)

EXERCISES = (PRECISION_AND_RECALL, AVERAGE_PRECISION, PAIRED_INTERVAL, NMRR, SIGN_FLIP_TEST)
