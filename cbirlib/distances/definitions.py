"""Distances between descriptors, as NumPy formulas. Taught in lesson 05.

Each is called as ``distance(a, b)``, and smaller is closer. A call checks its arguments and runs
a compiled scan that is tested against the formula here.
"""

from typing import Any

import numpy as np

from cbirlib._utils.normalisation import normalise_l1
from cbirlib._utils.typing import Floats
from cbirlib.distances import _scans
from cbirlib.distances._base import compile_with
from cbirlib.edges import MPEG7_WEIGHTS, extended_bins, split_scales


@compile_with(_scans.prepare_l1)
def l1(a: Floats, b: Floats) -> Any:
    """The city-block (Manhattan) distance, Σ abs(a − b).

    Parameters
    ----------
    a, b
        Vectors of shape (dimension,); `b` may be (row_count, dimension).

    Returns
    -------
    A non-negative distance, or one for each row of `b`.

    Examples
    --------
    >>> l1([0, 0], [[3, 4], [1, 0]])
    array([7., 1.])
    """
    return np.abs(a - b).sum(axis=-1)


@compile_with(_scans.prepare_l2)
def l2(a: Floats, b: Floats) -> Any:
    """The Euclidean distance, √Σ (a − b)².

    Parameters
    ----------
    a, b
        Vectors of shape (dimension,); `b` may be (row_count, dimension).

    Returns
    -------
    A non-negative distance, or one for each row of `b`.

    Examples
    --------
    >>> l2([0, 0], [3, 4])
    5.0
    """
    return np.sqrt(((a - b) ** 2).sum(axis=-1))


@compile_with(_scans.prepare_half_squared_l2)
def half_squared_l2(a: Floats, b: Floats) -> Any:
    """½ Σ (a − b)². For unit vectors it equals `cosine`, but is exactly 0 for identical ones.

    Parameters
    ----------
    a, b
        Vectors of shape (dimension,); `b` may be (row_count, dimension).

    Returns
    -------
    A non-negative distance, or one for each row of `b`.

    Examples
    --------
    >>> half_squared_l2([1, 0], [0, 1])
    1.0
    """
    return ((a - b) ** 2).sum(axis=-1) / 2


@compile_with(_scans.prepare_cosine)
def cosine(a: Floats, b: Floats) -> Any:
    """1 minus the cosine of the angle between the vectors. A zero vector is at distance 1.

    Parameters
    ----------
    a, b
        Vectors of shape (dimension,); `b` may be (row_count, dimension).

    Returns
    -------
    A distance in [0, 2], or one for each row of `b`.

    Examples
    --------
    >>> cosine([1, 0], [[5, 0], [0, 5]])
    array([0., 1.])
    """
    norms = np.linalg.norm(a) * np.linalg.norm(b, axis=-1)
    return 1 - (a * b).sum(axis=-1) / np.where(norms > 0, norms, 1)


@compile_with(_scans.prepare_intersection)
def intersection(a: Floats, b: Floats) -> Any:
    """1 − Σ min(a, b), after normalising each histogram to sum to 1 (Swain and Ballard, 1991).

    Parameters
    ----------
    a, b
        Non-negative histograms of shape (dimension,); `b` may be (row_count, dimension).

    Returns
    -------
    A distance in [0, 1], or one for each row of `b`.

    Examples
    --------
    >>> intersection([0.5, 0.5, 0], [0.25, 0, 0.75])
    0.75
    """
    a, b = normalise_l1(a), normalise_l1(b)  # divide each histogram by its sum
    return 1 - np.minimum(a, b).sum(axis=-1)


@compile_with(_scans.prepare_chi_squared)
def chi_squared(a: Floats, b: Floats) -> Any:
    """½ Σ (a − b)² / (a + b), where a bin that is empty in both adds 0.

    Parameters
    ----------
    a, b
        Non-negative histograms of shape (dimension,); `b` may be (row_count, dimension).

    Returns
    -------
    A non-negative distance, or one for each row of `b`.

    Examples
    --------
    >>> round(chi_squared([0.5, 0.5, 0], [1, 0, 0]), 4)
    0.3333
    """
    totals = np.where(a + b > 0, a + b, 1)  # avoids 0 / 0
    return ((a - b) ** 2 / totals).sum(axis=-1) / 2


@compile_with(_scans.prepare_bhattacharyya)
def bhattacharyya(a: Floats, b: Floats) -> Any:
    """−ln Σ √(ab), after normalising each histogram to sum to 1.

    The sum is clipped to [1e-12, 1], so histograms with no bin in common are at distance 27.6.

    Parameters
    ----------
    a, b
        Non-negative histograms of shape (dimension,); `b` may be (row_count, dimension).

    Returns
    -------
    A non-negative distance, or one for each row of `b`.

    Examples
    --------
    >>> round(bhattacharyya([1, 1], [1, 0]), 4)
    0.3466
    """
    a, b = normalise_l1(a), normalise_l1(b)  # divide each histogram by its sum
    coefficient = np.sqrt(a * b).sum(axis=-1)
    return -np.log(np.clip(coefficient, 1e-12, 1))


@compile_with(_scans.prepare_modified_euclidean)
def modified_euclidean(a: Floats, b: Floats) -> Any:
    """The sum of the L2 distances of the local, the global and the semi-global edge bins.

    This is equation 2 of Saad et al., without the divisor that they print after it.

    Parameters
    ----------
    a, b
        Edge histograms of shape (80,); `b` may be (row_count, 80).

    Returns
    -------
    A non-negative distance, or one for each row of `b`.

    Examples
    --------
    >>> round(modified_euclidean(np.zeros(80), np.tile([1, 0, 0, 0, 0], 16)), 3)  # 4 + 1 + √13
    8.606
    """
    differences = extended_bins(a) - extended_bins(b)
    scales = split_scales(differences)  # local, global, semi-global
    return sum(np.sqrt((scale**2).sum(axis=-1)) for scale in scales)


@compile_with(_scans.prepare_mpeg7_edge)
def mpeg7_edge(a: Floats, b: Floats) -> Any:
    """MPEG-7's edge distance: L1 over all 150 bins, with weight 5 for the global bins.

    Parameters
    ----------
    a, b
        Edge histograms of shape (80,); `b` may be (row_count, 80).

    Returns
    -------
    A non-negative distance, or one for each row of `b`.

    Examples
    --------
    >>> mpeg7_edge(np.zeros(80), np.tile([1, 0, 0, 0, 0], 16))  # 16 + 5 + 13
    34.0
    """
    differences = extended_bins(a) - extended_bins(b)
    return (MPEG7_WEIGHTS * np.abs(differences)).sum(axis=-1)
