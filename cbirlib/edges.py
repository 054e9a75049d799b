"""The MPEG-7 edge histogram descriptor (EHD). Taught in lesson 04."""

from math import isqrt

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib._utils.validation import check_image, check_integer, check_range
from cbirlib.colour import LUMA_WEIGHTS

EDGE_TYPES = ("vertical", "horizontal", "45°", "135°", "non-directional")
NO_EDGE = -1
THRESHOLD = 11
BLOCKS = 1100
MIN_SIDE = 70

# A filter is its signs times its gain. It weights a block's top-left, top-right, bottom-left and
# bottom-right quarter. Applying the gain last keeps ties between types exact.
SIGNS = np.array([[1, -1, 1, -1], [1, 1, -1, -1], [1, 0, 0, -1], [0, 1, -1, 0], [1, -1, -1, 1]])
GAINS = np.array([1, 1, np.sqrt(2), np.sqrt(2), 2])

_GRID = np.arange(16).reshape(4, 4)
_SQUARES = [
    _GRID[y : y + 2, x : x + 2].ravel() for y, x in [(0, 0), (0, 2), (2, 0), (2, 2), (1, 1)]
]
GROUPS = np.array([*_GRID.T, *_GRID, *_SQUARES])
"""The sub-images of each semi-global group: 4 columns, 4 rows, 4 corners and the centre."""

SCALE_SIZES = (_GRID.size * len(EDGE_TYPES), len(EDGE_TYPES), len(GROUPS) * len(EDGE_TYPES))
"""The number of local, global and semi-global bins: 80, 5 and 65."""

MPEG7_WEIGHTS = np.repeat([1, 5, 1], SCALE_SIZES)
"""The weight of each of the 150 extended bins in MPEG-7's edge distance."""

LEVELS = np.array(
    [
        [0.010867, 0.057915, 0.099526, 0.144849, 0.195573, 0.260504, 0.358031, 0.530128],
        [0.012266, 0.069934, 0.125879, 0.182307, 0.243396, 0.314563, 0.411728, 0.564319],
        [0.004193, 0.025852, 0.046860, 0.068519, 0.093286, 0.123490, 0.161505, 0.228960],
        [0.004174, 0.025924, 0.046232, 0.067163, 0.089655, 0.115391, 0.151904, 0.217745],
        [0.006778, 0.051667, 0.108650, 0.166257, 0.224226, 0.285691, 0.356375, 0.450972],
    ]
)
"""The values of MPEG-7's eight 3-bit codes, one row for each edge type."""


def edge_histogram(
    image: ArrayLike, *, threshold: float = THRESHOLD, blocks: int = BLOCKS, quantised: bool = False
) -> Floats:
    """Compute the fraction of blocks with each edge type, in each of 4 × 4 sub-images.

    Blocks with no edge count towards the total, so a sub-image's five values sum to at most 1.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    threshold
        The minimum filter response that counts as an edge, for luma in [0, 255].
    blocks
        The approximate number of blocks in the image.
    quantised
        Whether to round each value to the nearest of MPEG-7's eight `LEVELS`.

    Returns
    -------
    A vector of shape (80,). Element ``5 * s + e`` is for sub-image `s`, in row-major order, and
    type `e` of `EDGE_TYPES`.

    Examples
    --------
    >>> stripes = np.tile([0.0, 1.0], (80, 40))
    >>> edge_histogram(stripes)[:5]
    array([1., 0., 0., 0., 0.])
    """
    pixels = enlarge_small_image(image)
    types = block_edges(pixels, threshold=threshold, blocks=blocks)
    side = block_side(pixels.shape, blocks=blocks)
    rows = 4 * side * np.arange(types.shape[0]) // pixels.shape[0]
    columns = 4 * side * np.arange(types.shape[1]) // pixels.shape[1]
    sub_images = 4 * rows[:, None] + columns
    # Column 0 counts the blocks that have no edge.
    counts = np.bincount((6 * sub_images + types + 1).ravel(), minlength=96).reshape(16, 6)
    histogram = (counts[:, 1:] / np.maximum(counts.sum(axis=1, keepdims=True), 1)).ravel()
    return LEVELS[np.arange(len(histogram)) % 5, edge_codes(histogram)] if quantised else histogram


def block_edges(
    image: ArrayLike, *, threshold: float = THRESHOLD, blocks: int = BLOCKS
) -> Integers:
    """Classify each block by its strongest edge filter.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    threshold
        The minimum filter response that counts as an edge, for luma in [0, 255].
    blocks
        The approximate number of blocks in the image.

    Returns
    -------
    Indices into `EDGE_TYPES`, or `NO_EDGE`, of shape (block_rows, block_columns).

    Examples
    --------
    >>> int(block_edges(np.tile([0.0, 1.0], (80, 40)))[0, 0])  # vertical
    0
    """
    threshold = check_range("threshold", threshold, 0, 1020)
    pixels = enlarge_small_image(image)
    half = block_side(pixels.shape, blocks=blocks) // 2
    rows, columns = pixels.shape[0] // (2 * half), pixels.shape[1] // (2 * half)
    quarters = sum_cells(pixels, 2 * rows, 2 * columns, half, half) @ LUMA_WEIGHTS
    strengths = edge_strengths(quarters) / (1000 * half**2)
    return np.where(strengths.max(axis=0) >= threshold, strengths.argmax(axis=0), NO_EDGE)


def edge_strengths(quarters: ArrayLike) -> Floats:
    """Apply the five edge filters to each 2 × 2 group of values.

    Parameters
    ----------
    quarters
        The luma of each quarter of each block, of shape (2 * block_rows, 2 * block_columns).

    Returns
    -------
    Absolute responses of shape (5, block_rows, block_columns), in the order of `EDGE_TYPES`.

    Examples
    --------
    >>> edge_strengths([[10, 0], [10, 0]]).ravel().round(1)
    array([20. ,  0. , 14.1, 14.1,  0. ])
    """
    grey = np.asarray(quarters, dtype=float)
    corners = np.stack([grey[::2, ::2], grey[::2, 1::2], grey[1::2, ::2], grey[1::2, 1::2]])
    responses = np.abs(SIGNS @ corners.reshape(4, -1)) * GAINS[:, None]
    return responses.reshape(5, *corners.shape[1:])


def block_side(shape: tuple[int, ...], *, blocks: int = BLOCKS) -> int:
    """Compute the side of the square blocks into which an image is divided.

    Parameters
    ----------
    shape
        The shape of the image: (height, width, ...).
    blocks
        The approximate number of blocks in the image.

    Returns
    -------
    An even number of pixels, at least 2.

    Examples
    --------
    >>> block_side((256, 384))
    8
    """
    return max(2, isqrt(shape[0] * shape[1] // check_integer("blocks", blocks)) // 2 * 2)


def enlarge_small_image(image: ArrayLike) -> Image:
    """Upscale an image with a side under 70 pixels, as MPEG-7's reference software does.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    An image of shape (new_height, new_width, 3), with both sides at least `MIN_SIDE`.

    Examples
    --------
    >>> enlarge_small_image(np.zeros((10, 20, 3))).shape
    (70, 140, 3)
    """
    pixels = check_image(image)
    scale = MIN_SIDE / min(pixels.shape[:2])
    if scale <= 1:
        return pixels
    size = round(pixels.shape[1] * scale), round(pixels.shape[0] * scale)
    resized = PIL.Image.fromarray(pixels).resize(size, PIL.Image.Resampling.BILINEAR)
    return check_image(np.asarray(resized))


def extended_bins(histogram: ArrayLike) -> Floats:
    """Append the global and semi-global bins, which are means of the local ones.

    Parameters
    ----------
    histogram
        An edge histogram of shape (80,), or several, of shape (..., 80).

    Returns
    -------
    Shape (..., 150): 80 local, 5 global and 65 semi-global bins.

    Examples
    --------
    >>> extended_bins(np.tile([0.5, 0, 0, 0, 0.25], 16))[80:85]
    array([0.5 , 0.  , 0.  , 0.  , 0.25])
    """
    local = _split_sub_images(histogram)
    parts = [local, local.mean(axis=-2, keepdims=True), local[..., GROUPS, :].mean(axis=-2)]
    return np.concatenate(parts, axis=-2).reshape(*local.shape[:-2], sum(SCALE_SIZES))


def split_scales(bins: Floats) -> list[Floats]:
    """Split extended bins into the local, the global and the semi-global ones.

    Parameters
    ----------
    bins
        A result of `extended_bins`, of shape (..., 150).

    Returns
    -------
    Three views, of shapes (..., 80), (..., 5) and (..., 65).

    Examples
    --------
    >>> [len(scale) for scale in split_scales(np.zeros(150))]
    [80, 5, 65]
    """
    return np.split(bins, np.cumsum(SCALE_SIZES[:2]), axis=-1)


def edge_codes(histogram: ArrayLike) -> Integers:
    """Quantise an edge histogram to MPEG-7's 3-bit codes.

    Parameters
    ----------
    histogram
        An edge histogram of shape (80,), or several, of shape (..., 80).

    Returns
    -------
    The index of the nearest of the `LEVELS` to each value, of shape (..., 80).

    Examples
    --------
    >>> edge_codes(np.tile([0, 0.07, 0.1, 0.2, 1], 16))[:5]
    array([0, 1, 4, 7, 7])
    """
    local = _split_sub_images(histogram)
    return np.abs(local[..., None] - LEVELS).argmin(axis=-1).reshape(np.shape(histogram))


def _split_sub_images(histogram: ArrayLike) -> Floats:
    values = np.asarray(histogram)
    if values.shape[-1:] != SCALE_SIZES[:1]:
        raise ValueError(f"histogram must have shape (..., 80), got {values.shape}.")
    return values.reshape(*values.shape[:-1], 16, 5)


@compile_kernel
def sum_cells(pixels: Image, rows: int, columns: int, height: int, width: int) -> Integers:
    """Sum R, G and B over each cell of a regular grid that starts at the top left.

    Rows of pixels are added first, which vectorises, and then the columns of each cell.

    Parameters
    ----------
    pixels
        A contiguous image that contains the whole grid; this is not checked.
    rows, columns
        The number of cells.
    height, width
        The size of a cell, in pixels.

    Returns
    -------
    Sums of shape (rows, columns, 3).
    """
    flat_rows = pixels.reshape(len(pixels), -1)
    sums = np.empty((rows, columns, 3), dtype=np.int64)
    column_sums = np.empty(flat_rows.shape[1], dtype=np.uint32)
    for row in range(rows):
        column_sums[:] = 0
        for y in range(row * height, (row + 1) * height):
            for x in range(len(column_sums)):
                column_sums[x] += flat_rows[y, x]
        for column in range(columns):
            red = green = blue = 0
            for x in range(3 * column * width, 3 * (column + 1) * width, 3):
                red, green, blue = (
                    red + column_sums[x],
                    green + column_sums[x + 1],
                    blue + column_sums[x + 2],
                )
            sums[row, column] = red, green, blue
    return sums
