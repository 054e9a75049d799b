"""Visual words: search local descriptors as a text engine searches words. Taught in lesson 16.

After Sivic and Zisserman, "Video Google" (2003), and for VLAD, Jégou, Douze, Schmid and Pérez,
"Aggregating local descriptors into a compact image representation" (2010).
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.normalisation import divide_rows
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_integer
from cbirlib.keypoints import compute_squared_distances

if TYPE_CHECKING:
    from scipy.sparse import csc_array

BATCH_SIZE = 2048


def assign_words(descriptors: ArrayLike, vocabulary: ArrayLike) -> Integers:
    """Assign each descriptor to the nearest word, by L2 distance.

    Parameters
    ----------
    descriptors, vocabulary
        Shape (n_descriptors, dimension) and (n_words, dimension).

    Returns
    -------
    Word indices of shape (n_descriptors,).

    Examples
    --------
    >>> assign_words([[1, 1], [9, 2], [2, 0]], [[0, 0], [10, 0]])
    array([0, 1, 0])
    """
    batches = np.split(
        np.asarray(descriptors), range(BATCH_SIZE, np.shape(descriptors)[0], BATCH_SIZE)
    )
    return np.concatenate(
        [compute_squared_distances(batch, vocabulary).argmin(axis=1) for batch in batches]
    )


def sum_by_word(descriptors: ArrayLike, words: Integers, word_count: int) -> Floats:
    """Sum the descriptors that are assigned to each word.

    Parameters
    ----------
    descriptors, words
        Shape (n_descriptors, dimension) and (n_descriptors,).
    word_count
        Size of the vocabulary.

    Returns
    -------
    Shape (word_count, dimension).

    Examples
    --------
    >>> sum_by_word([[1, 1], [9, 2], [2, 0]], np.array([0, 1, 0]), 2).tolist()
    [[3.0, 1.0], [9.0, 2.0]]
    """
    from scipy.sparse import csc_array

    entries = np.ones(len(words), dtype=np.float32), words, np.arange(len(words) + 1)
    return csc_array(entries, shape=(word_count, len(words))) @ np.asarray(descriptors)


def fit_vocabulary(
    descriptors: ArrayLike, word_count: int, *, iterations: int = 8, seed: int = 0
) -> Floats:
    """Learn a vocabulary by k-means.

    Centroids of integer descriptors are rounded to integers. That keeps every distance exact,
    so the vocabulary is the same on every machine.

    Parameters
    ----------
    descriptors
        Shape (n_descriptors, dimension), with at least one row.
    word_count
        Size of the vocabulary. If it exceeds n_descriptors, the extra words are repeats.
    iterations
        Number of assignment and update steps.
    seed
        Seed of the initial centroids.

    Returns
    -------
    Centroids of shape (word_count, dimension).

    Examples
    --------
    >>> np.sort(fit_vocabulary([[0], [2], [10], [14]], 2), axis=0).tolist()
    [[1.0], [12.0]]
    """
    word_count, descriptors = check_integer("word_count", word_count), np.asarray(descriptors)
    is_integer = descriptors.dtype.kind in "iu"
    descriptors = descriptors.astype(np.result_type(descriptors, np.float32))
    order = np.random.default_rng(seed).permutation(len(descriptors))
    vocabulary = descriptors[np.resize(order, word_count)]
    for _ in range(iterations):
        words = assign_words(descriptors, vocabulary)
        counts = np.bincount(words, minlength=word_count)
        means = divide_rows(sum_by_word(descriptors, words, word_count), counts.astype(float))
        vocabulary[counts > 0] = (np.rint(means) if is_integer else means)[counts > 0]
    return vocabulary


def compute_idf(image_counts: ArrayLike, total_image_count: int) -> Floats:
    """Compute each word's inverse document frequency, log(N / n).

    Parameters
    ----------
    image_counts
        Number of images n that contain each word, of shape (n_words,).
    total_image_count
        Number of images N in the collection.

    Returns
    -------
    Shape (n_words,). A word that is in no image gets 0.

    Examples
    --------
    >>> compute_idf([4, 2, 1, 0], 4).round(2)
    array([0.  , 0.69, 1.39, 0.  ])
    """
    counts = np.asarray(image_counts)
    return np.log(total_image_count / np.where(counts > 0, counts, total_image_count))


def compute_tf_idf(counts: ArrayLike, idf: Floats) -> Floats:
    """Weight word counts by `idf`, and L2-normalise each image's vector.

    Parameters
    ----------
    counts, idf
        Shape (n_images, n_words) and (n_words,).

    Returns
    -------
    Shape (n_images, n_words). A row with no weighted word stays 0.

    Examples
    --------
    >>> compute_tf_idf([[9, 3, 2]], np.array([0.0, 1.0, 2.0]))
    array([[0. , 0.6, 0.8]])
    """
    weighted = np.asarray(counts) * idf
    return divide_rows(weighted, np.linalg.norm(weighted, axis=1))


def score_inverted_file(query: Floats, inverted_file: csc_array) -> Floats:
    """Compute a query's dot product with every image, reading only its own words' postings.

    Parameters
    ----------
    query
        The query's tf-idf vector, of shape (n_words,).
    inverted_file
        The images' tf-idf vectors, of shape (n_images, n_words), stored column by column.

    Returns
    -------
    Cosine similarities of shape (n_images,).

    Examples
    --------
    >>> from scipy.sparse import csc_array
    >>> score_inverted_file(np.array([0, 0.6, 0.8]), csc_array([[1.0, 0, 0], [0, 1, 0]]))
    array([0. , 0.6])
    """
    words = np.flatnonzero(query)
    return inverted_file[:, words] @ query[words]


def compute_vlad(descriptors: ArrayLike, vocabulary: ArrayLike) -> Floats:
    """Compute the vector of locally aggregated descriptors, with intra-normalisation.

    Each word's sum of residuals is L2-normalised, so that a repeated pattern cannot dominate
    (Arandjelović and Zisserman, "All about VLAD", 2013). So is the concatenation.

    Parameters
    ----------
    descriptors, vocabulary
        Shape (n_descriptors, dimension) and (n_words, dimension).

    Returns
    -------
    Shape (n_words * dimension,). It is 0 for an image with no descriptors.

    Examples
    --------
    >>> compute_vlad([[1, 4], [2, 0], [10, -2]], [[0, 0], [10, 0]]).round(2)
    array([ 0.42,  0.57,  0.  , -0.71])
    """
    descriptors, vocabulary = np.asarray(descriptors), np.asarray(vocabulary, dtype=np.float32)
    words = assign_words(descriptors, vocabulary)
    residuals = sum_by_word(descriptors - vocabulary[words], words, len(vocabulary))
    vector = divide_rows(residuals, np.linalg.norm(residuals, axis=1)).ravel()
    return vector / (np.linalg.norm(vector) or 1)
