"""The approximate k nearest neighbours of every vector, in nearly linear time.

This is an inverted file (lesson 18) that is searched cell by cell. Each cell is compared with all
the vectors that probe it in one matrix product, where faiss would scan it once for each of them.
"""

from math import isqrt

import numpy as np

from cbirlib._utils.normalisation import divide_rows
from cbirlib._utils.progress import create_progress_bar
from cbirlib._utils.typing import Floats, Integers
from cbirlib.retrieval._kernels import merge_smallest, select_smallest

CANDIDATE_COUNT = 2048
"""The number of other vectors that each vector is compared with, at least."""

_TRAINING_ROWS_PER_CELL = 24
_KMEANS_ITERATIONS = 4
_BATCH_SIZE = 1024


def find_all_neighbours(vectors: Floats, k: int) -> tuple[Integers, Floats]:
    """Return each vector's `k` other vectors of largest inner product, and those products.

    Parameters
    ----------
    vectors
        Of shape (n_vectors, dimension), with equal norms. The rows must be in a pseudo-random
        order, because the first ones train the centroids.
    k
        Less than n_vectors and than CANDIDATE_COUNT.

    Returns
    -------
    Two arrays of shape (n_vectors, k), nearest first.
    """
    from scipy.sparse import csr_array

    centroids = _train_centroids(vectors, 2 * isqrt(len(vectors)))
    probe_limit = min(
        len(centroids), max(k + 1, 4 * CANDIDATE_COUNT * len(centroids) // len(vectors))
    )
    ranked_cells = _rank_cells(vectors, centroids, probe_limit)
    cells = ranked_cells[:, 0]
    sizes = np.bincount(cells, minlength=len(centroids))[ranked_cells]
    is_probed = sizes.cumsum(axis=1) - sizes < CANDIDATE_COUNT
    probes = csr_array((is_probed[is_probed], (ranked_cells[is_probed], is_probed.nonzero()[0])))

    negated = np.full((len(vectors), k), np.inf, dtype=np.float32)
    neighbours = np.full((len(vectors), k), -1)
    with create_progress_bar("Finding neighbours", len(vectors)) as progress:
        for cell in np.unique(cells):
            members = np.flatnonzero(cells == cell)
            negated_members = -vectors[members].T
            visitors = probes.indices[probes.indptr[cell] : probes.indptr[cell + 1]].astype(int)
            for rows in np.array_split(visitors, len(visitors) // _BATCH_SIZE + 1):
                values = vectors[rows] @ negated_members
                own = np.flatnonzero(cells[rows] == cell)
                values[own, np.searchsorted(members, rows[own])] = np.inf
                merge_smallest(values, members, rows, negated, neighbours)
            progress.update(len(members))
    # Very unequal cells can leave a vector short of candidates.
    for row in np.flatnonzero(neighbours[:, -1] < 0):
        values = -(vectors @ vectors[row])
        values[row] = np.inf
        negated[row], neighbours[row] = select_smallest(values[None], k, np.arange(len(vectors)))
    return neighbours, -negated


def _train_centroids(vectors: Floats, cell_count: int) -> Floats:
    """Run spherical k-means on the first rows. Empty cells are dropped."""
    from scipy.sparse import csr_array

    sample, centroids = vectors[: _TRAINING_ROWS_PER_CELL * cell_count], vectors[:cell_count]
    for _ in range(_KMEANS_ITERATIONS):
        _, cells = np.unique(_rank_cells(sample, centroids, 1)[:, 0], return_inverse=True)
        ones = np.ones(len(sample), dtype=np.float32)
        sums = csr_array((ones, (cells, np.arange(len(sample))))) @ sample
        centroids = divide_rows(sums, np.linalg.norm(sums, axis=1))
    return centroids


def _rank_cells(vectors: Floats, centroids: Floats, count: int) -> Integers:
    negated, ids = -centroids.T, np.arange(len(centroids))
    batches = np.array_split(vectors, len(vectors) // _BATCH_SIZE + 1)
    return np.concatenate([select_smallest(batch @ negated, count, ids)[1] for batch in batches])
