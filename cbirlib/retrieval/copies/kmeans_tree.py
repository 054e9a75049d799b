"""An approximate nearest-neighbour self-join, in O(n log n) time, by hierarchical k-means."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbirlib._utils.typing import Integers
from cbirlib.keypoints import compute_squared_distances

MAX_LEAF_SIZE = 1024
_MAX_BRANCH_COUNT = 32
_SAMPLES_PER_BRANCH = 32
_ITERATIONS = 4
_BATCH_SIZE = 16_384


def find_neighbours(vectors: NDArray[Any], owners: Integers, k: int, *, seed: int = 0) -> Integers:
    """Find each vector's `k` nearest in its leaf of a k-means tree, among those of other owners.

    Parameters
    ----------
    vectors, owners
        Shape (n, dimension), and the photo that each vector describes, of shape (n,).
    seed
        Seed of the tree. Another tree finds some of the neighbours that this one separates.

    Returns
    -------
    Indices of shape (n, k), nearest first, and -1 where the leaf has too few.

    Examples
    --------
    >>> find_neighbours(np.array([[0], [1], [5]]), np.array([0, 0, 1]), 2).tolist()
    [[2, -1], [2, -1], [1, 0]]
    """
    neighbours = np.full((len(vectors), k), -1, np.int32)
    for leaf in _iterate_leaves(vectors, np.random.default_rng(seed)):
        squared = compute_squared_distances(vectors[leaf], vectors[leaf])
        squared[owners[leaf, None] == owners[leaf]] = np.inf
        rows = np.arange(len(leaf))
        for rank in range(k):
            nearest = squared.argmin(axis=1)
            neighbours[leaf, rank] = np.where(squared[rows, nearest] < np.inf, leaf[nearest], -1)
            squared[rows, nearest] = np.inf
    return neighbours


def _iterate_leaves(vectors: NDArray[Any], random: np.random.Generator) -> Iterator[Integers]:
    pending = [np.arange(len(vectors))] if len(vectors) else []
    while pending:
        node = pending.pop()
        if len(node) <= MAX_LEAF_SIZE:
            yield node
            continue
        branch_count = min(_MAX_BRANCH_COUNT, 2 * len(node) // MAX_LEAF_SIZE)
        sample = vectors[random.choice(node, branch_count * _SAMPLES_PER_BRANCH, replace=False)]
        centres = _fit_centres(sample.astype(np.float32), branch_count)
        labels = np.concatenate([
            compute_squared_distances(vectors[node[start : start + _BATCH_SIZE]], centres).argmin(1)
            for start in range(0, len(node), _BATCH_SIZE)
        ])  # fmt: skip
        children = [node[labels == label] for label in np.unique(labels)]
        # k-means cannot separate equal vectors, such as those of blank photos.
        is_degenerate = max(map(len, children)) > 0.95 * len(node)
        pending += np.array_split(node, 2) if is_degenerate else children


def _fit_centres(sample: NDArray[np.float32], count: int) -> NDArray[np.float32]:
    centres = sample[:count]
    for _ in range(_ITERATIONS):
        labels = compute_squared_distances(sample, centres).argmin(axis=1)
        membership = (labels == np.unique(labels)[:, None]).astype(np.float32)
        centres = membership @ sample / membership.sum(axis=1, keepdims=True)
    return centres
