"""Partitions of an image into regions, and each region's colour moments. Taught in lesson 02.

Regions are indexed from 0, and the centre is always the last.
"""

from functools import lru_cache
from math import pi

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel, make_read_only
from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib._utils.validation import check_image, check_range, check_weights, get_option
from cbirlib.colour import convert, rgb_to_lab

BORDER = 1 / 8

_CORNERS = ("top left", "top right", "bottom right", "bottom left")
_SIDES = ("top", "right", "bottom", "left")
REGION_NAMES = {
    "pinwheel": (*_SIDES, "centre"),
    "ellipse": (*_CORNERS, "centre"),
    "grid": (*_CORNERS, *_SIDES, "centre"),
}
_PARTITIONS = {name: name for name in REGION_NAMES}


def region_map(
    shape: tuple[int, ...], *, partition: str = "pinwheel", border: float = BORDER
) -> Integers:
    """Assign each pixel the index of its region.

    Parameters
    ----------
    shape
        The shape of the image: (height, width, ...).
    partition
        "pinwheel" is four rectangles of equal area around a centre (Bhandi and Sumithra Devi).
        "ellipse" is a central ellipse and four corners (after Stricker and Dimai). "grid" is 3 × 3
        equal cells.
    border
        The margin between the centre and each edge, as a fraction of that side, in [0.01, 0.49].
        "grid" ignores it.

    Returns
    -------
    Read-only region indices of shape (height, width).

    Examples
    --------
    >>> region_map((4, 4), border=1 / 4)
    array([[0, 0, 0, 1],
           [3, 4, 4, 1],
           [3, 4, 4, 1],
           [3, 2, 2, 2]], dtype=uint8)
    """
    return _build_region_map(shape[0], shape[1], *_check_partition(partition, border))


def area_coefficients(*, partition: str = "pinwheel", border: float = BORDER) -> Floats:
    """Compute each region's fraction of the area, which is the same for every image.

    Parameters
    ----------
    partition, border
        The partition and its border; see `region_map`.

    Returns
    -------
    Coefficients of shape (region_count,) that sum to 1.

    Examples
    --------
    >>> area_coefficients() * 64
    array([ 7.,  7.,  7.,  7., 36.])
    """
    partition, border = _check_partition(partition, border)
    if partition == "grid":
        return np.full(9, 1 / 9)
    centre = (1 - 2 * border) ** 2 * (pi / 4 if partition == "ellipse" else 1)
    return np.array([(1 - centre) / 4] * 4 + [centre])


def get_region_count(partition: str) -> int:
    """Return the number of regions of `partition`."""
    return len(get_option("partition", partition, REGION_NAMES))


def resolve_region_weights(weights: ArrayLike | None, *, partition: str, border: float) -> Floats:
    """Return `weights` after checking them, or the area coefficients if `weights` is None."""
    areas = area_coefficients(partition=partition, border=border)
    return areas if weights is None else check_weights(weights, len(areas))


def mean_colours(
    image: ArrayLike, *, space: str = "lab", partition: str = "pinwheel", border: float = BORDER
) -> Floats:
    """Compute the mean colour of each region.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    space
        "rgb", "hsv", "hsi", "ycbcr" or "lab".
    partition, border
        The partition and its border; see `region_map`.

    Returns
    -------
    Means of shape (region_count, 3).

    Examples
    --------
    >>> mean_colours(np.full((8, 8, 3), 51), space="rgb")[-1]
    array([51., 51., 51.])
    """
    if space == "ycbcr":  # it is linear in R, G and B, so converting the means is enough
        from skimage.color import rgb2ycbcr

        return rgb2ycbcr(_compute_moments(check_image(image), partition, border)[:, 0] / 255)
    return _compute_moments(convert(image, space), partition, border)[:, 0]


def colour_moments(
    image: ArrayLike,
    *,
    partition: str = "ellipse",
    border: float = BORDER,
    weights: ArrayLike | None = None,
) -> Floats:
    """Compute the mean, standard deviation and skew of L, a and b in each region.

    The skew is the cube root of the third central moment. After Stricker and Dimai, "Color indexing
    with weak spatial constraints" (1996).

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    partition, border
        The partition and its border; see `region_map`.
    weights
        A factor for each region's values; by default its area coefficient.

    Returns
    -------
    A vector of shape (region_count * 9,): regions × 3 moments × 3 channels.

    Examples
    --------
    >>> colour_moments(np.zeros((8, 8, 3))).shape
    (45,)
    """
    moments = _compute_moments(rgb_to_lab(image), partition, border)
    weights = resolve_region_weights(weights, partition=partition, border=border)
    return (moments * weights[:, None, None]).ravel()


def _check_partition(partition: str, border: float) -> tuple[str, float]:
    name = get_option("partition", partition, _PARTITIONS)
    return name, check_range("border", border, 0.01, 0.49)


@lru_cache(maxsize=8)  # a collection has few distinct image sizes
def _build_region_map(height: int, width: int, partition: str, border: float) -> Integers:
    regions = np.full((height, width), 4, dtype=np.uint8)
    if partition == "pinwheel":
        top, left = round(height * border), round(width * border)
        bottom, right = height - top, width - left
        regions[:top, :right] = 0
        regions[:bottom, right:] = 1
        regions[bottom:, left:] = 2
        regions[top:, :left] = 3
        return make_read_only(regions)
    # Pixel centres, from -0.5 to 0.5.
    y = (np.arange(height)[:, None] + 0.5) / height - 0.5
    x = (np.arange(width) + 0.5) / width - 0.5
    if partition == "ellipse":
        corners = np.where(y < 0, np.where(x < 0, 0, 1), np.where(x < 0, 3, 2))
        regions[:] = np.where(x**2 + y**2 <= (0.5 - border) ** 2, 4, corners)
    else:
        cells = np.array([[0, 4, 1], [7, 8, 5], [3, 6, 2]])
        regions[:] = cells[(3 * y + 1.5).astype(int), (3 * x + 1.5).astype(int)]
    return make_read_only(regions)


def _compute_moments(pixels: Floats | Image, partition: str, border: float) -> Floats:
    """Return the moments, of shape (region_count, 3 moments, 3 channels)."""
    regions = region_map(pixels.shape, partition=partition, border=border).ravel()
    sums = np.zeros((get_region_count(partition), 4, 3))
    _sum_powers(make_read_only(pixels.reshape(-1, 3).astype(np.float32, copy=False)), regions, sums)
    sums[sums[:, 0, 0] == 0] = sums.sum(axis=0)  # an empty region gets the global moments
    mean, square, cube = np.moveaxis(sums[:, 1:] / sums[:, :1], 1, 0)
    variance = np.maximum(square - mean**2, 0)
    skew = np.cbrt(cube - 3 * mean * variance - mean**3)
    return np.stack([mean, np.sqrt(variance), skew], axis=1)


@compile_kernel
def _sum_powers(pixels: Floats, regions: Integers, sums: Floats) -> None:
    """Accumulate the sums of 1, x, x² and x³ for each region and channel."""
    start = 0
    while start < len(pixels):  # one run of a region's pixels at a time, summed in registers
        stop = start + 1
        while stop < len(pixels) and regions[stop] == regions[start]:
            stop += 1
        for channel in range(3):
            total = square = cube = 0.0
            for pixel in pixels[start:stop, channel]:
                x = np.float64(pixel)
                total, square, cube = total + x, square + x * x, cube + x * x * x
            for exponent, value in enumerate((float(stop - start), total, square, cube)):
                sums[regions[start], exponent, channel] += value
        start = stop
