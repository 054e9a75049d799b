"""Hold queries out of a collection, so that no near-duplicate straddles the split."""

from itertools import chain, zip_longest

import numpy as np

from cbirlib._utils.typing import Integers
from cbirlib.retrieval.duplicates import find_duplicates
from cbirlib.retrieval.index import Index

BURST_DISTANCE_RATIO = 0.4
"""Two photos count as shots of one burst below this fraction of the ensemble's mean distance."""

MIN_GALLERY_CLASS_SIZE = 2


def split_photos(
    index: Index, query_count: int, random: np.random.Generator
) -> tuple[Integers, Integers]:
    """Choose at most `query_count` queries, and the gallery.

    A query's copies, and the other shots of its burst, are neither queries nor in the gallery.
    Each class keeps at least half of its photos in the gallery.

    Parameters
    ----------
    index
        An "ensemble" index, without re-ranking, of a collection with classes.
        Photos with no class join the gallery.

    Returns
    -------
    The positions of the queries, taken from each class in turn, and those of the gallery.
    """
    photos = index.photos
    labels = np.asarray(photos.labels)
    threshold = BURST_DISTANCE_RATIO * sum(index.method.weights)
    positions = {path: position for position, path in enumerate(photos.paths)}
    groups = [[positions[path] for path in group] for group in find_duplicates(photos).groups]
    copies = {position: group for group in groups for position in group}

    classes = random.permutation(list(photos.count_classes()))
    members = [random.permutation(np.flatnonzero(labels == name)).tolist() for name in classes]
    minimum_sizes = [max(MIN_GALLERY_CLASS_SIZE, len(each) / 2) for each in members]
    candidates = [p for p in chain.from_iterable(zip_longest(*members)) if p is not None]

    queries: list[int] = []
    is_in_gallery = np.ones(len(photos), dtype=bool)
    for candidate in candidates:
        if len(queries) == query_count:
            break
        if not is_in_gallery[candidate]:
            continue
        is_near = (
            index.distance_table(np.array(copies.get(candidate, [candidate]))) < threshold
        ).any(axis=0)
        for position in np.flatnonzero(is_near).tolist():
            is_near[copies.get(position, position)] = True
        remaining = is_in_gallery & ~is_near
        keeps_classes = all(
            remaining[each].sum() >= minimum
            for each, minimum in zip(members, minimum_sizes, strict=True)
            if is_near[each].any()
        )
        if keeps_classes and not is_near[queries].any():
            queries.append(candidate)
            is_in_gallery = remaining
    return np.array(queries, dtype=int), np.flatnonzero(is_in_gallery)
