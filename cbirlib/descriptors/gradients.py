"""A histogram of gradient orientations in each cell of a grid. Taught in lesson 12.

It is the edge histogram with finer angles, and with each pixel weighted by its gradient. After
Dalal and Triggs, "Histograms of oriented gradients for human detection" (2005).
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Integers
from cbirlib.descriptors.resizing import resize_luma

SIDE = 64
CELLS = 4
ORIENTATIONS = 12


def gradient_histogram(image: ArrayLike) -> Floats:
    """A histogram of the direction in which luma increases, in each cell of a 4 × 4 grid.

    The right half is mirrored onto the left, which makes it invariant to a horizontal flip.
    Orientation 0 points right, and 3 points down.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    A histogram of shape (96,): 4 rows × 2 columns × 12 orientations. It sums to 1, or to 0 for a
    flat image.

    Examples
    --------
    >>> brighter_below = np.linspace(0, 1, 66)[:, None].repeat(66, axis=1)
    >>> gradient_histogram(brighter_below).reshape(8, 12).sum(axis=0).round(2)
    array([0., 0., 0., 1., 0., 0., 0., 0., 0., 0., 0., 0.])
    """
    histogram = np.zeros((CELLS, CELLS // 2, ORIENTATIONS))
    _accumulate_gradients(resize_luma(image, SIDE + 2), _tabulate_angles(), histogram)
    return histogram.ravel() / (histogram.sum() or 1)


@cache
def _tabulate_angles() -> Floats:
    """Return the angle, in bins, of each integer gradient (dy, dx) of the first quadrant."""
    return np.arctan2(np.arange(256)[:, None], np.arange(256)) * ORIENTATIONS / (2 * np.pi)


@compile_kernel
def _accumulate_gradients(luma: Integers, angles: Floats, histogram: Floats) -> None:
    for y in range(SIDE):
        for x in range(SIDE):
            dx = np.int64(luma[y + 1, x + 2]) - np.int64(luma[y + 1, x])
            dy = np.int64(luma[y + 2, x + 1]) - np.int64(luma[y, x + 1])
            weight = np.sqrt(np.sqrt(dx * dx + dy * dy))
            column = min(x, SIDE - 1 - x)
            angle = angles[abs(dy), abs(dx)]
            angle = ORIENTATIONS / 2 - angle if (dx < 0) != (column != x) else angle
            angle = ORIENTATIONS - angle if dy < 0 else angle
            # Interpolating between the two nearest bins makes a small rotation a small change.
            lower = np.uint8(angle)
            cell = histogram[y * CELLS // SIDE, column * CELLS // SIDE]
            cell[lower % ORIENTATIONS] += weight * (lower + 1 - angle)
            cell[(lower + 1) % ORIENTATIONS] += weight * (angle - lower)
