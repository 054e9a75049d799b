"""Local binary patterns (LBP): a histogram of 3 × 3 texture patterns. Taught in lesson 09.

Ojala, Pietikäinen and Harwood, "A comparative study of texture measures with classification based
on featured distributions" (1996).
"""

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_integer
from cbirlib.descriptors.shared import compute_byte_histogram, convert_to_grey

NEIGHBOURS = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))
"""The (dy, dx) offsets of the neighbours for bits 0 to 7: clockwise from the top left."""

MAX_SCALES = 8


def lbp_histogram(image: ArrayLike, *, scales: int = 3) -> Floats:
    """Concatenate the histograms of the 256 codes at several scales. Its distance is chi-squared.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    scales
        The number of scales, in [1, 8]: full size, half size, quarter size and so on.

    Returns
    -------
    A histogram of shape (scales * 256,). Each scale sums to ``1 / scales``.

    Examples
    --------
    >>> lbp_histogram(np.zeros((8, 8, 3)), scales=2).reshape(2, 256)[:, 255]
    array([0.5, 0.5])
    """
    scales = check_integer("scales", scales, high=MAX_SCALES)
    grey = convert_to_grey(image)
    maps = [_compute_codes(grey.reduce(2**scale)) for scale in range(scales)]
    histograms = [compute_byte_histogram(codes) for codes in maps]
    return np.concatenate(histograms) / scales


def lbp_codes(image: ArrayLike, *, scale: int = 0) -> Integers:
    """Compute each pixel's code: one bit for each of its `NEIGHBOURS` that is at least as bright.

    Brightness is rounded BT.601 luma. The border is padded by repeating its pixels.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    scale
        The image is first averaged over squares of side ``2 ** scale``.

    Returns
    -------
    Codes in [0, 255], with the shape of the downsampled image.

    Examples
    --------
    >>> int(lbp_codes([[9, 9, 0], [0, 5, 0], [0, 0, 0]])[1, 1])  # 1 + 2
    3
    """
    return _compute_codes(
        convert_to_grey(image).reduce(2 ** check_integer("scale", scale, 0, MAX_SCALES - 1))
    )


def _compute_codes(grey: PIL.Image.Image) -> Integers:
    centre = np.asarray(grey)
    padded = np.pad(centre, 1, mode="edge")
    codes = np.zeros_like(centre)
    for bit, (dy, dx) in enumerate(NEIGHBOURS):
        neighbour = padded[1 + dy :, 1 + dx :][: grey.height, : grey.width]
        codes |= (neighbour >= centre) * np.uint8(2**bit)
    return codes
