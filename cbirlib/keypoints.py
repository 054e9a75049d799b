"""Keypoints, descriptor matching and RANSAC. Taught in lesson 15.

A keypoint is a small patch that can be found again in another photo. Patches that look alike are
matched, and the matches that agree on one transform, the inliers, show a shared object.
"""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib._utils.validation import check_integer, check_range

HARRIS_K = 0.05
MAX_ITERATIONS = 10_000
_BATCH_SIZE = 50


def compute_corner_response(grey: ArrayLike, *, window_size: int = 5) -> Floats:
    """Compute Harris and Stephens' corner response at every pixel.

    Parameters
    ----------
    grey
        Intensities of shape (height, width).
    window_size
        Side of the square over which the products of the gradients are averaged, in pixels.

    Returns
    -------
    Shape (height, width): positive at a corner, negative on an edge and 0 on a flat patch.

    Examples
    --------
    >>> square = np.zeros((20, 20))
    >>> square[10:, 10:] = 1
    >>> response = compute_corner_response(square)
    >>> np.sign([response[10, 10], response[10, 17], response[2, 2]])  # corner, edge, flat
    array([ 1., -1.,  0.])
    """
    from scipy.ndimage import uniform_filter

    window_size = check_integer("window_size", window_size)
    gradient_y, gradient_x = np.gradient(np.asarray(grey, dtype=float))
    xx = uniform_filter(gradient_x * gradient_x, window_size)
    yy = uniform_filter(gradient_y * gradient_y, window_size)
    xy = uniform_filter(gradient_x * gradient_y, window_size)
    return xx * yy - xy**2 - HARRIS_K * (xx + yy) ** 2


def compute_squared_distances(query: ArrayLike, train: ArrayLike) -> Floats:
    """Compute all squared L2 distances as q·q − 2 q·t + t·t, with one matrix product.

    For uint8 RootSIFT every partial sum is an integer below 2²⁴, so float32 is exact, and the
    result does not depend on the BLAS library or its thread count.

    Parameters
    ----------
    query, train
        Descriptors of shape (n_query, dimension) and (n_train, dimension).

    Returns
    -------
    Shape (n_query, n_train).

    Examples
    --------
    >>> compute_squared_distances([[0, 0]], [[3, 4], [1, 0]])
    array([[25.,  1.]])
    """
    query, train = np.asarray(query), np.asarray(train)
    dtype = np.result_type(query, train, np.float32)
    query, train = query.astype(dtype, copy=False), train.astype(dtype, copy=False)
    squared = query @ (-2 * train.T)
    squared += np.vecdot(train, train)
    squared += np.vecdot(query, query)[:, None]
    return np.maximum(squared, 0, out=squared)


def match_descriptors(query: ArrayLike, train: ArrayLike, *, max_ratio: float = 0.8) -> Integers:
    """Match each query descriptor to its nearest neighbour, with Lowe's ratio test.

    Parameters
    ----------
    query, train
        Descriptors of shape (n_query, dimension) and (n_train, dimension).
    max_ratio
        Strict upper bound on the nearest L2 distance divided by the second nearest.

    Returns
    -------
    Index pairs (query, train) of shape (n_matches, 2). There are none if n_train < 2.

    Examples
    --------
    >>> match_descriptors([[1], [5], [19]], [[0], [10], [20]]).tolist()  # 5 is ambiguous
    [[0, 0], [2, 2]]
    """
    max_ratio = check_range("max_ratio", max_ratio, 0, 1)
    squared = compute_squared_distances(query, train)
    if squared.shape[1] < 2:
        return np.empty((0, 2), dtype=int)
    rows, nearest = np.arange(len(squared)), squared.argmin(axis=1)
    first = squared[rows, nearest]
    squared[rows, nearest] = np.inf
    is_distinctive = first < max_ratio**2 * squared.min(axis=1)
    return np.column_stack([rows, nearest])[is_distinctive]


def fit_affine(source: ArrayLike, target: ArrayLike) -> Floats:
    """Fit the affine transform from `source` to `target` by least squares.

    Parameters
    ----------
    source, target
        Corresponding points (x, y) of shape (..., n_points, 2). Three points fix a transform.

    Returns
    -------
    Matrices of shape (..., 3, 2), such that ``[x, y, 1] @ matrix`` is the transformed point.

    Examples
    --------
    >>> matrix = fit_affine([[0, 0], [1, 0], [0, 1]], [[5, 7], [7, 7], [5, 9]])
    >>> transform_points([[10, 10]], matrix).round(3)  # doubled, then shifted by (5, 7)
    array([[25., 27.]])
    """
    homogeneous = _append_ones(np.asarray(source, dtype=float))
    return np.linalg.pinv(homogeneous) @ np.asarray(target, dtype=float)


def transform_points(points: ArrayLike, matrix: Floats) -> Floats:
    """Apply affine transforms from `fit_affine`.

    Parameters
    ----------
    points, matrix
        Shape (n_points, 2) and (..., 3, 2).

    Returns
    -------
    Shape (..., n_points, 2).

    Examples
    --------
    >>> transform_points([[1, 2]], np.array([[1, 0], [0, 1], [10, 20]]))
    array([[11, 22]])
    """
    return _append_ones(points) @ matrix


def find_inliers(
    source: ArrayLike,
    target: ArrayLike,
    *,
    threshold: float = 5,
    iterations: int = 500,
    seed: int = 0,
) -> Booleans:
    """Find the largest set of matches that agree on one affine transform, by RANSAC.

    Parameters
    ----------
    source, target
        The two ends (x, y) of each match, of shape (n_matches, 2).
    threshold
        An inlier's transformed source is less than this many pixels from its target.
    iterations
        Number of random samples of three matches.
    seed
        Seed of the samples. With one seed, more `iterations` never give fewer inliers.

    Returns
    -------
    Inlier mask of shape (n_matches,). It is all False for fewer than three matches.

    Examples
    --------
    >>> source = np.array([[0, 0], [90, 0], [0, 90], [90, 90], [30, 50], [60, 20]])
    >>> target = source + 10
    >>> target[-1] = 0
    >>> find_inliers(source, target).tolist()
    [True, True, True, True, True, False]
    """
    iterations = check_integer("iterations", iterations, high=MAX_ITERATIONS)
    source, target = np.asarray(source), np.asarray(target)
    if len(source) < 3:
        return np.zeros(len(source), dtype=bool)
    random, masks = np.random.default_rng(seed), []
    for start in range(0, iterations, _BATCH_SIZE):  # a batch of samples stays in the CPU cache
        random_keys = random.random((min(_BATCH_SIZE, iterations - start), len(source)))
        samples = np.sort(random_keys.argpartition(2)[:, :3])
        offsets = transform_points(source, fit_affine(source[samples], target[samples])) - target
        masks.append(offsets[..., 0] ** 2 + offsets[..., 1] ** 2 < threshold**2)
    inliers = np.concatenate(masks)
    return inliers[inliers.sum(axis=1).argmax()]


def _append_ones(points: ArrayLike) -> Floats:
    """Return the homogeneous coordinates (x, y, 1) of each point."""
    points = np.asarray(points)
    return np.concatenate([points, np.ones_like(points[..., :1])], axis=-1)
