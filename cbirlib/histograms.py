"""Colour histograms of a whole image and of its regions. Taught in lesson 03.

Bins have equal widths over each channel's nominal range. A value on an edge is in the upper bin,
the maximum is in the last bin, and the first channel varies slowest.
"""

from math import prod

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Integers
from cbirlib.binning import Bins, colour_bins, count_bins
from cbirlib.regions import BORDER, get_region_count, region_map, resolve_region_weights

HSV_BINS = (8, 12, 3)
YCBCR_BINS = (8, 4, 4)


def colour_histogram(image: ArrayLike, *, space: str = "hsv", bins: Bins = HSV_BINS) -> Floats:
    """Compute the normalised colour histogram: the fraction of the pixels in each bin.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    space
        "rgb", "hsv", "hsi", "ycbcr" or "lab".
    bins
        The number of bins in each of the three channels.

    Returns
    -------
    A histogram of shape (prod(bins),) that sums to 1.

    Examples
    --------
    >>> black_and_white = [[[0, 0, 0], [255, 255, 255]]]
    >>> colour_histogram(black_and_white, space="rgb", bins=(2, 2, 2))
    array([0.5, 0. , 0. , 0. , 0. , 0. , 0. , 0.5])
    """
    indices = colour_bins(image, space=space, bins=bins)
    one_region = np.zeros(indices.shape, dtype=np.uint8)
    return _normalise_rows(count_bins(indices, one_region, 1, prod(bins)))[0]


def hsv_histogram(image: ArrayLike, *, bins: Bins = HSV_BINS) -> Floats:
    """Compute the global HSV histogram: method 1 of Bhandi and Sumithra Devi.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    bins
        The number of hue, saturation and value bins.

    Returns
    -------
    A histogram of shape (prod(bins),), by default 8 × 12 × 3 = 288, that sums to 1.

    Examples
    --------
    >>> int(hsv_histogram([[[255, 0, 0]]]).argmax())  # hue bin 0, saturation 11, value 2
    35
    """
    return colour_histogram(image, space="hsv", bins=bins)


def ycbcr_histogram(image: ArrayLike, *, bins: Bins = YCBCR_BINS) -> Floats:
    """Compute the global YCbCr histogram of Saad et al.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    bins
        The number of Y, Cb and Cr bins.

    Returns
    -------
    A histogram of shape (prod(bins),), by default 8 × 4 × 4 = 128, that sums to 1.

    Examples
    --------
    >>> int(ycbcr_histogram([[[0, 0, 0]]]).argmax())  # Y bin 0; greys have Cb and Cr bin 2
    10
    """
    return colour_histogram(image, space="ycbcr", bins=bins)


def region_histograms(
    image: ArrayLike,
    *,
    bins: Bins = HSV_BINS,
    partition: str = "pinwheel",
    border: float = BORDER,
) -> Floats:
    """Compute one normalised HSV histogram for each region.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    bins
        The number of hue, saturation and value bins.
    partition, border
        "pinwheel", "ellipse" or "grid", and its border; see `cbirlib.regions.region_map`.

    Returns
    -------
    Histograms of shape (region_count, prod(bins)). Each row sums to 1.

    Examples
    --------
    >>> region_histograms(np.zeros((16, 16, 3))).sum(axis=1)
    array([1., 1., 1., 1., 1.])
    """
    indices = colour_bins(image, space="hsv", bins=bins)
    regions = region_map(indices.shape, partition=partition, border=border)
    region_count = get_region_count(partition)
    return _normalise_rows(count_bins(indices, regions, region_count, prod(bins)))


def area_histogram(
    image: ArrayLike,
    *,
    bins: Bins = HSV_BINS,
    partition: str = "pinwheel",
    border: float = BORDER,
    weights: ArrayLike | None = None,
) -> Floats:
    """Concatenate the regions' weighted HSV histograms: equation 3 of Bhandi and Sumithra Devi.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    bins
        The number of hue, saturation and value bins.
    partition, border
        "pinwheel", "ellipse" or "grid", and its border; see `cbirlib.regions.region_map`.
    weights
        A factor for each region. With the default, the area coefficients, the result sums to 1.

    Returns
    -------
    A vector of shape (region_count * prod(bins),), by default 5 × 288 = 1440.

    Examples
    --------
    >>> area_histogram(np.zeros((16, 16, 3))).reshape(5, 288).sum(axis=1) * 64
    array([ 7.,  7.,  7.,  7., 36.])
    """
    histograms = region_histograms(image, bins=bins, partition=partition, border=border)
    weights = resolve_region_weights(weights, partition=partition, border=border)
    return (histograms * weights[:, None]).ravel()


def _normalise_rows(counts: Integers) -> Floats:
    histograms = counts.astype(float)
    totals = histograms.sum(axis=1, keepdims=True)
    if not totals.all():  # in a tiny image, an empty region gets the global histogram
        return _normalise_rows(np.where(totals == 0, counts.sum(axis=0), counts))
    return histograms / totals
