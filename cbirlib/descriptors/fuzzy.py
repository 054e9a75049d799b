"""The 24 fuzzy colours of CEDD and FCTH, after Chatzichristofis and Boutalis (2008).

A histogram assigns a colour to one bin. Here it has a degree of membership of each named colour, so
a small change of colour makes only a small change to the descriptor.
"""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_image
from cbirlib.descriptors.shared import nearest_levels

HUES = ("red", "orange", "yellow", "green", "cyan", "blue", "magenta")
COLOUR_NAMES = (
    "white",
    "grey",
    "black",
    *(tone + hue for hue in HUES for tone in ("light ", "", "dark ")),
)

# Membership of a set rises from 0 to 1 between its first two corners, and falls between the last.
HUE_SETS = (
    (0, 0, 5, 10),
    (5, 10, 35, 50),
    (35, 50, 70, 85),
    (70, 85, 150, 165),
    (150, 165, 195, 205),
    (195, 205, 265, 280),
    (265, 280, 315, 330),
    (315, 330, 360, 360),  # red again
)
SATURATION_SETS = ((0, 0, 10, 75), (10, 75, 255, 256))
VALUE_SETS = ((0, 0, 10, 75), (10, 75, 180, 220), (180, 220, 255, 256))

# Every set's membership at each integer input, precomputed.
_HUE, _SATURATION, _VALUE = (
    np.array([np.interp(np.arange(360), corners, (0, 1, 1, 0)) for corners in sets])
    for sets in (HUE_SETS, SATURATION_SETS, VALUE_SETS)
)


def compute_colour_memberships(image: ArrayLike) -> Floats:
    """Compute each pixel's membership of each of the `COLOUR_NAMES`.

    Parameters
    ----------
    image
        An image of shape (height, width, 3). The descriptors pass one pixel for each block.

    Returns
    -------
    Memberships of shape (24, height, width).

    Examples
    --------
    >>> weights = compute_colour_memberships([[[255, 180, 0]]]).ravel()
    >>> {COLOUR_NAMES[n]: round(float(weights[n]), 2) for n in weights.nonzero()[0]}
    {'orange': 0.53, 'yellow': 0.47}
    """
    pixels = check_image(image)
    memberships = np.empty((24, *pixels.shape[:2]))
    _apply_rules(pixels.reshape(-1, 3), memberships.reshape(24, -1))
    return memberships


def compute_joint_histogram(textures: Floats, colours: Floats, levels: Floats | None) -> Floats:
    """Compute the joint histogram of textures and colours over all blocks.

    Parameters
    ----------
    textures, colours
        Memberships of shapes (texture_count, rows, columns) and (colour_count, rows, columns).
    levels
        Quantisation levels of shape (texture_count, 8), or None for a normalised histogram.

    Returns
    -------
    A vector of shape (texture_count * colour_count,).
    """
    totals = textures.reshape(len(textures), -1) @ colours.reshape(len(colours), -1).T
    histogram = totals / totals.sum()
    return (
        (histogram if levels is None else nearest_levels(histogram, levels)).astype(float).ravel()
    )


@compile_kernel
def _apply_rules(pixels: Integers, memberships: Floats) -> None:
    base_colours = np.empty(10)  # white, grey, black and the seven hues
    for pixel in range(len(pixels)):
        r, g, b = float(pixels[pixel, 0]), float(pixels[pixel, 1]), float(pixels[pixel, 2])
        hue, saturation, value = _convert_to_integer_hsv(r, g, b)
        base_colours[:] = 0
        # There is a rule for each choice of three sets, and fuzzy logic's "and" is the minimum.
        for hue_set in range(8):
            if _HUE[hue_set, hue] == 0:  # true of all but one or two, which saves most of the work
                continue
            for is_saturated in range(2):
                for value_set in range(3):
                    name = 3 + hue_set % 7 if is_saturated and value_set else 2 - value_set
                    shade = min(_SATURATION[is_saturated, saturation], _VALUE[value_set, value])
                    base_colours[name] += min(_HUE[hue_set, hue], shade)

        saturated, bright = (
            min(max(saturation - 68, 0), 120) / 120,
            min(max(value - 68, 0), 120) / 120,
        )
        light, pure = min(1 - saturated, bright), min(saturated, bright)
        dark = min(1 - saturated, 1 - bright) + min(saturated, 1 - bright)
        for name in range(3):
            memberships[name, pixel] = base_colours[name]
        for name in range(3, 10):
            for tone, degree in enumerate((light, pure, dark)):
                memberships[3 * (name - 2) + tone, pixel] = base_colours[name] * degree


@compile_kernel
def _convert_to_integer_hsv(r: float, g: float, b: float) -> tuple[int, int, int]:
    """Return integer hue in degrees, saturation and value, as the authors' software does."""
    top, low = max(r, g, b), min(r, g, b)
    if top == low:
        return 0, 0, int(top)
    # 359, 119 and 239 are each 1 less than the standard angle.
    if top == r:
        hue = 359 * (g < b) + 60 * (g - b) / (top - low)
    elif top == g:
        hue = 119 + 60 * (b - r) / (top - low)
    else:
        hue = 239 + 60 * (r - g) / (top - low)
    return int(hue), int(255 - 255 * (low / top)), int(top)
