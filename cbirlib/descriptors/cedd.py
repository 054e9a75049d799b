"""The colour and edge directivity descriptor (CEDD). Taught in lesson 09.

Chatzichristofis and Boutalis, "CEDD: color and edge directivity descriptor" (2008).
"""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats
from cbirlib.colour import LUMA_WEIGHTS
from cbirlib.descriptors.fuzzy import compute_colour_memberships, compute_joint_histogram
from cbirlib.descriptors.shared import repeat_to_min_side
from cbirlib.edges import EDGE_TYPES, edge_strengths, sum_cells

TEXTURES = ("plain", "non-directional", "horizontal", "vertical", "45°", "135°")
EDGE_THRESHOLD = 14
RELATIVE_THRESHOLDS = np.array([0.68, 0.98, 0.98, 0.98, 0.98])
"""A block has every edge type whose response exceeds this fraction of its maximum."""

_LEVELS_PPM = [
    [180.2, 23730.0, 61457.2, 113918.6, 179122.5, 260980.3, 341795.9, 554730.0],
    [209.3, 22490.6, 60250.9, 120705.8, 181128.1, 234132.1, 325660.6, 520702.2],
    [405.5, 4878.0, 10882.2, 18167.2, 27043.4, 38129.4, 52675.2, 79555.4],
    [968.9, 10725.2, 24161.2, 41555.9, 62895.6, 93066.3, 136976.1, 262897.9],
]
LEVELS = np.array(_LEVELS_PPM)[[0, 1, 2, 2, 3, 3]] / 1e6
"""The value of each 3-bit code, one row for each texture."""

_FILTERS = [EDGE_TYPES.index(texture) for texture in TEXTURES[1:]]


def cedd_histogram(image: ArrayLike, *, quantised: bool = True) -> Floats:
    """The joint histogram of 6 `TEXTURES` and 24 fuzzy colours. Its distance is `tanimoto`.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    quantised
        Whether to return 3-bit codes, in [0, 7], or a normalised histogram.

    Returns
    -------
    A vector of shape (144,). Element ``24 * t + c`` is for texture `t` and colour `c`.

    Examples
    --------
    >>> cedd_histogram(np.ones((80, 80, 3)))[:3]  # plain white, grey and black
    array([7., 0., 0.])
    """
    return compute_joint_histogram(*compute_cedd_blocks(image), LEVELS if quantised else None)


def compute_cedd_blocks(image: ArrayLike) -> tuple[Floats, Floats]:
    """Compute each block's membership of the textures and of the fuzzy colours.

    There are 40 × 40 blocks, or fewer in a small image. Their sides are even, so a strip on the
    right and at the bottom may be excluded.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Memberships of shapes (6, rows, columns) and (24, rows, columns).

    Examples
    --------
    >>> [maps.shape for maps in compute_cedd_blocks(np.zeros((80, 80, 3)))]
    [(6, 40, 40), (24, 40, 40)]
    """
    pixels = repeat_to_min_side(image, 2)
    sides = np.array(pixels.shape[:2])
    rows, columns = (40, 40) if sides.min() >= 80 else (20, 20) if sides.min() >= 40 else sides // 2
    height, width = sides // (rows, columns) // 2  # of a quarter of a block
    quarters = sum_cells(pixels, 2 * rows, 2 * columns, height, width)

    luma = quarters.astype(float) @ LUMA_WEIGHTS  # floats multiply faster, and are exact here
    strengths = edge_strengths(np.floor(luma / (1000 * height * width)))[_FILTERS]
    maximum = strengths.max(axis=0)
    has_edge = maximum >= EDGE_THRESHOLD
    is_near_maximum = strengths / np.maximum(maximum, 1) > RELATIVE_THRESHOLDS[:, None, None]
    textures = np.concatenate([[~has_edge], has_edge & is_near_maximum], dtype=float)

    halves = quarters[::2] + quarters[1::2]
    colours = (halves[:, ::2] + halves[:, 1::2]) // (4 * height * width)
    return textures, compute_colour_memberships(colours.astype(np.uint8))
