"""PCA whitening: learn from a collection what is common in it. Taught in lesson 12.

Many bins are correlated: more sky adds to every blue bin at once, and a plain distance counts
that one fact many times. Whitening shrinks the directions of high variance, so that smaller
differences count. It needs no labels. After Jégou and Chum, "Negative evidences and
co-occurences in image retrieval: the benefit of PCA and whitening" (2012).
"""

import numpy as np
from numpy.linalg import norm

from cbirlib._utils.normalisation import divide_rows
from cbirlib._utils.typing import Floats

COMPONENT_COUNT = 32
VARIANCE_REGULARISER = 0.02
"""A component with much less than this fraction of the total variance is left unchanged."""


def fit_whitening(features: Floats) -> tuple[Floats, Floats, Floats]:
    """Find the principal components of a collection, and the factor that whitens each.

    Parameters
    ----------
    features
        Descriptors of shape (n_photos, dimension).

    Returns
    -------
    The mean (dimension,), the components (n_components, dimension) and the factors (n_components,).

    Examples
    --------
    >>> mean, components, factors = fit_whitening(np.array([[3.0, 0], [-3, 0], [0, 1], [0, -1]]))
    >>> factors.round(2)  # the first axis has nine times the variance of the second
    array([0.48, 0.85])
    """
    mean = features.mean(axis=0, dtype=float)
    components, variance_ratios = compute_principal_components(features - mean)
    regulariser = VARIANCE_REGULARISER + 1 / len(features)  # few photos give a poor estimate
    return mean, components, np.sqrt(regulariser / (regulariser + variance_ratios))


def apply_whitening(features: Floats, mean: Floats, components: Floats, factors: Floats) -> Floats:
    """Centre descriptors, scale them along each component, and normalise them to L2 norm 1.

    Parameters
    ----------
    features
        Descriptors of shape (n_photos, dimension).
    mean, components, factors
        The output of `fit_whitening`.

    Returns
    -------
    Unit vectors of shape (n_photos, dimension). A descriptor equal to the mean gives zeros.

    Examples
    --------
    >>> apply_whitening(np.array([[6.0, 4]]), np.zeros(2), np.array([[1.0, 0]]), np.array([0.5]))
    array([[0.6, 0.8]])
    """
    whitened = features - mean
    whitened += (whitened @ components.T * (factors - 1)) @ components
    return divide_rows(whitened, norm(whitened, axis=1))


def compute_principal_components(centred: Floats) -> tuple[Floats, Floats]:
    """Run principal component analysis (PCA), keeping at most 32 components.

    Parameters
    ----------
    centred
        Descriptors of shape (n_photos, dimension), with their mean subtracted.

    Returns
    -------
    Unit vectors (n_components, dimension), and each one's fraction of the total variance.

    Examples
    --------
    >>> centred = np.array([[3.0, 0], [-3, 0], [0, 1], [0, -1]])
    >>> components, variance_ratios = compute_principal_components(centred)
    >>> abs(components[0]).round(3), variance_ratios.round(3)
    (array([1., 0.]), array([0.9, 0.1]))
    """
    # The Gram matrix has the same non-zero eigenvalues as the scatter matrix; use the smaller.
    use_gram = len(centred) < centred.shape[1]
    variances, vectors = np.linalg.eigh(centred @ centred.T if use_gram else centred.T @ centred)
    variances = np.maximum(variances[::-1], 0)
    components = vectors[:, ::-1][:, :COMPONENT_COUNT].T
    if use_gram:
        components = components @ centred
    variance_ratios = variances[:COMPONENT_COUNT] / (variances.sum() or 1)
    return divide_rows(components, norm(components, axis=1)), variance_ratios
