"""Image operations that several descriptors use."""

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel, make_read_only
from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib._utils.validation import check_image


def convert_to_grey(image: ArrayLike) -> PIL.Image.Image:
    """Return an image's BT.601 luma, rounded to bytes, as a Pillow image."""
    return PIL.Image.fromarray(check_image(image)).convert("L")


def compute_byte_histogram(values: Integers) -> Floats:
    """Return the normalised 256-bin histogram of a 2-D uint8 array. Pillow's is the fastest."""
    return np.array(PIL.Image.fromarray(values).histogram()) / values.size


def repeat_to_min_side(image: ArrayLike, side: int) -> Image:
    """Repeat an image's rows or columns until both sides are at least `side` pixels.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    side
        The minimum height and width.

    Returns
    -------
    A read-only image of shape (new_height, new_width, 3).

    Examples
    --------
    >>> repeat_to_min_side(np.zeros((3, 20, 3)), 8).shape
    (9, 20, 3)
    """
    pixels = check_image(image)
    for axis in (0, 1):
        if pixels.shape[axis] < side:
            pixels = pixels.repeat(-(-side // pixels.shape[axis]), axis=axis)
    return make_read_only(pixels)


def compute_cell_means(plane: Integers, row_edges: Integers, column_edges: Integers) -> Floats:
    """Compute the mean over each cell of a grid whose cells may differ in size.

    Parameters
    ----------
    plane
        A uint8 array of shape (height, width).
    row_edges, column_edges
        Increasing cell boundaries within the array; this is not checked.

    Returns
    -------
    Means of shape (len(row_edges) - 1, len(column_edges) - 1).

    Examples
    --------
    >>> compute_cell_means(np.array([[1, 3, 9]], np.uint8), np.array([0, 1]), np.array([0, 2, 3]))
    array([[2., 9.]])
    """
    return _average_cells(make_read_only(plane), row_edges, column_edges)


def nearest_levels(values: Floats, levels: Floats) -> Integers:
    """Quantise each row of `values` with the same row of `levels`.

    Parameters
    ----------
    values
        An array of shape (row_count, value_count).
    levels
        The quantisation levels, of shape (row_count, level_count).

    Returns
    -------
    The index of the nearest level, the lower on a tie, of shape (row_count, value_count).

    Examples
    --------
    >>> nearest_levels(np.array([[0.4, 0.5, 7.0]]), np.array([[0.0, 1.0, 2.0]]))
    array([[0, 0, 2]])
    """
    return np.abs(values[:, :, None] - levels[:, None, :]).argmin(axis=-1)


@compile_kernel
def _average_cells(plane: Integers, row_edges: Integers, column_edges: Integers) -> Floats:
    # Rows are added first, which vectorises. A prefix sum over the column sums then gives each
    # cell by one subtraction.
    means = np.empty((len(row_edges) - 1, len(column_edges) - 1))
    column_sums = np.empty(plane.shape[1], dtype=np.uint32)
    prefix_sums = np.zeros(len(column_sums) + 1, dtype=np.int64)
    for row in range(means.shape[0]):
        column_sums[:] = 0
        for line in plane[row_edges[row] : row_edges[row + 1]]:
            for x in range(len(column_sums)):
                column_sums[x] += line[x]
        total = 0
        for x in range(len(column_sums)):
            total += column_sums[x]
            prefix_sums[x + 1] = total
        height = row_edges[row + 1] - row_edges[row]
        for column in range(means.shape[1]):
            left, right = column_edges[column], column_edges[column + 1]
            means[row, column] = (prefix_sums[right] - prefix_sums[left]) / (
                height * (right - left)
            )
    return means
