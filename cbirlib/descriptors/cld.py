"""The MPEG-7 colour layout descriptor (CLD): the DCT of a thumbnail. Taught in lesson 09."""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_integer
from cbirlib.descriptors.shared import compute_cell_means, repeat_to_min_side

LUMA, CHROMA = 21, 6

_STEPS = np.arange(8)
COSINES = np.cos(np.pi * _STEPS[:, None] * (_STEPS + 0.5) / 8) / 2
COSINES[0] = np.sqrt(1 / 8)
"""The orthonormal discrete cosine transform (DCT): row k is a cosine of k half-cycles."""

_ROWS, _COLUMNS = np.divmod(np.arange(64), 8)
ZIGZAG = np.lexsort((np.where((_ROWS + _COLUMNS) % 2, _ROWS, _COLUMNS), _ROWS + _COLUMNS))
"""JPEG's order of 8 × 8 DCT coefficients, from the lowest frequency to the highest."""

# The standard's quantisers are piecewise linear, steepest where values are most frequent. Each
# lists its knots' inputs, then their outputs.
LUMA_DC = (0, 64, 96, 160, 192, 256), (0, 8, 16, 48, 56, 64)
CHROMA_DC = (64, 96, 112, 144, 160, 188), (0, 8, 16, 48, 56, 63)
AC = (0, 64, 128, 256), (0, 64, 96, 128)


def colour_layout(image: ArrayLike, *, luma: int = LUMA, chroma: int = CHROMA) -> Integers:
    """Quantise the lowest-frequency DCT coefficients of an 8 × 8 YCbCr thumbnail.

    A channel's first code is its mean (the DC coefficient), in [0, 63]. The other (AC) codes are in
    [0, 31], where 16 is a coefficient of 0. Its distance is `colour_layout_distance`.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    luma, chroma
        The number of coefficients of Y, and of each of Cb and Cr. MPEG-7 allows 1, 3, 6, 10, 15,
        21, 28 or 64.

    Returns
    -------
    Codes of shape (luma + 2 * chroma,): those of Y, then Cb, then Cr.

    Examples
    --------
    >>> colour_layout(np.full((8, 8, 3), 128), luma=3, chroma=1)
    array([31, 16, 16, 32, 32])
    """
    luma, chroma = check_integer("luma", luma, high=64), check_integer("chroma", chroma, high=64)
    coefficients = layout_waves(image)
    y, cb, cr = codes = _quantise_ac(np.trunc(coefficients / [[2], [1], [1]]))  # Y's are halved
    for channel, knots in enumerate((LUMA_DC, CHROMA_DC, CHROMA_DC)):
        codes[channel, 0] = np.interp(coefficients[channel, 0] // 8, *knots)
    return np.concatenate([y[:luma], cb[:chroma], cr[:chroma]]).astype(int)


def layout_waves(image: ArrayLike) -> Integers:
    """Compute the rounded DCT of the 8 × 8 thumbnail: the amount of each cosine wave.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Coefficients of shape (3, 64), for Y, Cb and Cr, in zigzag order.

    Examples
    --------
    >>> layout_waves(np.zeros((8, 8, 3)))[:, :2].tolist()  # 8 × the mean, then no variation
    [[128, 0], [1024, 0], [1024, 0]]
    """
    coefficients = (COSINES @ compute_thumbnail(image) @ COSINES.T).reshape(3, 64)[:, ZIGZAG]
    return np.floor(coefficients + 0.499999).astype(int)


def compute_thumbnail(image: ArrayLike) -> Floats:
    """Compute the mean Y, Cb and Cr of each cell of an 8 × 8 grid, rounded down.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Means of shape (3, 8, 8).

    Examples
    --------
    >>> compute_thumbnail(np.zeros((8, 8, 3)))[:, 0, 0]
    array([ 16., 128., 128.])
    """
    pixels = repeat_to_min_side(image, 8)
    planes = np.empty((3, *pixels.shape[:2]), dtype=np.uint8)
    _convert_to_ycbcr(pixels.ravel(), *planes.reshape(3, -1))
    # Pixel i of n is in cell 8i // n, so the edges round upwards.
    rows, columns = ((np.arange(9) * side + 7) // 8 for side in pixels.shape[:2])
    return np.floor([compute_cell_means(plane, rows, columns) for plane in planes])


def _quantise_ac(coefficients: Floats) -> Floats:
    clipped = coefficients.clip(-256, 239)
    steps = np.sign(clipped) * np.floor(np.interp(np.abs(clipped), *AC))
    return (steps + 132) // 8


@compile_kernel
def _convert_to_ycbcr(rgb: Integers, ys: Integers, cbs: Integers, crs: Integers) -> None:
    # The reference software divides by 256, not 255, and rounds each pixel. The epsilon
    # corrects an exact half that was rounded downwards.
    half = 0.5 + 1e-10
    for pixel in range(len(ys)):
        r, g, b = float(rgb[3 * pixel]), float(rgb[3 * pixel + 1]), float(rgb[3 * pixel + 2])
        luma = 299 * r + 587 * g + 114 * b
        ys[pixel] = np.int32(luma * (219 / 256_000) + (16 + half))
        cbs[pixel] = np.int32((1000 * b - luma) * (224 * 564 / 256e6) + (128 + half))
        crs[pixel] = np.int32((1000 * r - luma) * (224 * 713 / 256e6) + (128 + half))
