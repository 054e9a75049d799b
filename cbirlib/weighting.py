"""Fusion weights learned from labels. Taught in lesson 12."""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats


def fit_weights(distances: ArrayLike, is_relevant: ArrayLike) -> Floats:
    """Fit fusion weights by logistic regression of relevance on the parts' distances.

    Evaluate the weights on images other than the training images.

    Parameters
    ----------
    distances
        Each part's scaled distances, of shape (part_count, query_count, image_count). No query may
        be among the images that it is compared with.
    is_relevant
        Whether each image is relevant to each query, of shape (query_count, image_count).

    Returns
    -------
    Non-negative weights of shape (part_count,) that sum to 1.

    Examples
    --------
    >>> useful, misleading = [[1, 1, 2, 2]], [[2, 1, 1, 1]]
    >>> fit_weights([useful, misleading], [[True, True, False, False]]).round(2)
    array([1., 0.])
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    matrices, relevant = np.asarray(distances, dtype=float), np.asarray(is_relevant, dtype=bool)
    if (
        matrices.ndim != 3
        or matrices.shape[1:] != relevant.shape
        or relevant.all()
        or not relevant.any()
    ):
        raise ValueError(
            "distances must have shape (part_count, query_count, image_count) and is_relevant "
            "shape (query_count, image_count), with both relevant and non-relevant pairs; "
            f"got shapes {matrices.shape} and {relevant.shape}."
        )
    # Centre each query's distances: an offset does not change its ranking.
    similarities = (matrices.mean(axis=2, keepdims=True) - matrices).reshape(len(matrices), -1)
    inputs, targets = np.vstack([similarities, np.ones(relevant.size)]), relevant.ravel()

    def compute_loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        logits = weights @ inputs
        loss = np.mean(np.logaddexp(0, logits) - targets * logits)
        return loss, inputs @ (expit(logits) - targets) / len(targets)

    bounds = [(0, None)] * len(matrices) + [(None, None)]
    weights = minimize(compute_loss_and_gradient, np.ones(len(inputs)), jac=True, bounds=bounds).x[
        :-1
    ]
    return weights / weights.sum() if weights.any() else np.full(len(matrices), 1 / len(matrices))
