"""Relevance feedback: learning from results judged relevant or not. Taught in lesson 12.

It uses only distances, so it works with any descriptor.
"""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats

RIDGE_ALPHA = 0.5
"""The regularisation strength. At 0 the fit matches every judgement, even a mistaken one."""


def relevance_estimates(distances: ArrayLike, between: ArrayLike, is_right: ArrayLike) -> Floats:
    """Estimate each image's relevance from judged examples, by kernel ridge regression.

    Each example adds its coefficient times its similarity to the image. The coefficients, which may
    be negative, are fitted so that the examples' own estimates are near their judgements. Five near
    duplicates therefore count about as much as one example.

    Parameters
    ----------
    distances
        From each example to every image, of shape (example_count, image_count).
    between
        From each example to each example, of shape (example_count, example_count).
    is_right
        Whether each example is relevant, of shape (example_count,). The query is a relevant
        example.

    Returns
    -------
    Estimates of shape (image_count,): about 1 for relevant and 0 for non-relevant.

    Examples
    --------
    >>> to_images = [[1, 3, 3], [3, 1, 6]]  # the last is furthest from the non-relevant one
    >>> relevance_estimates(to_images, [[0, 3], [3, 0]], [True, False]).round(2)
    array([0.44, 0.13, 0.22])
    """
    distances, between = np.asarray(distances, dtype=float), np.asarray(between, dtype=float)
    targets = np.asarray(is_right, dtype=float)
    if distances.ndim != 2 or (*between.shape, *targets.shape) != (len(distances),) * 3:
        raise ValueError(
            "distances, between and is_right must have shapes (example_count, image_count), "
            "(example_count, example_count) and (example_count,), "
            f"got {distances.shape}, {between.shape} and {targets.shape}."
        )
    minimum = between.min()  # a custom distance's minimum need not be 0
    scale = (distances - minimum).mean() or 1

    def compute_kernel(matrix: Floats) -> Floats:
        return np.exp((minimum - matrix) / abs(scale))

    system = compute_kernel(between).T + RIDGE_ALPHA * np.eye(len(targets))
    coefficients = np.linalg.lstsq(system, targets)[0]
    return (coefficients[:, None] * compute_kernel(distances)).sum(axis=0)
