"""Resampling to a fixed working size, so that a descriptor does not depend on resolution.

The results equal those of ``PIL.Image.resize`` in Pillow 13, bit for bit. Pillow filters one pixel
at a time; transposing the image lets both passes filter whole rows, which vectorises.
"""

from functools import lru_cache
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Integers
from cbirlib._utils.validation import check_image

MAX_ASPECT_RATIO = 8
_PRECISION_BITS = 22  # of Pillow's fixed-point weights
_BLACK, _WHITE = np.int32(0), np.int32(255)  # Lanczos's negative weights can overshoot them


def resize_to_area(image: ArrayLike, side: int) -> NDArray[np.uint32]:
    """Resize to about ``side ** 2`` pixels with a Hamming filter, keeping the aspect ratio.

    Parameters
    ----------
    image
        An image of shape (height, width, 3). Its aspect ratio is clipped to `MAX_ASPECT_RATIO`.
    side
        The side of the square whose area the result has.

    Returns
    -------
    Packed pixels, ``red | green << 8 | blue << 16``, of shape (new_height, new_width).

    Examples
    --------
    >>> resize_to_area(np.zeros((100, 400, 3)), 64).shape
    (32, 128)
    """
    pixels = check_image(image)
    height, width = pixels.shape[:2]
    stretch = sqrt(min(max(width / height, 1 / MAX_ASPECT_RATIO), MAX_ASPECT_RATIO))
    packed = np.empty((height, width), np.uint32)
    _pack_rgb(pixels.ravel(), packed.ravel())
    return _resample(packed, round(side / stretch), round(side * stretch), "hamming")


def resize_luma(image: ArrayLike, side: int, filter_name: str = "bilinear") -> NDArray[np.uint8]:
    """Convert to 8-bit BT.601 luma, and resize to a square.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    side
        The side of the result.
    filter_name
        "bilinear", "hamming" or "lanczos".

    Returns
    -------
    Luma of shape (side, side).

    Examples
    --------
    >>> resize_luma([[[255, 0, 0]]], 2).tolist()
    [[76, 76], [76, 76]]
    """
    pixels = check_image(image)
    luma = np.empty(pixels.shape[:2], np.uint8)
    _convert_to_luma(pixels.ravel(), luma.ravel())
    return _resample(luma, side, side, filter_name)


def _resample[T: np.generic](
    image: NDArray[T], height: int, width: int, filter_name: str
) -> NDArray[T]:
    row_taps = _compute_taps(image.shape[0], height, filter_name)
    column_taps = _compute_taps(image.shape[1], width, filter_name)
    # Each pass rounds to bytes, so their order changes the result. This is Pillow 13's rule.
    is_vertical_first = image.shape[0] - height > max(0, 2 * (image.shape[1] - width))
    return _filter_both_axes(image, row_taps, column_taps, is_vertical_first)


@lru_cache(maxsize=2048)
def _compute_taps(input_size: int, output_size: int, filter_name: str) -> Integers:
    """Return input indices and fixed-point weights, of shape (output_size, 2, tap_count)."""
    scale = input_size / output_size
    radius = 3 if filter_name == "lanczos" else 1
    support = radius * max(scale, 1)
    centres = (np.arange(output_size)[:, None] + 0.5) * scale
    starts = (centres - support + 0.5).astype(int).clip(0)
    stops = (centres + support + 0.5).astype(int).clip(max=input_size)
    indices = starts + np.arange(-(-(stops - starts).max() // 4) * 4)  # the kernel takes 4 at once
    x = np.abs((indices - centres + 0.5) * (1 / max(scale, 1)))
    if filter_name == "bilinear":
        weights = 1 - x
    elif filter_name == "lanczos":
        weights = np.sinc(x) * np.sinc(x / radius)
    else:
        weights = np.sinc(x) * (np.float32(0.54) + np.float32(0.46) * np.cos(np.pi * x))
    weights = weights * ((x < radius) & (indices < stops))
    weights = weights / weights.cumsum(axis=1)[:, -1:] * 2**_PRECISION_BITS
    weights += np.copysign(0.5, weights)
    return np.stack([indices.clip(max=input_size - 1), weights], axis=1).astype(np.int32)


@compile_kernel
def _pack_rgb(rgb: Integers, packed: Integers) -> None:
    for i in range(len(packed)):
        packed[i] = rgb[3 * i] | np.uint32(rgb[3 * i + 1]) << 8 | np.uint32(rgb[3 * i + 2]) << 16


@compile_kernel
def _convert_to_luma(rgb: Integers, luma: Integers) -> None:
    # Four pixels fill three 32-bit words. Words vectorise twice as well as interleaved bytes.
    packed_count = len(luma) // 4 * 4
    words, packed = rgb[: 3 * packed_count].view(np.uint32), luma[:packed_count].view(np.uint32)
    for i in range(len(packed)):
        a, b, c = words[3 * i], words[3 * i + 1], words[3 * i + 2]
        packed[i] = (
            _compute_luma(a, a >> 8, a >> 16)
            | _compute_luma(a >> 24, b, b >> 8) << 8
            | _compute_luma(b >> 16, b >> 24, c) << 16
            | _compute_luma(c >> 8, c >> 16, c >> 24) << 24
        )
    for i in range(packed_count, len(luma)):
        luma[i] = _compute_luma(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2])


@compile_kernel
def _compute_luma(red: int, green: int, blue: int) -> Any:
    """Return Pillow's conversion to mode "L" of the arguments' low bytes."""
    weighted = 19595 * (red & 255) + 38470 * (green & 255) + 7471 * (blue & 255)
    return np.uint32(weighted + 2**15) >> 16


@compile_kernel
def _filter_both_axes(
    image: NDArray[Any], row_taps: Integers, column_taps: Integers, is_vertical_first: bool
) -> NDArray[Any]:
    if is_vertical_first:
        image = _resample_rows(image, row_taps)
    image = _transpose(_resample_rows(_transpose(image), column_taps))
    return image if is_vertical_first else _resample_rows(image, row_taps)


@compile_kernel
def _resample_rows(array: NDArray[Any], taps: Integers) -> NDArray[Any]:
    output, rows = np.empty((len(taps), array.shape[1]), array.dtype), array.view(np.uint8)
    _filter_rows(rows, taps, np.empty(rows.shape[1], np.int32), output.view(np.uint8))
    return output


@compile_kernel
def _transpose(array: NDArray[Any]) -> NDArray[Any]:
    height, width = array.shape
    if array.itemsize > 1 or height % 8:
        return _copy_transposed(array)
    # Packing 8 rows of bytes into one row of words vectorises, and leaves an eighth as many moves.
    words = np.empty((height // 8, width), np.uint64)
    for band in range(len(words)):
        for x in range(width):
            word = np.uint64(0)
            for offset in range(8):
                word |= np.uint64(array[np.uint64(8 * band + offset), x]) << np.uint64(8 * offset)
            words[band, x] = word
    return _copy_transposed(words).view(array.dtype)


@compile_kernel
def _copy_transposed(array: NDArray[Any]) -> NDArray[Any]:
    height, width = array.shape
    output = np.empty((width, height), array.dtype)
    for top in range(0, height - 7, 8):  # 8 rows per pass make the writes contiguous
        for x in range(width):
            for offset in range(8):
                y = np.uint64(top + offset)
                output[x, y] = array[y, x]
    for row in range(height // 8 * 8, height):
        for x in range(width):
            output[x, row] = array[row, x]
    return output


@compile_kernel
def _filter_rows(rows: Integers, taps: Integers, sums: Integers, output: Integers) -> None:
    last, half = taps.shape[2] - 4, 1 << (_PRECISION_BITS - 1)
    for y in range(len(taps)):
        filtered = output[y]
        for tap in range(0, last + 1, 4):
            a, b = rows[taps[y, 0, tap]], rows[taps[y, 0, tap + 1]]
            c, d = rows[taps[y, 0, tap + 2]], rows[taps[y, 0, tap + 3]]
            wa, wb = taps[y, 1, tap], taps[y, 1, tap + 1]
            wc, wd = taps[y, 1, tap + 2], taps[y, 1, tap + 3]
            if tap < last:
                for x in range(len(sums)):
                    start = sums[x] if tap else half
                    sums[x] = start + wa * a[x] + wb * b[x] + wc * c[x] + wd * d[x]
            else:
                for x in range(len(sums)):
                    start = sums[x] if tap else half
                    total = np.int32(start + wa * a[x] + wb * b[x] + wc * c[x] + wd * d[x])
                    filtered[x] = min(max(np.int32(total >> _PRECISION_BITS), _BLACK), _WHITE)
