"""Scans for user-defined distance functions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats
from cbirlib.distances import Distance
from cbirlib.distances._kernels import Scan

type DistanceFunction = Callable[..., Any]
"""A function of two descriptors that returns a number, smaller being closer."""


def prepare_scan(distance: DistanceFunction, features: Floats) -> Scan:
    """Bind a library distance, or any function of two vectors, to a feature matrix.

    Parameters
    ----------
    distance
        A `Distance`, or a function of two vectors that returns a finite number.
    features
        Rows of shape (row_count, dimension).

    Returns
    -------
    A function from queries of shape (query_count, dimension) to distances of shape (query_count,
    row_count).

    Examples
    --------
    >>> scan = prepare_scan(lambda a, b: abs(a - b).max(), np.array([[0.0, 0], [3, 4]]))
    >>> scan(np.array([[1.0, 0]])).tolist()
    [[1.0, 4.0]]
    """
    if isinstance(distance, Distance):
        return distance.prepare(np.asfortranarray(features))
    name = getattr(distance, "__name__", "Your distance")
    rows = np.array(features, dtype=float, order="C")
    rows.flags.writeable = False  # an in-place `b -= a` must not modify the index

    def compute_per_row(query: Floats, table: Floats) -> object:
        return [distance(query, row) for row in table]

    compute_distances = distance if _is_vectorised(distance, rows) else compute_per_row

    def scan(queries: Floats) -> Floats:
        queries = queries.astype(float)
        queries.flags.writeable = False
        distances = np.array(
            [compute_distances(query, rows) for query in queries], dtype=np.float32
        )
        if distances.shape != (len(queries), len(rows)) or not np.isfinite(distances).all():
            raise ValueError(
                f"{name} must give one finite number for two descriptors; look for a missing "
                "sum or return, or for 0 / 0 in a bin that is empty in both."
            )
        return distances

    return scan


def _is_vectorised(distance: DistanceFunction, rows: Floats) -> bool:
    """Return whether `distance` gives the same results for a whole matrix, which is faster."""
    query, sample = rows[0], rows[:: -max(1, len(rows) // 7)]
    try:
        batched = np.asarray(distance(query, sample))
    except Exception:  # written for two vectors; a real error is raised when it gets those
        return False
    if batched.shape != (len(sample),):
        return False
    try:
        per_row = [distance(query, row) for row in sample]
    except Exception:  # written for a matrix only, with axis=1
        return True
    return bool(np.allclose(batched, np.ravel(per_row)[: len(sample)], equal_nan=True))
