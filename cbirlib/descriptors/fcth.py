"""The fuzzy colour and texture histogram (FCTH). Taught in lesson 09.

Chatzichristofis and Boutalis, "FCTH: fuzzy color and texture histogram" (2008).
"""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Integers
from cbirlib.descriptors.fuzzy import compute_colour_memberships, compute_joint_histogram
from cbirlib.descriptors.shared import compute_cell_means, repeat_to_min_side
from cbirlib.edges import edge_strengths, sum_cells

_DIRECTIONS = ("plain", "horizontal", "vertical", "both")
TEXTURES = (*_DIRECTIONS, *(f"{name}, with diagonal detail" for name in _DIRECTIONS))

LOW_DETAIL = 20
HIGH_DETAIL = np.array([80, 90, 90])
"""The membership of high horizontal, vertical and diagonal detail rises between these."""

_LEVELS_PPM = [
    [130.1, 9317.3, 22434.4, 43120.5, 83168.6, 101430.5, 174840.7, 224480.4],
    [130.1, 9317.3, 22434.4, 43120.5, 83168.6, 151430.5, 174840.7, 224480.4],
    [239.8, 17321.7, 39113.6, 69333.5, 79122.5, 90980.3, 161795.9, 184730.0],
    [180.2, 23730.0, 41457.2, 53918.6, 69122.5, 81980.3, 91795.9, 124730.0],
]
LEVELS = np.array(_LEVELS_PPM)[[0, 1, 2, 2, 2, 2, 3, 3]] / 1e6
"""The value of each 3-bit code, one row for each texture."""


def fcth_histogram(image: ArrayLike, *, quantised: bool = True) -> Floats:
    """The joint histogram of 8 `TEXTURES` and 24 fuzzy colours. Its distance is `tanimoto`.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    quantised
        Whether to return 3-bit codes, in [0, 7], or a normalised histogram.

    Returns
    -------
    A vector of shape (192,). Element ``24 * t + c`` is for texture `t` and colour `c`.

    Examples
    --------
    >>> fcth_histogram(np.zeros((80, 80, 3)))[:3]  # plain white, grey and black
    array([0., 0., 7.])
    """
    return compute_joint_histogram(*compute_fcth_blocks(image), LEVELS if quantised else None)


def compute_fcth_blocks(image: ArrayLike) -> tuple[Floats, Floats]:
    """Compute each block's membership of the textures and of the fuzzy colours.

    As in the authors' software, a block that touches the right or bottom border is excluded.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Memberships of shapes (8, rows, columns) and (24, rows, columns).

    Examples
    --------
    >>> [maps.shape for maps in compute_fcth_blocks(np.zeros((80, 80, 3)))]
    [(8, 19, 19), (24, 19, 19)]
    """
    pixels = repeat_to_min_side(image, 5)
    sides = np.array(pixels.shape[:2])
    height, width = np.maximum(sides // 80 * 2, 4)
    rows, columns = (sides - 1) // (height, width)

    grey = np.empty(pixels.shape[:2], dtype=np.uint8)
    _convert_to_grey(pixels.ravel(), grey.ravel())
    row_edges, column_edges = np.arange(4 * rows + 1) * height, np.arange(4 * columns + 1) * width
    squares = (
        _compute_haar_details(compute_cell_means(grey, row_edges // 4, column_edges // 4)) ** 2
    )
    halves = squares[:, ::2] + squares[:, 1::2]
    details = np.sqrt((halves[..., ::2] + halves[..., 1::2]) / 4)

    high = np.clip((details - LOW_DETAIL) / (HIGH_DETAIL - LOW_DETAIL)[:, None, None], 0, 1)
    horizontal, vertical, diagonal = np.stack([1 - high, high], axis=1)
    textures = np.minimum(diagonal[:, None, None], np.minimum(vertical[:, None], horizontal))

    colours = sum_cells(pixels, rows, columns, height, width) // (height * width)
    return textures.reshape(8, rows, columns), compute_colour_memberships(colours.astype(np.uint8))


def _compute_haar_details(cells: Floats) -> Floats:
    """Return the integer horizontal, vertical and diagonal Haar details of each 2 × 2 group."""
    vertical, horizontal, _, _, twice_diagonal = edge_strengths(cells)
    # The epsilon corrects an integer that a division by 3 rounded downwards.
    return np.floor(np.array([horizontal, vertical, twice_diagonal / 2]) + 1e-9)


@compile_kernel
def _convert_to_grey(rgb: Integers, grey: Integers) -> None:
    # The order of this sum is the authors'. It decides which way some greys are rounded down.
    for pixel in range(len(grey)):
        r, g, b = float(rgb[3 * pixel]), float(rgb[3 * pixel + 1]), float(rgb[3 * pixel + 2])
        grey[pixel] = np.int32(0.114 * b + 0.587 * g + 0.299 * r)
