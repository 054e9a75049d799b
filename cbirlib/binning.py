"""The compiled per-pixel loops behind the colour histograms. Lesson 03 writes them in NumPy.

Assigning each pixel a bin and counting the bins are separate passes. In the first, no pixel
depends on another, so the CPU processes 8 or 16 pixels per instruction.
"""

from collections.abc import Sequence
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel, make_read_only
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_image, check_integer, get_option
from cbirlib.colour import SPACES

type Bins = Sequence[int]
"""The number of bins in each of the three channels."""

MAX_BINS = 2**16


def colour_bins(image: ArrayLike, *, space: str, bins: Bins) -> Integers:
    """Assign each pixel the index of its colour bin. The first channel varies slowest.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    space
        "rgb", "hsv", "hsi", "ycbcr" or "lab".
    bins
        The number of bins in each channel, in [1, 256].

    Returns
    -------
    Bin indices of shape (height, width).

    Examples
    --------
    >>> colour_bins([[[255, 0, 0], [0, 0, 0]]], space="hsv", bins=(8, 12, 3))
    array([[35,  0]], dtype=uint16)
    """
    pixels, sizes = check_image(image), _check_bins(bins)
    colour_space = get_option("colour space", space, SPACES)
    indices = np.empty(pixels.shape[:2], dtype=np.uint16)
    if colour_space is SPACES["hsv"]:
        _assign_hsv_bins(pixels.ravel(), *sizes, indices.ravel())
    elif colour_space is SPACES["ycbcr"]:
        _assign_ycbcr_bins(pixels.ravel(), *sizes, indices.ravel())
    else:
        values = colour_space.convert(pixels).reshape(-1, 3).astype(float, copy=False)
        channels = np.array([colour_space.low, colour_space.high, sizes], dtype=float)
        _assign_bins(make_read_only(values), channels, indices.ravel())
    return indices


def count_bins(indices: Integers, regions: Integers, region_count: int, bin_count: int) -> Integers:
    """Count the pixels of each region in each bin.

    Parameters
    ----------
    indices, regions
        Each pixel's bin index and region index, both of shape (height, width).
    region_count, bin_count
        Exclusive upper bounds on `regions` and `indices`, which are not checked.

    Returns
    -------
    Counts of shape (region_count, bin_count).

    Examples
    --------
    >>> count_bins(np.uint16([[0, 1, 1]]), np.uint8([[0, 0, 1]]), 2, 2).tolist()
    [[1, 1], [0, 1]]
    """
    counts = np.zeros((region_count, bin_count), dtype=np.uint32)
    _accumulate_counts(indices.ravel(), make_read_only(regions.ravel()), counts)
    return counts


def _check_bins(bins: Bins) -> tuple[int, int, int]:
    if not hasattr(bins, "__len__") or len(bins) != 3:
        raise ValueError(f"bins must give a count for each of three channels, got {bins!r}.")
    sizes = (
        check_integer("bins[0]", bins[0], high=256),
        check_integer("bins[1]", bins[1], high=256),
        check_integer("bins[2]", bins[2], high=256),
    )
    if prod(sizes) > MAX_BINS:
        raise ValueError(f"bins={bins!r} gives {prod(sizes):,} bins; the limit is {MAX_BINS:,}.")
    return sizes


@compile_kernel
def _accumulate_counts(indices: Integers, regions: Integers, counts: Integers) -> None:
    flat_counts, flat_indices = counts.ravel(), np.empty(len(indices), np.uint32)
    for pixel in range(len(indices)):
        flat_indices[pixel] = regions[pixel] * counts.shape[1] + indices[pixel]
    # Adjacent pixels often have the same bin, so each increment would wait for the previous one.
    # Interleaving five distant parts of the image breaks that dependency.
    stride = np.uint64(len(indices) // 5)
    for step in range(stride):
        for part in range(5):
            flat_counts[flat_indices[np.uint64(step) + np.uint64(part) * stride]] += 1
    for index in flat_indices[len(indices) // 5 * 5 :]:
        flat_counts[index] += 1


@compile_kernel
def _assign_bins(values: Floats, channels: Floats, indices: Integers) -> None:
    # The formula of lesson 03. The epsilon corrects a value that was rounded to below a bin edge.
    low, high, sizes = channels[0], channels[1], channels[2]
    for pixel in range(len(indices)):
        index = 0.0
        for c in range(3):
            position = (values[pixel, c] - low[c]) * sizes[c] / (high[c] - low[c]) + 1e-9
            index = index * sizes[c] + min(max(np.floor(position), 0.0), sizes[c] - 1)
        indices[pixel] = np.int32(index)


@compile_kernel
def _assign_hsv_bins(
    rgb: Integers, hues: int, saturations: int, values: int, indices: Integers
) -> None:
    # Each bin is a quotient of integers, which floats round correctly, so a colour on a bin edge
    # is always in the upper bin. The casts keep the vector lanes narrow.
    f, short, byte = np.float32, np.int16, np.uint8
    for pixel in range(len(indices)):
        r, g, b = rgb[3 * pixel], rgb[3 * pixel + 1], rgb[3 * pixel + 2]
        top = max(r, g, b)
        chroma = byte(top - min(r, g, b))
        if top == r:  # the angle is in steps of 60° / chroma
            angle = short(short(g) - short(b) + short(6 * chroma if g < b else 0))
        elif top == g:
            angle = short(short(b) - short(r) + 2 * chroma)
        else:
            angle = short(short(r) - short(g) + 4 * chroma)
        hue = short(f(angle) * f(hues) / (f(6) * f(max(chroma, byte(1)))))
        saturation = short(f(chroma) * f(saturations) / f(max(top, byte(1))))
        saturation = min(saturation, short(saturations - 1))
        value = min(short(np.uint16(top * values) // np.uint16(255)), short(values - 1))
        indices[pixel] = (hue * saturations + saturation) * values + value


@compile_kernel
def _assign_ycbcr_bins(rgb: Integers, ys: int, cbs: int, crs: int, indices: Integers) -> None:
    # Integers again, in thousandths: every grey is exactly on the middle edge of Cb and Cr.
    for pixel in range(len(indices)):
        r, g, b = float(rgb[3 * pixel]), float(rgb[3 * pixel + 1]), float(rgb[3 * pixel + 2])
        luma = 299 * r + 587 * g + 114 * b
        y = min(np.floor(luma * ys / (1000 * 255)), ys - 1.0)
        cb = min(np.floor((1000 * b - luma + 886 * 255) * cbs / (1772 * 255)), cbs - 1.0)
        cr = min(np.floor((1000 * r - luma + 701 * 255) * crs / (1402 * 255)), crs - 1.0)
        indices[pixel] = np.int32((y * cbs + cb) * crs + cr)
