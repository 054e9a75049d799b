"""Group the photos that come from one exposure. Taught in lesson 17."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
lazy from scipy.cluster.hierarchy import DisjointSet

from cbirlib._utils.progress import create_progress_bar
from cbirlib._utils.typing import Floats, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection
from cbirlib.descriptors.copy_features import extract_copy_keypoints, extract_thumbnails
from cbirlib.display.gallery import Tile, load_thumbnail
from cbirlib.display.rendering import render_template
from cbirlib.io.images import PathLike
from cbirlib.retrieval.copies.keypoint_pairs import align_keypoints, propose_by_keypoints
from cbirlib.retrieval.copies.registration import PreparedPhoto
from cbirlib.retrieval.copies.thumbnails import propose_by_thumbnail
from cbirlib.retrieval.copies.verification import verify_copy
from cbirlib.retrieval.extraction import extract_features
from cbirlib.retrieval.features import FeatureTable, hash_rows

MAX_SHOWN_GROUPS = 20
MAX_SHOWN_PHOTOS = 16
_MAX_REJECTIONS = 4
"""Two groups are not compared again after this many of their pairs were rejected."""
_DECODED_PHOTO_COUNT = 64


@dataclass(frozen=True, eq=False, repr=False)
class Duplicates:
    """The groups of copies in a collection. A notebook shows a gallery for each."""

    photos: Collection
    """The photos that could be read."""
    positions: list[list[int]]
    """Each group's positions in `photos`. The groups and their members are in that order."""

    @property
    def groups(self) -> list[list[Path]]:
        """The paths of each group of two or more copies."""
        return [[self.photos.paths[position] for position in group] for group in self.positions]

    @property
    def labels(self) -> Integers:
        """For each photo, the lowest position in its group, or its own if it has no copy."""
        labels = np.arange(len(self.photos))
        for group in self.positions:
            labels[group] = group[0]
        return labels

    def summarise(self) -> str:
        """Return a sentence with the numbers of groups and photos."""
        total = f"{len(self.photos):,} photo{'s' * (len(self.photos) != 1)}"
        if not (count := len(self.positions)):
            return f"No duplicates in {total}."
        grouped_count = sum(map(len, self.positions))
        return f"{count:,} group{'s' * (count > 1)} of duplicates: {grouped_count:,} of {total}."

    def make_tiles(self, group: Iterable[int]) -> list[Tile]:
        """Return the gallery of some positions, each captioned with its file and directory."""
        tiles = []
        for position in group:
            name, picture = self.photos.names[position], load_thumbnail(self.photos.paths[position])
            directory, _, file_name = name.rpartition("/")
            tiles.append(Tile(position, picture, name, file_name, directory))
        return tiles

    def __repr__(self) -> str:
        return f"<{self.summarise().removesuffix('.')}>"

    def _repr_html_(self) -> str:
        shown = self.positions[:MAX_SHOWN_GROUPS]
        return render_template(
            "duplicates.html",
            summary=self.summarise(),
            galleries=[(self.make_tiles(group[:MAX_SHOWN_PHOTOS]), len(group)) for group in shown],
            hidden_count=len(self.positions) - len(shown),
        )


def find_duplicates(
    photos: Collection | PathLike | None = None, *, jobs: int | None = None
) -> Duplicates:
    """Group the photos that come from one exposure. No file is changed.

    A copy may be resized, recompressed, recoloured, mirrored, turned, cropped, padded or
    captioned. Another photo of the same object is not a copy.

    Parameters
    ----------
    photos
        A collection, or anything that `load_collection` takes.
    jobs
        The number of threads that extract features, as for `build_index`.

    Returns
    -------
    The groups. Its `groups` has a list of paths for each.

    Examples
    --------
    >>> photos = load_collection("cartons").subset(range(4))  # four views of one carton
    >>> find_duplicates(photos).groups
    []
    """
    if not isinstance(photos, Collection):
        photos = load_collection(photos)
    photos, tables = extract_features(
        photos, [extract_thumbnails, extract_copy_keypoints], jobs=jobs
    )
    # Exact copies are searched once, or they would fill each other's candidate lists. The order
    # of the hashes also makes the result independent of file names.
    _, distinct, inverse = np.unique(hash_rows(tables), return_index=True, return_inverse=True)
    thumbnails, keypoints = (table[distinct] for table in tables)
    components = _link_copies(photos.subset(distinct), thumbnails, keypoints)
    groups: dict[int, list[int]] = {}
    for position, row in enumerate(inverse.tolist()):
        groups.setdefault(components[row], []).append(position)
    return Duplicates(photos, [group for group in groups.values() if len(group) > 1])


def _link_copies(photos: Collection, thumbnails: Floats, keypoints: FeatureTable) -> DisjointSet:
    """Verify the proposed pairs, and return the connected components of those that pass."""

    @lru_cache(_DECODED_PHOTO_COUNT)
    def prepare_photo(position: int) -> PreparedPhoto:
        return PreparedPhoto.from_image(photos.image(position))

    proposals: list[tuple[int, int, Iterable[Floats]]] = [
        (first, second, [transform])
        for first, second, transform in propose_by_thumbnail(thumbnails)
    ]
    proposals += [  # the generator matches keypoints only if the pair is still undecided
        (first, second, align_keypoints(keypoints[first], keypoints[second], is_mirrored=mirrored))
        for first, second, mirrored in propose_by_keypoints(list(keypoints))
    ]
    components = DisjointSet(range(len(photos)))
    rejection_counts: Counter[frozenset[int]] = Counter()
    bar = create_progress_bar("Comparing", len(proposals), proposals, unit=" pairs")
    for first, second, transforms in bar:
        roots = frozenset((components[first], components[second]))
        if len(roots) == 1 or rejection_counts[roots] >= _MAX_REJECTIONS:
            continue
        for transform in transforms:
            if verify_copy(prepare_photo(first), prepare_photo(second), transform):
                components.merge(first, second)
                break
            rejection_counts[roots] += 1
    return components
