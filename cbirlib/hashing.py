"""Perceptual hashes, Hamming distance and groups of copies. Taught in lesson 17.

A perceptual hash reduces a photo to 64 bits that resizing and recompression barely change. Photos
whose hashes differ in few bits are linked, and each connected component is a group of copies.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib._utils.validation import check_integer
from cbirlib.descriptors.resizing import resize_luma

HASH_SIZE = 8
MAX_HASH_SIZE = 32
THUMBNAIL_FACTOR = 4
"""The thumbnail's side, divided by the hash's."""


@cache
def make_dct_basis(side: int, size: int = HASH_SIZE) -> Floats:
    """Make the first `size` cosines of the discrete cosine transform (DCT-II).

    Parameters
    ----------
    side, size
        The number of samples, and the number of frequencies.

    Returns
    -------
    A read-only array of shape (size, side). Row k has k half-periods.

    Examples
    --------
    >>> make_dct_basis(4, 2).round(2)
    array([[ 1.  ,  1.  ,  1.  ,  1.  ],
           [ 0.92,  0.38, -0.38, -0.92]])
    """
    basis = np.cos(np.pi * np.outer(np.arange(size), np.arange(side) + 0.5) / side)
    basis.flags.writeable = False
    return basis


def compute_low_frequencies(grey: ArrayLike, size: int = HASH_SIZE) -> Floats:
    """Compute the lowest `size` by `size` coefficients of the two-dimensional DCT.

    Parameters
    ----------
    grey
        Square images of shape (..., side, side).
    size
        The number of frequencies on each axis.

    Returns
    -------
    Shape (..., size, size). The row is the vertical frequency, and the column the horizontal.

    Examples
    --------
    >>> compute_low_frequencies([[9, 1], [9, 1]], 2).round(1)  # brighter on the left
    array([[20. , 11.3],
           [ 0. ,  0. ]])
    """
    grey = np.asarray(grey, dtype=float)
    basis = make_dct_basis(grey.shape[-1], size)
    # Without rounding, floating-point error would decide the bits of a blank or symmetric image.
    return (basis @ grey @ basis.T).round(6) + 0


def compute_phash(image: ArrayLike, *, hash_size: int = HASH_SIZE) -> Booleans:
    """Compute the DCT perceptual hash, pHash: which low frequencies exceed their median.

    Parameters
    ----------
    image
        Shape (height, width, 3).
    hash_size
        The number of frequencies on each axis.

    Returns
    -------
    Bits of shape (hash_size ** 2,), in the order of ``imagehash.phash``.

    Examples
    --------
    >>> image = np.random.default_rng(0).integers(0, 256, (40, 60, 3), dtype=np.uint8)
    >>> bits = compute_phash(image)
    >>> bits.shape, int(bits.sum())
    ((64,), 32)
    """
    return compute_phashes([image], hash_size=hash_size)[0]


def compute_phashes(images: Sequence[ArrayLike], *, hash_size: int = HASH_SIZE) -> Booleans:
    """Compute the pHash of several images at once, which is quicker than one at a time.

    Parameters
    ----------
    images, hash_size
        As for `compute_phash`. The images may differ in size.

    Returns
    -------
    Bits of shape (n_images, hash_size ** 2): which low frequencies exceed their median.

    Examples
    --------
    >>> compute_phashes([np.zeros((9, 9, 3)), np.ones((5, 7, 3))]).sum(axis=1).tolist()
    [0, 1]
    """
    hash_size = check_integer("hash_size", hash_size, 2, MAX_HASH_SIZE)
    thumbnails = [resize_luma(image, THUMBNAIL_FACTOR * hash_size, "lanczos") for image in images]
    coefficients = compute_low_frequencies(thumbnails, hash_size).reshape(len(images), -1)
    lower_medians = np.sort(coefficients)[:, [(hash_size**2 - 1) // 2]]  # np.median is slower
    return coefficients > lower_medians


def compute_hamming_distances(first: ArrayLike, second: ArrayLike) -> Integers:
    """Count the bits in which each hash of `first` differs from each of `second`.

    Parameters
    ----------
    first, second
        Bits of shape (n_first, n_bits) and (n_second, n_bits).

    Returns
    -------
    Shape (n_first, n_second).

    Examples
    --------
    >>> compute_hamming_distances([[1, 0, 1, 1]], [[1, 0, 1, 1], [0, 0, 1, 0]]).tolist()
    [[0, 2]]
    """
    first_bytes = np.packbits(np.asarray(first, dtype=bool), axis=1)
    second_bytes = np.packbits(np.asarray(second, dtype=bool), axis=1)
    return np.bitwise_count(first_bytes[:, None] ^ second_bytes).sum(axis=2, dtype=int)


def label_groups(is_linked: ArrayLike) -> Integers:
    """Label the connected components of a graph: the photos that a chain of links joins.

    Parameters
    ----------
    is_linked
        A symmetric boolean matrix of shape (n_photos, n_photos).

    Returns
    -------
    For each photo, the lowest position in its group; shape (n_photos,).

    Examples
    --------
    >>> label_groups([[1, 0, 1], [0, 1, 0], [1, 0, 1]]).tolist()
    [0, 1, 0]
    """
    from scipy.sparse.csgraph import connected_components

    _, components = connected_components(np.asarray(is_linked, dtype=bool), directed=False)
    return np.unique(components, return_index=True)[1][components]


def score_pairs(groups: ArrayLike, sources: ArrayLike) -> tuple[float, float]:
    """Compute precision and recall over pairs of photos.

    Parameters
    ----------
    groups, sources
        For each photo, the label of the group that it was put in, and that of its true group.

    Returns
    -------
    The fraction of the grouped pairs that are true, and that of the true pairs that are grouped.
    A fraction of no pairs is 1.

    Examples
    --------
    >>> score_pairs([0, 0, 0, 3], ["cat", "cat", "dog", "dog"])
    (0.3333333333333333, 0.5)
    """

    def count_pairs(*labels: ArrayLike) -> int:
        sizes = np.unique(np.column_stack(labels), axis=0, return_counts=True)[1]
        return int((sizes * (sizes - 1) // 2).sum())

    correct, grouped, true = count_pairs(groups, sources), count_pairs(groups), count_pairs(sources)
    return correct / grouped if grouped else 1.0, correct / true if true else 1.0
