"""The auto colour correlogram: the spatial coherence of each colour. Taught in lesson 09.

Huang, Kumar, Mitra, Zhu and Zabih, "Image indexing using color correlograms" (1997).
"""

from collections.abc import Sequence
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_integer
from cbirlib.binning import MAX_BINS, Bins, colour_bins

BINS = (8, 4, 2)
RADII = (1, 3, 5, 7)
MAX_RADIUS = 63  # half a ring, 4 × 63 pixels, is the most that a uint8 can count


def auto_correlogram(
    image: ArrayLike, *, space: str = "hsv", bins: Bins = BINS, radii: Sequence[int] = RADII
) -> Floats:
    """The probability that a pixel at a given distance from one of a colour has that colour too.

    Pixels outside the image never match, and an absent colour gives 0.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    space, bins
        The colour bins, as for `cbirlib.histograms.colour_histogram`. Huang et al. use "rgb" and
        (4, 4, 4).
    radii
        The chessboard distances, each in [1, 63].

    Returns
    -------
    A vector of shape (prod(bins) * len(radii),), by default 64 × 4. Element ``len(radii) * c + k``
    is for colour bin `c` and ``radii[k]``.

    Examples
    --------
    >>> auto_correlogram(np.zeros((100, 100, 3)))[:4].round(2)  # black, at radii 1, 3, 5 and 7
    array([0.99, 0.96, 0.93, 0.9 ])
    """
    colours = colour_bins(image, space=space, bins=bins)
    return compute_match_probabilities(colours, prod(bins), radii=radii).ravel()


def compute_match_probabilities(
    colours: ArrayLike, colour_count: int, *, radii: Sequence[int] = RADII
) -> Floats:
    """Compute the auto-correlogram of a map of colour indices.

    Parameters
    ----------
    colours
        Indices in [0, colour_count), of shape (height, width).
    colour_count
        The number of colours.
    radii
        The chessboard distances, each in [1, 63].

    Returns
    -------
    Probabilities of shape (colour_count, len(radii)).

    Examples
    --------
    >>> compute_match_probabilities([[0, 0, 1]], 2, radii=[1]) * 8  # 1 neighbour of 8 matches
    array([[1.],
           [0.]])
    """
    indices = np.asarray(colours)
    count = check_integer("colour_count", colour_count, high=MAX_BINS)
    is_map = indices.ndim == 2 and indices.size and indices.dtype.kind in "biu"
    if not is_map or indices.min() < 0 or indices.max() >= count:
        raise ValueError(f"colours must be a 2-D array of integers from 0 to {count - 1}.")
    if np.ndim(radii) != 1 or len(radii) == 0:
        raise ValueError(f"radii must list at least one radius, such as (1, 3), got {radii!r}.")
    rings = np.array([check_integer("Each of radii", radius, high=MAX_RADIUS) for radius in radii])

    # Padded with an unused colour, each neighbour is at a fixed offset in the flattened array.
    margin = rings.max()
    padded = np.full(np.add(indices.shape, (margin + 1, margin)), count, np.min_scalar_type(count))
    padded[: len(indices), : indices.shape[1]] = indices
    pairs = _count_pairs(padded, len(indices), rings, count)
    pixel_counts = np.bincount(indices.ravel(), minlength=count)
    return 2 * pairs / (8 * rings * np.maximum(pixel_counts, 1)[:, None])


@compile_kernel
def _count_pairs(padded: Integers, height: int, radii: Integers, count: int) -> Integers:
    # Each pair is counted once, at its upper or left pixel. Comparing the flattened array with a
    # shifted copy vectorises, so only the last loop indexes by colour.
    flat, width = padded.ravel(), padded.shape[1]
    length = height * width
    pairs = np.zeros((count + 1, len(radii)), dtype=np.int64)
    matches = np.zeros((len(radii), length), dtype=np.uint8)
    for ring, radius in enumerate(radii):
        ring_matches = matches[ring]
        for dy in range(radius + 1):
            for dx in range(-radius, radius + 1):
                offset = dy * width + dx
                if offset > 0 and max(dy, abs(dx)) == radius:
                    neighbours = flat[offset:]
                    for pixel in range(length):
                        ring_matches[pixel] += flat[pixel] == neighbours[pixel]
    for pixel in range(length):
        for ring in range(len(radii)):
            pairs[flat[pixel], ring] += matches[ring, pixel]
    return pairs[:count]
