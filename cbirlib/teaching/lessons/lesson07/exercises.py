"""The exercises of lesson 07, and their usual mistakes."""

from functools import partial

import numpy as np

from cbirlib._utils.typing import Floats, Integers
from cbirlib.distances import chi_squared
from cbirlib.selection import bin_scores
from cbirlib.teaching.exercises import Arguments, Exercise

_BEACH_AND_FIELDS = (
    np.array([[0.8, 0, 0.2], [0, 0.8, 0.2], [0, 0.7, 0.3], [0, 0.9, 0.1]]),
    np.array([0, 1, 1, 1]),
)


def _generate_labels(random: np.random.Generator) -> Integers:
    sizes = random.integers(2, 6, random.integers(2, 5))
    return random.permutation(np.arange(len(sizes)).repeat(sizes))


def _generate_features(random: np.random.Generator) -> Arguments:
    labels = _generate_labels(random)
    return random.dirichlet(np.ones(random.integers(5, 9)), len(labels)), labels


def class_totals(features: Floats, labels: Integers) -> Floats:
    return np.eye(labels.max() + 1)[labels].T @ features


def _compute_class_means(features: Floats, labels: Integers) -> Floats:
    return class_totals(features, labels) / np.bincount(labels)[:, None]


def _add_with_repeated_indices(features: Floats, labels: Integers) -> Floats:
    totals = np.zeros((labels.max() + 1, features.shape[1]))
    totals[labels] += features
    return totals


CLASS_TOTALS = Exercise(
    "class_totals",
    class_totals,
    examples=[_BEACH_AND_FIELDS],
    random_input=_generate_features,
    mistakes={
        "These are each class's means. Add the photos up, and do not divide.": _compute_class_means,
        "You have one row for each bin. Make it one row for each class.": (
            lambda features, labels: class_totals(features, labels).T
        ),
        "You add up the bins as well. Add down the columns only: `.sum(axis=0)`.": (
            lambda features, labels: class_totals(features, labels).sum(axis=1)
        ),
        "The last class is missing. Classes start at 0, so there are `labels.max() + 1`.": (
            lambda features, labels: class_totals(features, labels)[:-1]
        ),
        "You have one row for each photo. Loop over the classes, and not over `labels`.": (
            lambda features, labels: class_totals(features, labels)[labels]
        ),
        "`totals[labels] += features` adds a repeated label only once. Loop over the classes.": (
            _add_with_repeated_indices
        ),
    },
    praise="These are the bars in the picture above.",
)


def _compute_observed_and_expected(features: Floats, labels: Integers) -> tuple[Floats, Floats]:
    priors = np.bincount(labels) / len(labels)
    return class_totals(features, labels), np.outer(priors, features.sum(axis=0))


def _sum_terms(observed: Floats, expected: Floats, denominator: Floats | None = None) -> Floats:
    return ((observed - expected) ** 2 / (expected if denominator is None else denominator)).sum(
        axis=0
    )


def chi2_scores(features: Floats, labels: Integers) -> Floats:
    return _sum_terms(*_compute_observed_and_expected(features, labels))


def _score_as_distance(features: Floats, labels: Integers) -> Floats:
    observed, expected = _compute_observed_and_expected(features, labels)
    return _sum_terms(observed, expected, observed + expected)


def _score_with_uniform_prior(features: Floats, labels: Integers) -> Floats:
    observed = class_totals(features, labels)
    return _sum_terms(observed, observed.mean(axis=0))


def _compute_class_terms(features: Floats, labels: Integers) -> Floats:
    observed, expected = _compute_observed_and_expected(features, labels)
    return (observed - expected) ** 2 / expected


CHI2_SCORES = Exercise(
    "chi2_scores",
    chi2_scores,
    examples=[_BEACH_AND_FIELDS],
    random_input=_generate_features,
    mistakes={
        "You give every class the same fair share. A larger class should get more.": (
            _score_with_uniform_prior
        ),
        "You divide by O + E, as the distance does. The score divides by E alone.": (
            _score_as_distance
        ),
        "That is the chi-squared distance of lesson 05. The score divides by E, and has no ½.": (
            lambda features, labels: _score_as_distance(features, labels) / 2
        ),
        "You compare the classes' means. Compare their totals.": (
            lambda features, labels: _sum_terms(
                _compute_class_means(features, labels), features.mean(axis=0)
            )
        ),
        "You add up the bins as well. Add over the classes only: `.sum(axis=0)`.": (
            lambda features, labels: chi2_scores(features, labels).sum()
        ),
        "You have one score for each class. Add over the classes, not the bins: `axis=0`.": (
            lambda features, labels: _compute_class_terms(features, labels).sum(axis=1)
        ),
        "Only the last class counts. Add each class's part to the scores, with `+=`.": (
            lambda features, labels: _compute_class_terms(features, labels)[-1]
        ),
    },
    praise="That is what scikit-learn's `chi2` computes.",
    forbids=("chi2",),
)


def first_paper(
    query: Floats,
    collection: Floats,
    labels: Integers,
    coefficients: Floats,
    n_kept: int,
    *,
    score_weighted: bool = True,
    sign: int = -1,
) -> Floats:
    rows = (collection * coefficients[:, None]).reshape(len(collection), -1)
    scores = bin_scores(rows if score_weighted else collection.reshape(rows.shape), labels)
    kept = np.argsort(sign * scores)[:n_kept]
    return chi_squared((query * coefficients[:, None]).ravel()[kept], rows[:, kept])


def _generate_search(random: np.random.Generator) -> Arguments:
    labels, n_bins = _generate_labels(random), int(random.integers(3, 5))
    query, *collection = random.dirichlet(np.ones(n_bins), (len(labels) + 1, 5))
    return query, np.array(collection), labels, np.array([7, 7, 7, 7, 36]) / 64, 2 * n_bins - 1


FIRST_PAPER = Exercise(
    "first_paper",
    first_paper,
    examples=[
        (
            np.array([[1, 0], [0.5, 0.5]]),
            np.array([[[0.9, 0.1], [0.4, 0.6]], [[0.3, 0.7], [0.9, 0.1]]]),
            np.array([0, 1]),
            np.array([0.2, 0.8]),
            2,
        )
    ],
    random_input=_generate_search,
    mistakes={
        "You keep the bins with the lowest scores. `np.argsort` puts the highest last.": (
            partial(first_paper, sign=1)
        ),
        "You score the bins before you weight them. Do step 3 first.": (
            partial(first_paper, score_weighted=False)
        ),
        "The coefficients are missing. Multiply each region's histogram by its own.": (
            lambda query, rows, labels, weights, n: first_paper(query, rows, labels, weights**0, n)
        ),
        "The collection is weighted, but the query is not. Treat them alike.": (
            lambda query, rows, labels, weights, n: first_paper(
                query / weights[:, None], rows, labels, weights, n
            )
        ),
        "You compare all the bins. Keep the best `n_kept`, in both the query and the collection.": (
            lambda query, rows, labels, weights, n: first_paper(
                query, rows, labels, weights, query.size
            )
        ),
        "That is the ranking. Return the distances themselves, in the photos' own order.": (
            lambda *arguments: np.argsort(first_paper(*arguments))
        ),
    },
    praise="With your regions and histograms from lessons 02 and 03, that is the whole system.",
    may_use=("bin_scores", "best_bins", "chi_squared"),
)


def fisher_scores(features: Floats, labels: Integers) -> Floats:
    means = _compute_class_means(features, labels)[labels]
    return means.var(axis=0) / (features - means).var(axis=0)


def _score_around(features: Floats, labels: Integers, centre: Floats) -> Floats:
    means = _compute_class_means(features, labels)[labels]
    return ((means - centre) ** 2).sum(axis=0) / ((features - means) ** 2).sum(axis=0)


def _score_with_unweighted_classes(features: Floats, labels: Integers) -> Floats:
    means = _compute_class_means(features, labels)
    between = ((means - features.mean(axis=0)) ** 2).sum(axis=0)
    return between / ((features - means[labels]) ** 2).sum(axis=0)


FISHER_SCORES = Exercise(
    "fisher_scores",
    fisher_scores,
    examples=[(np.array([[1.0], [3], [5], [7]]), np.array([0, 0, 1, 1]))],
    random_input=_generate_features,
    mistakes={
        "The fraction is upside down. The gaps between the classes go on top.": (
            lambda features, labels: 1 / fisher_scores(features, labels)
        ),
        "On top, you count each class once. Count it once for each of its photos.": (
            _score_with_unweighted_classes
        ),
        "Your m is the mean of the class means. Take the mean of all the photos.": (
            lambda rows, labels: _score_around(
                rows, labels, _compute_class_means(rows, labels).mean(0)
            )
        ),
        "Your m mixes all the bins. Each bin has its own: `features.mean(axis=0)`.": (
            lambda rows, labels: _score_around(rows, labels, rows.mean())
        ),
        "Below the line, you measure from the overall mean. Use each photo's class mean.": (
            lambda features, labels: 1 / (1 + 1 / fisher_scores(features, labels))
        ),
    },
    praise="Multiply a bin by 5 and this score does not move.",
    forbids=("f_classif", "f_oneway"),
)

EXERCISES = (CLASS_TOTALS, CHI2_SCORES, FIRST_PAPER, FISHER_SCORES)
