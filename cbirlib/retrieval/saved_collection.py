"""A collection as a saved index records it, and how its photos are found again after a move."""

# A Path object for every file would be too slow.
# ruff: noqa: PTH116

import os
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from cbirlib._utils.resources import BUILT_IN_COLLECTIONS
from cbirlib.datasets.archives import extract_archive
from cbirlib.datasets.collection import Collection, Skipped
from cbirlib.datasets.names import normalise_file_name
from cbirlib.io.cache import cache_folder
from cbirlib.io.images import PathLike, expand_path
from cbirlib.retrieval.manifest import FileRecord, FileRecords, add_digests, list_unindexed

type Record = dict[str, Any]
"""The `photos` field of a saved index's header."""

_SAMPLE_SIZE = 50


@dataclass(frozen=True, eq=False, repr=False)
class SavedCollection(Collection):
    """A collection from a saved index. It recognises its photos by name and size."""

    file_records: FileRecords = field(default_factory=dict)

    def find_path(self, path: PathLike) -> int | None:
        """Also accept a photo's name and size at another path, if it is gone from its own."""
        if (position := super().find_path(path)) is not None:
            return position
        given = expand_path(path).absolute()
        for start in range(1, len(given.parts)):
            name = normalise_file_name("/".join(given.parts[start:]))
            if name in self.names and (size := self.file_records[name].size) == _get_size(given):
                position = self.names.index(name)
                return None if _get_size(self.files[position]) == size else position
        return None


def serialise_collection(photos: Collection, file_records: FileRecords, index_path: Path) -> Record:
    """Return all that a saved index at `index_path` stores about its photos, ready for JSON."""
    built_in_names = {root: name for name, root in BUILT_IN_COLLECTIONS.items()}
    built_in, completed = built_in_names.get(photos.root), add_digests(photos, file_records)
    sizes, stamps, digests = zip(*(completed[name] for name in photos.names), strict=True)
    return {
        "built_in": built_in,
        "places": [] if built_in else _list_spellings(photos.root, index_path),
        "archive": _list_spellings(photos.archive, index_path) if photos.archive else [],
        "names": photos.names,
        "on_disk": photos.on_disk,
        "sizes": sizes,
        "stamps": stamps,
        "digests": digests,
        "labels": None if photos.labels is None else photos.labels.tolist(),
        "ground_truth": photos.ground_truth,
        "skipped": [(os.path.relpath(path, photos.root), why) for path, why in photos.skipped],
        "unreadable_labels": photos.unreadable_labels,
        "unindexed": list_unindexed(photos),
    }


def deserialise_collection(record: Record) -> SavedCollection:
    """Invert `serialise_collection`. The root is where the photos were when they were saved."""
    names, labels = record["names"], record["labels"]
    if any(".." in name.split("/") for name in [*names, *record["on_disk"].values()]):
        raise ValueError("a photo's name leads out of its directory")
    if not names or (labels is not None and len(labels) != len(names)):
        raise ValueError("its numbers of photos and labels differ")
    root = BUILT_IN_COLLECTIONS.get(record["built_in"]) or Path(record["places"][-1])
    records = map(FileRecord, record["sizes"], record["stamps"], record["digests"], strict=True)
    return SavedCollection(
        root,
        names,
        labels=None if labels is None else np.array(labels, dtype=str),
        skipped=[Skipped(root / name, reason) for name, reason in record["skipped"]],
        ground_truth=record["ground_truth"],
        on_disk=record["on_disk"],
        unreadable_labels=record["unreadable_labels"],
        file_records=dict(zip(names, records, strict=True)),
    )


def locate_photos(
    photos: SavedCollection, record: Record, index_path: Path
) -> SavedCollection | None:
    """Return the collection at whichever likely location holds its photos, or None."""
    directory = index_path.resolve().parent
    for archive in _find_archives(photos, record, directory):
        if found := relocate_photos(photos, [extract_archive(archive)]):
            return replace(found, archive=archive)
    recorded = [(directory / spelling).resolve() for spelling in record["places"]] or [photos.root]
    return relocate_photos(photos, [*recorded, directory / photos.root.name, directory])


def relocate_photos(photos: SavedCollection, roots: list[Path]) -> SavedCollection | None:
    """Return the collection at the root that holds most of its photos, or None if none has any."""
    sample = photos.subset(range(0, len(photos), len(photos) // _SAMPLE_SIZE + 1))
    counts = [_count_present(_change_root(sample, root)) for root in roots]
    return _change_root(photos, roots[counts.index(max(counts))]) if max(counts) else None


def _find_archives(photos: Collection, record: Record, directory: Path) -> Iterator[Path]:
    """Yield the archives that may hold the photos, since their extracted copy is temporary."""
    recorded = [directory / spelling for spelling in record["archive"]]
    for archive in [*recorded, *(directory / path.name for path in recorded[:1])]:
        if archive.is_file():
            yield archive.resolve()
    # Format 1 recorded only the directory in the cache.
    if not recorded and photos.root.is_relative_to(cache_folder()) and not photos.root.is_dir():
        for archive in sorted(directory.glob("*.zip", case_sensitive=False)):
            with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(archive) as opened:
                if any(name.endswith(photos.names[0]) for name in opened.namelist()):
                    yield archive


def _list_spellings(path: Path, index_path: Path) -> list[str]:
    """Return the path relative to the index file's directory, then the absolute path."""
    with suppress(ValueError):  # on Windows no relative path leads to another drive
        return [Path(os.path.relpath(path, index_path.resolve().parent)).as_posix(), str(path)]
    return [str(path)]


def _change_root(photos: SavedCollection, root: Path) -> SavedCollection:
    on_disk = {}
    for name in photos.names:
        if not name.isascii() or name in photos.on_disk:  # a copy may store accents another way
            spellings = (photos.on_disk.get(name, name), name, unicodedata.normalize("NFD", name))
            on_disk[name] = next((s for s in spellings if _get_size(root / s) >= 0), spellings[0])
    skipped = [Skipped(root / os.path.relpath(p, photos.root), why) for p, why in photos.skipped]
    return replace(photos, root=root, on_disk=on_disk, skipped=skipped)


def _count_present(photos: SavedCollection) -> int:
    pairs = zip(photos.names, photos.files, strict=True)
    return sum(0 < _get_size(file) == photos.file_records[name].size for name, file in pairs)


def _get_size(file: PathLike) -> int:
    try:
        return os.stat(file).st_size
    except OSError:
        return -1
