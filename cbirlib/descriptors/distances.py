"""The distances of the standard descriptors. They are called as `cbirlib.distances` are."""

from functools import cache, partial
from typing import Any

import numpy as np

from cbirlib._utils.normalisation import check_non_negative, normalise_l1
from cbirlib._utils.typing import Floats
from cbirlib._utils.validation import check_integer
from cbirlib.descriptors.cld import CHROMA, LUMA
from cbirlib.distances import Distance, l1, l2
from cbirlib.distances._base import compile_with
from cbirlib.distances._kernels import RELATIVE, SQUARED, Scan, prepare_sum

LAYOUT_WEIGHTS = ((2, 2, 2), (2, 1, 1), (4, 2, 2))
"""MPEG-7's weights for the first three coefficients of Y, Cb and Cr. Later ones have weight 1."""

TAMURA_UNITS = np.array([5, 15, *[0.04] * 16])
"""Over photos, about one standard deviation of coarseness and contrast, and two of each bin."""


def _prepare_tanimoto(features: Floats) -> Scan:
    table = normalise_l1(features)
    sum_squared_differences, squared_norms = prepare_sum(SQUARED, table), (table**2).sum(axis=1)

    def scan(queries: Floats) -> Floats:
        # The formula in terms of Σ (a − b)², which is exactly 0 for identical rows.
        rows = normalise_l1(queries)
        squared = sum_squared_differences(rows)
        total = (rows**2).sum(axis=1, keepdims=True) + squared_norms + squared
        return np.minimum(200 * squared / np.where(total > 0, total, 1), 100)

    return scan


def _prepare_relative_l1(features: Floats) -> Scan:
    scan = prepare_sum(RELATIVE, check_non_negative(features))
    return lambda queries: scan(check_non_negative(queries))


def _prepare_tamura(features: Floats) -> Scan:
    _check_dimension(features, len(TAMURA_UNITS), "tamura_features")
    units = TAMURA_UNITS.astype(features.dtype)
    scan = l1.prepare(features / units)
    return lambda queries: scan(queries / units)


def _prepare_layout(sizes: tuple[int, int, int], features: Floats) -> Scan:
    def split_weighted(codes: Floats) -> list[Floats]:
        channels = np.split(codes.copy(order="K"), np.cumsum(sizes[:2]), axis=1)
        for channel, weights in zip(channels, LAYOUT_WEIGHTS, strict=True):
            channel[:, :3] *= np.sqrt(weights[: channel.shape[1]])
        return channels

    _check_dimension(features, sum(sizes), f"colour_layout(luma={sizes[0]}, chroma={sizes[1]})")
    scans = [l2.prepare(channel) for channel in split_weighted(features)]
    return lambda queries: np.add.reduce(
        [scan(channel) for scan, channel in zip(scans, split_weighted(queries), strict=True)]
    )


def _check_dimension(features: Floats, dimension: int, descriptor_name: str) -> None:
    if features.shape[1] != dimension:
        raise ValueError(
            f"This distance requires the {dimension} values of {descriptor_name}, "
            f"got {features.shape[1]}."
        )


@compile_with(_prepare_tanimoto)
def tanimoto(a: Floats, b: Floats) -> Any:
    """For CEDD, FCTH and JCD: 100 (1 − a·b / (a·a + b·b − a·b)), on normalised histograms.

    Parameters
    ----------
    a, b
        Non-negative histograms of shape (dimension,); `b` may be (row_count, dimension).

    Returns
    -------
    A distance in [0, 100], or one for each row of `b`.

    Examples
    --------
    >>> tanimoto([1, 1, 0], [[2, 2, 0], [1, 0, 0], [0, 0, 7]])
    array([  0.,  50., 100.])
    """
    a, b = normalise_l1(a), normalise_l1(b)  # divide each histogram by its sum
    product = (a * b).sum(axis=-1)
    union = (a * a).sum() + (b * b).sum(axis=-1) - product
    return 100 * (union - product) / np.where(union > 0, union, 1)


@compile_with(_prepare_relative_l1)
def relative_l1(a: Floats, b: Floats) -> Any:
    """For correlograms: Σ abs(a − b) / (1 + a + b), which weights small values more heavily.

    Parameters
    ----------
    a, b
        Non-negative vectors of shape (dimension,); `b` may be (row_count, dimension).

    Returns
    -------
    A non-negative distance, or one for each row of `b`.

    Examples
    --------
    >>> relative_l1([0, 0.5], [1, 0.5])
    0.5
    """
    return (np.abs(a - b) / (1 + a + b)).sum(axis=-1)


@compile_with(_prepare_tamura)
def tamura_distance(a: Floats, b: Floats) -> Any:
    """For Tamura's features: L1, after dividing each feature by its entry in `TAMURA_UNITS`.

    Parameters
    ----------
    a, b
        Results of `tamura_features`, of shape (18,); `b` may be (row_count, 18).

    Returns
    -------
    A non-negative distance, or one for each row of `b`.

    Examples
    --------
    >>> tamura_distance([10, 30, *[0] * 16], [20, 45, *[0] * 16])
    3.0
    """
    return (np.abs(a - b) / TAMURA_UNITS).sum(axis=-1)


def layout_distance_for(*, luma: int = LUMA, chroma: int = CHROMA) -> Distance:
    """Return the distance between results of ``colour_layout(luma=luma, chroma=chroma)``.

    Parameters
    ----------
    luma, chroma
        The number of coefficients of Y, and of each of Cb and Cr, in [1, 64].

    Returns
    -------
    A distance between vectors of shape (luma + 2 * chroma,).

    Examples
    --------
    >>> layout_distance_for(luma=1, chroma=1)([30, 32, 32], [30, 32, 35])  # √(4 × 3²)
    6.0
    """
    luma, chroma = check_integer("luma", luma, high=64), check_integer("chroma", chroma, high=64)
    return _make_layout_distance(luma, chroma)


@cache
def _make_layout_distance(luma: int, chroma: int) -> Distance:
    @compile_with(partial(_prepare_layout, (luma, chroma, chroma)))
    def colour_layout_distance(a: Floats, b: Floats) -> Any:
        """For colour layouts: the sum of the weighted L2 distances of Y, of Cb and of Cr.

        Parameters
        ----------
        a, b
            Results of `colour_layout`, of shape (dimension,); `b` may be (row_count, dimension).

        Returns
        -------
        A non-negative distance, or one for each row of `b`.
        """
        channels = np.split((a - b) ** 2, [luma, luma + chroma], axis=-1)
        for squares, weights in zip(channels, LAYOUT_WEIGHTS, strict=True):
            squares[..., :3] *= weights[: squares.shape[-1]]
        return sum(np.sqrt(squares.sum(axis=-1)) for squares in channels)

    return colour_layout_distance


colour_layout_distance = layout_distance_for()
