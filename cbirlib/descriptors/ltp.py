"""Local ternary patterns (LTP): LBP that ignores small differences. Taught in lesson 12.

In a flat area such as a clear sky, LBP describes mostly noise. In LTP, a neighbour must be
brighter or darker by more than a threshold. After Tan and Triggs, "Enhanced local texture feature
sets for face recognition under difficult lighting conditions" (2010).
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_range
from cbirlib.descriptors.resizing import resize_to_area

SIDE = 160
THRESHOLD = 8

_CODES = np.arange(256, dtype=np.uint8)
_IS_UNIFORM = np.bitwise_count(_CODES ^ (_CODES >> 1 | _CODES << 7)) <= 2
_CODE_TO_BIN = np.eye(59)[np.where(_IS_UNIFORM, _IS_UNIFORM.cumsum() - 1, 58)]
"""Each of the 58 uniform codes, whose set bits form one arc, has a bin; the rest share bin 58."""


def ltp_histogram(image: ArrayLike, *, threshold: float = THRESHOLD) -> Floats:
    """Histograms of the patterns of brighter and of darker neighbours, at three scales.

    Parameters
    ----------
    image
        An image of shape (height, width, 3), which is resized to about `SIDE` × `SIDE` pixels.
    threshold
        The luma difference, in [0, 255], that a neighbour must exceed.

    Returns
    -------
    A histogram of shape (354,) that sums to 1: 3 scales × (brighter, darker) × 59 bins.

    Examples
    --------
    >>> ltp_histogram(np.zeros((8, 8, 3))).reshape(6, 59)[:, 0] * 6  # no neighbour differs
    array([1., 1., 1., 1., 1., 1.])
    """
    threshold = check_range("threshold", threshold, 0, 255)
    pixels = resize_to_area(image, SIDE)
    luma, codes = np.empty(pixels.shape, np.float32), np.empty(pixels.size, np.uint32)
    _convert_to_luma(pixels.ravel(), luma.ravel())
    counts = np.zeros((3, 2, 256), np.uint32)
    for scale, grey in enumerate((luma, _downsample(luma, 2), _downsample(luma, 4))):
        _count_codes(grey.ravel(), grey.shape[1], threshold, codes, counts[scale])
    histograms = counts.reshape(6, 256) @ _CODE_TO_BIN
    return (histograms / (6 * histograms.sum(axis=1, keepdims=True))).ravel()


def _downsample(grey: Floats, factor: int) -> Floats:
    means = np.empty((-(-grey.shape[0] // factor), -(-grey.shape[1] // factor)), np.float32)
    _write_block_means(grey, factor, means)
    return means


@compile_kernel
def _convert_to_luma(packed: Integers, luma: Floats) -> None:
    for i in range(len(luma)):
        weighted = 299 * (packed[i] & 255) + 587 * (packed[i] >> 8 & 255) + 114 * (packed[i] >> 16)
        luma[i] = np.float32(np.int32(weighted)) / np.float32(1000)


@compile_kernel
def _write_block_means(grey: Floats, factor: int, means: Floats) -> None:
    """Write the mean of each block of side 2 or 4, rounded as ``PIL.Image.reduce`` rounds it.

    A difference can equal the threshold exactly, so the order of the additions decides codes:
    a full block adds its 2 × 2 groups in float32, and all other sums are in float64.
    """

    def add_group(y: int, x: int) -> Any:
        return np.float64(grey[y, x] + grey[y, x + 1] + grey[y + 1, x] + grey[y + 1, x + 1])

    height, width = grey.shape
    for row in range(means.shape[0]):
        top = row * factor
        full_count = width // factor if top + factor <= height else 0
        for column in range(full_count):
            if factor == 2:
                means[row, column] = add_group(top, 2 * column) / 4
            else:
                upper = add_group(top, 4 * column) + add_group(top, 4 * column + 2)
                lower = add_group(top + 2, 4 * column) + add_group(top + 2, 4 * column + 2)
                means[row, column] = (upper + lower) / 16
        for column in range(full_count, means.shape[1]):
            total, count = 0.0, 0
            for y in range(top, min(top + factor, height)):
                for x in range(column * factor, min((column + 1) * factor, width)):
                    total, count = total + grey[y, x], count + 1
            means[row, column] = total * (1 / count)


@compile_kernel
def _count_codes(
    grey: Floats, width: int, threshold: float, codes: Integers, counts: Integers
) -> None:
    """Count the codes of a flattened image's inner pixels, for brighter and darker neighbours."""
    top, middle, bottom = grey, grey[width:], grey[2 * width :]
    for i in range(len(bottom) - 2):
        high, low = middle[i + 1] + np.float32(threshold), middle[i + 1] - np.float32(threshold)
        ring = (  # in the order of `lbp.NEIGHBOURS`
            *(top[i], top[i + 1], top[i + 2], middle[i + 2]),
            *(bottom[i + 2], bottom[i + 1], bottom[i], middle[i]),
        )
        code = np.uint32(0)  # darker neighbours are in the second byte
        for bit, value in enumerate(ring):
            code |= np.uint32(1 << bit if value > high else 0)
            code |= np.uint32(256 << bit if value < low else 0)
        codes[i] = code
    for start in range(0, len(bottom), width):
        row = codes[start:]
        for x in range(width - 2):
            counts[0, np.uint8(row[x])] += 1
            counts[1, np.uint8(row[x] >> 8)] += 1
