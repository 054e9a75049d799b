"""Conversions from RGB to other colour spaces. Taught in lesson 01."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats
from cbirlib._utils.validation import check_image, get_option

LUMA_WEIGHTS = np.array([299, 587, 114])
"""BT.601's weights of red, green and blue in luma, in thousandths so that sums are exact."""

_LEVELS = np.arange(256) / 255
LINEAR_LIGHT = np.where(
    _LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92
).astype(np.float32)
"""The linear intensity of each of the 256 sRGB levels."""

_RGB_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
_D65_WHITE = np.array([0.95047, 1.0, 1.08883])
LINEAR_RGB_TO_XYZ = (_RGB_TO_XYZ / _D65_WHITE[:, None]).astype(np.float32)
"""The matrix from linear RGB to CIE XYZ, normalised by the D65 white point."""


def luma(image: ArrayLike) -> Floats:
    """Compute each pixel's BT.601 luma (brightness), unrounded.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Values in [0, 255], of shape (height, width).

    Examples
    --------
    >>> luma([[[255, 0, 0], [255, 255, 255]]])
    array([[ 76.245, 255.   ]])
    """
    return check_image(image) @ LUMA_WEIGHTS / 1000


def rgb_to_hsv(image: ArrayLike) -> Floats:
    """Convert to hue, saturation and value. Greys have hue 0.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Shape (height, width, 3): hue in degrees in [0, 360), saturation and value in [0, 1].

    Examples
    --------
    >>> rgb_to_hsv([[[128, 128, 128], [128, 128, 129], [128, 129, 128]]])[..., 0].round()
    array([[  0., 240., 120.]])
    """
    from skimage.color import rgb2hsv  # slow to import, and a search never needs it

    return rgb2hsv(check_image(image)) * (360, 1, 1)


def rgb_to_hsi(image: ArrayLike) -> Floats:
    """Convert to hue, saturation and intensity.

    Intensity is the mean of R, G and B, and hue is the exact angle around the grey axis (Gonzalez
    and Woods, *Digital Image Processing*).

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Shape (height, width, 3): hue in degrees in [0, 360), saturation and intensity in [0, 1].

    Examples
    --------
    >>> rgb_to_hsi([[[0, 153, 0]]]).round(3)
    array([[[120. ,   1. ,   0.2]]])
    """
    red, green, blue = np.moveaxis(check_image(image), -1, 0).astype(float, order="C")
    total = red + green + blue
    hue = np.degrees(np.arctan2(np.sqrt(3) * (green - blue), 2 * red - green - blue))
    minimum = np.minimum(np.minimum(red, green), blue)
    saturation = (total - 3 * minimum) / np.maximum(total, 1)
    return np.stack([hue + 360 * (hue < 0), saturation, total / 765], axis=-1)


def rgb_to_ycbcr(image: ArrayLike) -> Floats:
    """Convert to BT.601 luma, blue difference and red difference.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Shape (height, width, 3): Y in [16, 235], Cb and Cr in [16, 240].

    Examples
    --------
    >>> rgb_to_ycbcr([[[255, 255, 255]]]).round()
    array([[[235., 128., 128.]]])
    """
    from skimage.color import rgb2ycbcr

    return rgb2ycbcr(check_image(image))


def rgb_to_lab(image: ArrayLike) -> Floats:
    """Convert to CIE Lab, with the D65 (daylight) white point.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Shape (height, width, 3): lightness in [0, 100], a (green to red) and b (blue to yellow).

    Examples
    --------
    >>> rgb_to_lab([[[255, 0, 0]]]).round()
    array([[[53., 80., 67.]]], dtype=float32)
    """
    pixels = check_image(image)
    # A channel has only 256 values, so a lookup table inverts the sRGB curve.
    linear = LINEAR_LIGHT.take(pixels.reshape(-1, 3))
    xyz = LINEAR_RGB_TO_XYZ @ linear.T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1).reshape(pixels.shape)


class Space(NamedTuple):
    """A colour space: its conversion from RGB, and each channel's name and nominal range."""

    convert: Callable[[ArrayLike], Floats]
    channels: tuple[str, str, str]
    low: tuple[float, float, float]
    high: tuple[float, float, float]


SPACES = {
    "rgb": Space(
        lambda image: check_image(image) / 1.0, ("red", "green", "blue"), (0, 0, 0), (255, 255, 255)
    ),
    "hsv": Space(rgb_to_hsv, ("hue", "saturation", "value"), (0, 0, 0), (360, 1, 1)),
    "hsi": Space(rgb_to_hsi, ("hue", "saturation", "intensity"), (0, 0, 0), (360, 1, 1)),
    "ycbcr": Space(rgb_to_ycbcr, ("Y", "Cb", "Cr"), (16, 16, 16), (235, 240, 240)),
    "lab": Space(rgb_to_lab, ("L", "a", "b"), (0, -128, -128), (100, 128, 128)),
}


def convert(image: ArrayLike, space: str) -> Floats:
    """Convert an image to the colour space named `space`.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    space
        "rgb", "hsv", "hsi", "ycbcr" or "lab".

    Returns
    -------
    Pixels of shape (height, width, 3).

    Examples
    --------
    >>> convert([[[255, 0, 0]]], "hsv")
    array([[[0., 1., 1.]]])
    """
    return get_option("colour space", space, SPACES).convert(image)
