"""Record the files of an index, and find out later which of them have changed."""

# A Path object for every file would be too slow.
# ruff: noqa: PTH116, PTH123

import hashlib
import os
from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

from cbirlib.datasets.collection import Collection
from cbirlib.datasets.discovery import list_image_files
from cbirlib.datasets.names import normalise_file_name
from cbirlib.io.cache import format_file_stamp

_UNREADABLE = "unreadable"


class FileRecord(NamedTuple):
    """The state of a photo's file when its features were extracted."""

    size: int
    stamp: str = ""
    """From `format_file_stamp`. A copy of the file has another."""
    digest: str = ""
    """A hash of its content, computed when the index is first saved."""


type FileRecords = dict[str, FileRecord]
"""The record of each photo, by name."""


class Changes(NamedTuple):
    """The names of the photos that differ from an index's records."""

    modified: list[str]
    deleted: list[str]
    added: list[str]


def read_file_records(photos: Collection) -> FileRecords:
    """Return the size and stamp of each photo whose file exists."""
    records = {}
    for name, file in zip(photos.names, photos.files, strict=True):
        try:
            status = os.stat(file)
        except OSError:
            continue
        records[name] = FileRecord(status.st_size, format_file_stamp(status))
    return records


def add_digests(photos: Collection, records: FileRecords) -> FileRecords:
    """Return a record for every photo, with a digest if the file is as it was when described."""
    current, completed = read_file_records(photos), {}
    for name, file in zip(photos.names, photos.files, strict=True):
        record = records.get(name) or current.get(name) or FileRecord(-1)
        if record == current.get(name):
            record = record._replace(digest=_hash_file(file))
        completed[name] = record
    return completed


def list_unindexed(photos: Collection) -> list[str]:
    """Return the names of the image files below the collection's root that are not in it."""
    if not photos.root.is_dir():
        return []
    indexed = set(photos.names)
    files = (file for file in list_image_files(photos.root) if file not in indexed)
    return sorted(name for name in map(normalise_file_name, files) if name not in indexed)


def find_changes(photos: Collection, records: FileRecords, unindexed: Container[str]) -> Changes:
    """Compare the files with their records. The names in `unindexed` do not count as added."""
    current, modified, deleted = read_file_records(photos), [], []
    for name, file in zip(photos.names, photos.files, strict=True):
        if name not in current:
            deleted.append(name)
        elif not _is_unchanged(file, records[name], current[name]):
            modified.append(name)
    return Changes(modified, deleted, [n for n in list_unindexed(photos) if n not in unindexed])


def match_files(photos: Collection, current: FileRecords, saved: FileRecords) -> dict[int, str]:
    """Return, by position, the name in `saved` of each photo whose content is recorded there."""
    # Format 1 recorded no digests, and an equal size does not show that a file is unchanged.
    by_digest = {record.digest: name for name, record in saved.items() if record.digest}
    by_digest.pop(_UNREADABLE, None)
    sizes, matches = {saved[name].size for name in by_digest.values()}, {}
    for position, (name, file) in enumerate(zip(photos.names, photos.files, strict=True)):
        if name not in current or current[name].size not in sizes:
            continue
        if name in saved and saved[name].stamp == current[name].stamp:
            matches[position] = name
        elif (digest := _hash_file(file)) in by_digest:
            matches[position] = by_digest[digest]
    return matches


def _is_unchanged(file: str, recorded: FileRecord, current: FileRecord) -> bool:
    if recorded.size != current.size:
        return False
    # Format 1 recorded only sizes.
    return recorded.stamp in ("", current.stamp) or recorded.digest == _hash_file(file)


def _hash_file(file: str) -> str:
    with suppress(OSError), open(file, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:24]
    return _UNREADABLE
