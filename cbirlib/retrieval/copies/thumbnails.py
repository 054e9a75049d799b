"""Propose copies that keep the whole frame, however small, smooth or stretched they are."""

from collections.abc import Iterator

import numpy as np

from cbirlib._utils.typing import Floats
from cbirlib.descriptors.copy_features import THUMBNAIL_SIDE
from cbirlib.hashing import compute_low_frequencies
from cbirlib.retrieval.copies.kmeans_tree import find_neighbours

MAX_SQUARED_DISTANCE = 0.5
"""Between unit vectors, this is a correlation of 0.75."""
NEIGHBOUR_COUNT = 4
_TREE_COUNT = 3
_MAX_CONTENT_STRETCH = 1.1
_NOISE_NORM = 40
_COLOUR_WEIGHT = 0.3 / 255

_ORIENTATIONS = [(swap, x, y) for swap in (False, True) for x in (1, -1) for y in (1, -1)]
"""The quarter turns and reflections: whether to transpose, then the direction of each axis."""


def propose_by_thumbnail(table: Floats) -> Iterator[tuple[int, int, Floats]]:
    """Yield pairs of photos whose thumbnails correlate in some orientation, best first.

    Parameters
    ----------
    table
        The output of `extract_thumbnails` for each photo, flattened.

    Yields
    ------
    Two positions, and the (3, 3) transform from the first photo's unit coordinates to the second's.
    """
    rows = table.reshape(2 * len(table), -1)
    is_distinct = np.ones(len(rows), dtype=bool)
    is_distinct[1::2] = (rows[1::2, :4] != rows[::2, :4]).any(axis=1)  # the photo has padding
    rows, (photos, is_content) = rows[is_distinct], np.divmod(np.flatnonzero(is_distinct), 2)
    vectors = _describe_orientations(rows[:, 4:].reshape(-1, THUMBNAIL_SIDE, THUMBNAIL_SIDE, 3))
    count = len(_ORIENTATIONS)
    owners = photos.repeat(count)
    neighbours = np.hstack([
        find_neighbours(vectors, owners, NEIGHBOUR_COUNT, seed=seed)[::count]
        for seed in range(_TREE_COUNT)
    ])  # fmt: skip
    upright_rows, ranks = np.nonzero(neighbours >= 0)
    targets, sources = np.unique([upright_rows, neighbours[upright_rows, ranks]], axis=1)
    squared = ((vectors[targets * count] - vectors[sources]) ** 2).sum(axis=1)
    proposed = set()
    for pair in np.argsort(squared, kind="stable")[: (squared < MAX_SQUARED_DISTANCE).sum()]:
        target, (source, orientation) = targets[pair], divmod(sources[pair], count)
        if (key := frozenset((source, target))) not in proposed:
            proposed.add(key)
            transform = _map_boxes(rows[source, :4], rows[target, :4], *_ORIENTATIONS[orientation])
            # Resizing can stretch a frame. Stretched content in two frames is two shapes.
            is_stretched = np.linalg.cond(transform[:2, :2]) > _MAX_CONTENT_STRETCH
            if not (is_stretched and is_content[source] and is_content[target]):
                yield int(photos[source]), int(photos[target]), transform


def _describe_orientations(thumbnails: Floats) -> Floats:
    """Return a vector for each thumbnail in each orientation, of shape (8 n, 67)."""
    grey = thumbnails.mean(axis=-1)
    variants = np.stack(
        [(grey.mT if swap else grey)[:, ::y, ::x] for swap, x, y in _ORIENTATIONS], axis=1
    )
    # Amplitude falls with frequency in photos, so this weighting evens out the coefficients.
    weights = np.hypot(*np.indices((8, 8), dtype=np.float32))
    spectra = (compute_low_frequencies(variants) * weights).reshape(-1, 64)
    spectra /= np.hypot(np.linalg.norm(spectra, axis=1, keepdims=True), _NOISE_NORM)
    colours = thumbnails.mean(axis=(1, 2)).repeat(len(_ORIENTATIONS), axis=0)
    return np.hstack([spectra, _COLOUR_WEIGHT * colours], dtype=np.float32)  # blanks have no other


def _map_boxes(source: Floats, target: Floats, swap: bool, x: int, y: int) -> Floats:
    """Return the transform that takes one box onto another, in the given orientation."""
    orientation = np.diag([x, y]) @ (np.eye(2)[::-1] if swap else np.eye(2))
    linear = np.diag(target[2:] - target[:2]) @ orientation / (source[2:] - source[:2])
    shift = (target[:2] + target[2:] - linear @ (source[:2] + source[2:])) / 2
    return np.vstack([np.c_[linear, shift], [0, 0, 1]])
