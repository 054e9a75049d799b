"""Late fusion: adding distances of unlike scales. Taught in lesson 08."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats
from cbirlib._utils.validation import check_weights
from cbirlib.edges import MPEG7_WEIGHTS

PAPER_DIVISOR = 8 * int(MPEG7_WEIGHTS.sum())
"""What Saad et al. divide the edge distance by: 1360."""


def mean_distance(distances: ArrayLike, *, positions: ArrayLike | None = None) -> float:
    """Return the mean distance between different photos.

    Parameters
    ----------
    distances
        Of shape (n_queries, n_photos): row `i` is from photo ``positions[i]`` to every photo.
    positions
        Of shape (n_queries,); by default 0, 1, 2 and so on.

    Returns
    -------
    A positive scale, which is 1 for a single photo or identical ones.

    Examples
    --------
    >>> mean_distance([[0, 2, 4], [2, 0, 6], [4, 6, 0]])
    4.0
    """
    matrix = np.asarray(distances, dtype=float)
    if matrix.ndim != 2:
        raise ValueError(f"distances must have shape (n_queries, n_photos), got {matrix.shape}.")
    rows = np.arange(len(matrix))
    self_distances = matrix[rows, rows if positions is None else np.asarray(positions)]
    # A negative scale would reverse the ranking of a distance that is negative for close photos.
    mean = abs(matrix.sum() - self_distances.sum()) / max(matrix.size - len(matrix), 1)
    # Among identical photos, the mean would be nothing but rounding error.
    return 1.0 if (matrix == self_distances[0]).all() or mean == 0 else float(mean)


def weighted_sum(
    distances: Sequence[ArrayLike], *, weights: ArrayLike, scales: ArrayLike = 1
) -> Floats:
    """Return Σ weight × distance / scale, over several arrays of distances.

    Parameters
    ----------
    distances
        One array for each part, all of the same shape.
    weights, scales
        Of shape (n_parts,). One scale may serve for all.

    Returns
    -------
    The fused distances, in the shape of each part's.

    Examples
    --------
    >>> weighted_sum([[2.0, 4.0], [30.0, 10.0]], weights=[1, 1], scales=[2, 20])
    array([2.5, 2.5])
    """
    factors = check_weights(weights, len(distances)) / np.asarray(scales, dtype=float)
    total = np.asarray(distances[0]) * float(factors[0])
    for part, factor in zip(distances[1:], factors[1:], strict=True):
        total += np.asarray(part) * float(factor)
    return total
