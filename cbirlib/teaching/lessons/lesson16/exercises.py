"""The exercises of lesson 16, and their usual mistakes."""

from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import norm

from cbirlib._utils.normalisation import divide_rows
from cbirlib._utils.typing import Floats, Integers
from cbirlib.teaching.exercises import Arguments, Exercise


def _compute_distances(descriptors: Floats, vocabulary: Floats, order: int = 2) -> Floats:
    return norm(descriptors[:, None] - vocabulary, order, axis=2)


def assign_words(descriptors: Floats, vocabulary: Floats) -> Integers:
    return _compute_distances(descriptors, vocabulary).argmin(axis=1)


def _draw_descriptors(random: np.random.Generator) -> Arguments:
    dimension, word_count = random.integers(5, 9), random.integers(3, 5)
    vocabulary = random.normal(size=(word_count, dimension))
    near_each_word = vocabulary + random.normal(0, 0.1, vocabulary.shape)
    return np.vstack([random.normal(size=(24, dimension)), near_each_word]), vocabulary


ASSIGN_WORDS = Exercise(
    "assign_words",
    assign_words,
    examples=[(np.array([[1.0, 4], [10, -2], [2, 0]]), np.array([[0.0, 0], [10, 0]]))],
    random_input=_draw_descriptors,
    mistakes={
        "That is the nearest descriptor to each word. Find the nearest word to each descriptor.": (
            lambda descriptors, vocabulary: assign_words(vocabulary, descriptors)
        ),
        "Those are the distances. Use `argmin` to get the number of the nearest word.": (
            lambda *arguments: _compute_distances(*arguments).min(axis=1)
        ),
        "That is the furthest word. Use `argmin`, not `argmax`.": (
            lambda *arguments: _compute_distances(*arguments).argmax(axis=1)
        ),
        "That is the L1 distance. Square the differences before you add them up.": (
            lambda descriptors, vocabulary: _compute_distances(descriptors, vocabulary, 1).argmin(
                axis=1
            )
        ),
        "Those are the words' vectors. Return each word's number.": (
            lambda descriptors, vocabulary: vocabulary[assign_words(descriptors, vocabulary)]
        ),
    },
    praise="One `np.bincount` of that, and a photo is a histogram again.",
    forbids=["vq", "pairwise_distances_argmin"],
)


def _compute_idf(counts: Integers) -> Floats:
    return np.log(len(counts) / np.count_nonzero(counts, axis=0))


def _normalise(rows: Floats, order: int = 2) -> Floats:
    return divide_rows(rows, norm(rows, order, axis=1))


def tf_idf(counts: Integers) -> Floats:
    return _normalise(counts * _compute_idf(counts))


def _draw_counts(random: np.random.Generator) -> Arguments:
    """Draw counts in which every word occurs, and every photo has a word that no other has."""
    photo_count = int(random.integers(3, 6))
    shared = random.poisson(1, (photo_count, 4))
    shared[0] += 1
    return (np.hstack([shared, np.diag(random.integers(1, 4, photo_count))]),)


TF_IDF = Exercise(
    "tf_idf",
    tf_idf,
    examples=[(np.array([[9, 3, 2, 0], [8, 1, 0, 0], [9, 0, 0, 2], [7, 0, 0, 1]]),)],
    random_input=_draw_counts,
    mistakes={
        "The rows are not normalised. Divide each by its L2 length.": (
            lambda counts: counts * _compute_idf(counts)
        ),
        "Your rows sum to 1. Divide each by its L2 length, `np.linalg.norm`.": (
            lambda counts: _normalise(counts * _compute_idf(counts), 1)
        ),
        "You count a word's occurrences. Count the photos that have it, with `counts > 0`.": (
            lambda counts: _normalise(counts * np.log(len(counts) / counts.sum(axis=0)))
        ),
        "The logarithm is missing from the idf.": (
            lambda counts: _normalise(counts * np.exp(_compute_idf(counts)))
        ),
        "Your weights are negative. The idf is log(N / n), not log(n / N).": (
            lambda counts: -tf_idf(counts)
        ),
        "You divide by the length of the whole table. Use `axis=1, keepdims=True`.": (
            lambda counts: counts * _compute_idf(counts) / norm(counts * _compute_idf(counts))
        ),
        "You normalise before you weight. Multiply by the idf first.": (
            lambda counts: _normalise(counts * 1.0) * _compute_idf(counts)
        ),
    },
    praise="The dot product of two of those rows is their cosine similarity.",
)


def build_inverted_file(photo_words: list[list[int]], n_words: int) -> list[list[int]]:
    return [[p for p, words in enumerate(photo_words) if word in words] for word in range(n_words)]


def _compare_postings(actual: Any, expected: Any) -> bool:
    """Compare two lists of postings, each in any order. A dictionary by word is accepted too."""
    postings = [actual[word] for word in range(len(actual))]
    return list(map(sorted, postings)) == list(map(sorted, expected))


BUILD_INVERTED_FILE = Exercise(
    "build_inverted_file",
    build_inverted_file,
    examples=[([[0, 2, 2], [1, 0], [0, 3]], 5)],
    random_input=lambda random: (
        [random.integers(0, 8, random.integers(2, 7)).tolist() for _ in range(4)],
        9,
    ),
    mistakes={
        "A photo that has a word twice is listed twice. Loop over `set(words)`.": (
            lambda photo_words, n_words: [
                [p for p, words in enumerate(photo_words) for each in words if each == word]
                for word in range(n_words)
            ]
        ),
        "`[[]] * n_words` is one list, repeated. Use `[[] for _ in range(n_words)]`.": (
            lambda photo_words, n_words: (
                [[p for p, words in enumerate(photo_words) for _ in set(words)]] * n_words
            )
        ),
        "That is still one list for each photo. Make one list for each word.": (
            lambda photo_words, _: [sorted(set(words)) for words in photo_words]
        ),
        "A word that is in no photo needs a list too, an empty one.": (
            lambda words, n_words: list(filter(None, build_inverted_file(words, n_words)))
        ),
    },
    praise="A real one stores each photo's tf-idf weight beside its number.",
    agrees=_compare_postings,
)


def _sum_residuals(descriptors: Floats, vocabulary: Floats, centre: float = 1) -> Floats:
    words = assign_words(descriptors, vocabulary)
    return np.array(
        [(descriptors[words == n] - centre * word).sum(axis=0) for n, word in enumerate(vocabulary)]
    )


def vlad(descriptors: Floats, vocabulary: Floats, *, centre: float = 1) -> Floats:
    vector = _normalise(_sum_residuals(descriptors, vocabulary, centre)).ravel()
    return vector / norm(vector)


VLAD = Exercise(
    "vlad",
    vlad,
    examples=[(np.array([[1.0, 4], [2, 0], [10, -2]]), np.array([[0.0, 0], [10, 0]]))],
    random_input=_draw_descriptors,
    mistakes={
        "You add up the descriptors themselves. Subtract the word from each first.": (
            partial(vlad, centre=0)
        ),
        "The signs are reversed. A residual is the descriptor minus the word.": (
            lambda descriptors, vocabulary: -vlad(descriptors, vocabulary)
        ),
        "Each word's sum needs its own normalisation, before you join them.": (
            lambda *arguments: _sum_residuals(*arguments).ravel() / norm(_sum_residuals(*arguments))
        ),
        "The last step is missing. Divide the joined vector by its L2 length.": (
            lambda *arguments: _normalise(_sum_residuals(*arguments)).ravel()
        ),
        "The values are right, but in rows. Join them with `.ravel()`.": (
            lambda descriptors, vocabulary: vlad(descriptors, vocabulary).reshape(vocabulary.shape)
        ),
    },
    praise="A thousand descriptors have become one vector, of the same length for every photo.",
    may_use=["assign_words"],
)


def expand_query(
    query: Floats, vectors: Floats, inlier_counts: Integers, min_inliers: int
) -> Floats:
    total = query + vectors[inlier_counts >= min_inliers].sum(axis=0)
    return total / norm(total)


def _add_mean(query: Floats, vectors: Floats, inlier_counts: Integers, min_inliers: int) -> Floats:
    is_verified = inlier_counts >= min_inliers
    return expand_query(query, vectors / max(int(is_verified.sum()), 1), inlier_counts, min_inliers)


EXPAND_QUERY = Exercise(
    "expand_query",
    expand_query,
    examples=[
        (np.eye(4)[0], np.eye(4)[1:], np.array([30, 4, 12]), 12),
        (np.eye(4)[0], np.eye(4)[1:], np.array([3, 4, 5]), 12),
    ],
    random_input=lambda random: (
        _normalise(random.random((1, 6)))[0],
        _normalise(random.random((8, 6))),
        random.integers(0, 30, 8),
        10,
    ),
    mistakes={
        "Every result is averaged in. Keep only those with at least `min_inliers`.": (
            lambda query, vectors, counts, _: expand_query(query, vectors, counts, 0)
        ),
        "A result with exactly `min_inliers` counts too. Use `>=`.": (
            lambda query, vectors, counts, low: expand_query(query, vectors, counts, low + 1)
        ),
        "The query is missing from the average.": (
            lambda query, vectors, counts, low: expand_query(0 * query, vectors, counts, low)
        ),
        "The query weighs as much as all the results. Give each vector one vote.": _add_mean,
        "The average is shorter than 1. Divide it by its L2 length.": (
            lambda query, vectors, counts, low: np.vstack([query, vectors[counts >= low]]).mean(
                axis=0
            )
        ),
    },
    praise="That is lesson 12's relevance feedback, with RANSAC doing the marking.",
)

EXERCISES = (ASSIGN_WORDS, TF_IDF, BUILD_INVERTED_FILE, VLAD, EXPAND_QUERY)
