"""The covariance descriptor: the correlations between per-pixel features. Taught in lesson 12.

A histogram records that an image has blue pixels, and that it has smooth ones. A covariance
records that the blue pixels are the smooth ones, and that they are at the top. After Tuzel,
Porikli and Meer, "Region covariance: a fast descriptor for detection and classification" (2006).
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Integers
from cbirlib.descriptors._covariance_kernels import compute_feature_rows, compute_gram_matrix
from cbirlib.descriptors.resizing import resize_to_area

SIDE = 64
VARIANCE_REGULARISER = 0.02
"""Added to every variance, so that the logarithm is finite and insensitive to faint noise."""

FEATURE_NAMES = (
    *("lightness", "green to red", "blue to yellow"),
    *("vertical edge", "horizontal edge", "45° edge", "135° edge"),
    *("vertical line", "horizontal line", "green to red edge", "blue to yellow edge"),
    *("lighter below", "top to bottom", "radius"),
    "one",  # its product with another feature is that feature, so the matrix includes the means
)


def covariance_descriptor(image: ArrayLike) -> Floats:
    """The matrix logarithm of the second moments of 15 per-pixel features.

    Pixels have a Gaussian weight around the centre. Compare two descriptors with "l2" or
    "whitened".

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    The upper triangle of the logarithm, of shape (120,), in the order of `FEATURE_NAMES`.

    Examples
    --------
    >>> covariance_descriptor(np.zeros((8, 8, 3))).shape
    (120,)
    """
    pixels = resize_to_area(image, SIDE)
    coordinates, root_weights = _compute_geometry(*pixels.shape)
    moments = compute_gram_matrix(compute_feature_rows(pixels, coordinates, root_weights))
    return compute_matrix_logarithm(moments + VARIANCE_REGULARISER * np.eye(len(moments)))


def compute_pixel_features(image: ArrayLike) -> dict[str, Floats]:
    """Compute the 15 feature maps of an image, each scaled to a standard deviation of about 1.

    Parameters
    ----------
    image
        An image of shape (height, width, 3), which is resized to about `SIDE` × `SIDE` pixels.

    Returns
    -------
    A 2-D map for each of `FEATURE_NAMES`, without the resized image's border pixels.

    Examples
    --------
    >>> compute_pixel_features(np.zeros((8, 8, 3)))["lightness"].shape
    (62, 62)
    """
    pixels = resize_to_area(image, SIDE)
    coordinates, root_weights = _compute_geometry(*pixels.shape)
    features = compute_feature_rows(pixels, coordinates, np.ones_like(root_weights))
    maps = features.reshape(len(features), -1, pixels.shape[1])[..., 1:-1]
    return dict(zip(FEATURE_NAMES, maps, strict=True))


def compute_matrix_logarithm(matrix: Floats) -> Floats:
    """Compute the logarithm of a symmetric positive-definite matrix, as a vector.

    After the logarithm, doubling a small variance is as large a change as doubling a large one.

    Parameters
    ----------
    matrix
        A matrix of shape (n, n).

    Returns
    -------
    The upper triangle, of shape (n * (n + 1) / 2,). Off-diagonal entries are multiplied by √2,
    so that its L2 norm equals the logarithm's Frobenius norm.

    Examples
    --------
    >>> compute_matrix_logarithm(np.diag([1, np.e]))
    array([0., 0., 1.])
    """
    eigenvalues, eigenvectors = np.linalg.eigh(matrix)
    logarithm = (eigenvectors * np.log(eigenvalues)) @ eigenvectors.T
    indices, factors = _index_upper_triangle(len(matrix))
    return logarithm.ravel()[indices] * factors


@cache
def _index_upper_triangle(size: int) -> tuple[Integers, Floats]:
    rows, columns = np.triu_indices(size)
    return rows * size + columns, np.where(rows == columns, 1, 2**0.5)


@lru_cache(maxsize=128)
def _compute_geometry(height: int, width: int) -> tuple[Floats, Floats]:
    """Return the last three features and the square root of each pixel's normalised weight.

    Both are flattened over rows 1 to ``height - 2``. The first and last column have weight 0.
    """
    y, x = np.meshgrid(np.linspace(-2, 2, height - 2), np.linspace(-2, 2, width - 2), indexing="ij")
    radius = np.hypot(x, y)
    weights = np.exp(-(radius**2) / 2)
    maps = np.stack([y, radius, np.ones_like(y), np.sqrt(weights / weights.sum())])
    rows = np.pad(maps, [(0, 0), (0, 0), (1, 1)]).reshape(len(maps), -1)
    return rows[:-1], rows[-1]
