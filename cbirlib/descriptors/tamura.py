"""Tamura's texture features: coarseness, contrast and directionality. Taught in lesson 09.

Tamura, Mori and Yamawaki, "Textural features corresponding to visual perception" (1978). The border
is padded by repeating its pixels.
"""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Integers
from cbirlib.descriptors.shared import compute_byte_histogram, convert_to_grey

WINDOWS = (2, 4, 8, 16, 32)
GRADIENT_THRESHOLD = 12
DIRECTIONS = 16
_MARGIN = WINDOWS[-1]
_BIN_EDGE_TANGENTS = np.tan((np.arange(DIRECTIONS // 2) + 0.5) * np.pi / DIRECTIONS)


def tamura_features(image: ArrayLike) -> Floats:
    """Coarseness, contrast and a histogram of edge directions. Its distance is `tamura_distance`.

    Direction 0 is horizontal and 8 is vertical, in clockwise steps of 11.25°.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    A vector of shape (18,): coarseness in pixels, contrast in grey levels, and 16 bins that sum to
    1, or to 0 for an image with no edges.

    Examples
    --------
    >>> vertical_stripes = np.tile([0.0, 0.0, 1.0, 1.0], (64, 16))
    >>> features = tamura_features(vertical_stripes)
    >>> float(features[1]), int(features[2:].argmax())
    (127.5, 8)
    """
    grey = np.asarray(convert_to_grey(image))
    return np.concatenate(
        [
            [_select_window_sizes(grey).mean(), _compute_contrast(grey)],
            _compute_direction_histogram(grey),
        ]
    )


def compute_coarseness_map(image: ArrayLike) -> Integers:
    """Find, at each pixel, the size at which two adjacent windows differ most in mean luma.

    A tie goes to the larger of the `WINDOWS`. Coarseness is the mean of this map.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    Window sides, in pixels, of shape (height, width).

    Examples
    --------
    >>> compute_coarseness_map(np.zeros((1, 2, 3))).tolist()
    [[32, 32]]
    """
    return _select_window_sizes(np.asarray(convert_to_grey(image)))


def _select_window_sizes(grey: Integers) -> Integers:
    sums = np.pad(grey, _MARGIN, mode="edge").astype(np.int32)
    best = np.zeros(grey.shape, dtype=np.int32)
    for side in WINDOWS:
        _double_window(sums.ravel(), sums.shape[1], side // 2)
        _update_best(sums, side, best)
    best &= 2 * _MARGIN - 1
    return best


@compile_kernel
def _double_window(sums: Integers, width: int, half: int) -> None:
    """Add four windows of side `half` in place. Each sum is stored at its top-left corner."""
    for step in (half * width, half):
        shifted = sums[step:]
        for i in range(len(shifted)):
            sums[i] += shifted[i]


@compile_kernel
def _update_best(sums: Integers, side: int, best: Integers) -> None:
    # Scaled to the largest window's area, differences are integers and ties are exact. With the
    # side in the low bits, one maximum selects the window and breaks ties.
    before, centred = _MARGIN - side, _MARGIN - side // 2
    scale = (_MARGIN // side) ** 2 * 2 * _MARGIN
    for y in range(len(best)):
        left, right = sums[y + centred][before:], sums[y + centred][_MARGIN:]
        above, below, row = sums[y + before][centred:], sums[y + _MARGIN][centred:], best[y]
        for x in range(len(row)):
            difference = max(abs(np.int32(right[x] - left[x])), abs(np.int32(below[x] - above[x])))
            row[x] = max(row[x], np.int32(difference * scale + side))


def _compute_contrast(grey: Integers) -> float:
    """Return the standard deviation divided by the fourth root of the kurtosis."""
    histogram = compute_byte_histogram(grey)
    deviations = np.arange(256) - histogram @ np.arange(256)
    variance, fourth_moment = histogram @ deviations**2, histogram @ deviations**4
    return float(variance / fourth_moment**0.25) if variance else 0.0


def _compute_direction_histogram(grey: Integers) -> Floats:
    padded = np.pad(grey, 1, mode="edge").astype(np.int16)
    columns = padded[:-2] + padded[1:-1] + padded[2:]
    rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    dx, dy = columns[:, 2:] - columns[:, :-2], rows[2:] - rows[:-2]  # Prewitt's filters
    bins = np.empty(grey.shape, np.uint8)
    _assign_directions(dx.ravel(), dy.ravel(), bins.ravel())
    histogram = compute_byte_histogram(bins)[:DIRECTIONS]
    return histogram / (histogram.sum() or 1)


@compile_kernel
def _assign_directions(dx: Integers, dy: Integers, bins: Integers) -> None:
    """Write each pixel's direction bin, or `DIRECTIONS` if its gradient is below the threshold."""
    for i in range(len(bins)):
        x, y, steps = abs(float(dx[i])), abs(float(dy[i])), 0
        for edge in range(DIRECTIONS // 2):  # unlike arctan2, these comparisons vectorise
            steps += y > _BIN_EDGE_TANGENTS[edge] * x
        steps = steps if (dx[i] < 0) == (dy[i] < 0) else -steps
        direction = (steps + DIRECTIONS // 2) % DIRECTIONS  # perpendicular to the gradient
        bins[i] = direction if x + y >= 2 * GRADIENT_THRESHOLD else DIRECTIONS
