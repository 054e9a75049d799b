"""Extract the features of a collection, reading only the photos that the cache lacks."""

import sys
import time
from collections.abc import Sequence
from contextlib import closing
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cbirlib._utils.progress import create_progress_bar
from cbirlib._utils.text import format_list
from cbirlib._utils.validation import check_integer
from cbirlib.datasets.collection import Collection
from cbirlib.io import cache
from cbirlib.io.images import MISSING
from cbirlib.retrieval.features import (
    FeatureRow,
    FeatureTable,
    pack_table,
    stack_rows,
    unpack_table,
)
from cbirlib.retrieval.fingerprint import get_feature_cache_key
from cbirlib.retrieval.manifest import FileRecords, read_file_records
from cbirlib.retrieval.method import Descriptor
from cbirlib.retrieval.workers import DescriptorError, Task, get_descriptor_name, run_tasks


class KnownRows(NamedTuple):
    """One descriptor's features for the photos at `positions`, which need no extraction."""

    positions: list[int]
    rows: FeatureTable


def extract_features(
    photos: Collection,
    descriptors: Sequence[Descriptor],
    *,
    jobs: int | None = None,
    records: FileRecords | None = None,
    known: Sequence[KnownRows | None] = (),
) -> tuple[Collection, list[FeatureTable]]:
    """Run each descriptor on each photo.

    Parameters
    ----------
    jobs
        The number of workers, or -1 for one on each core. By default, library descriptors use
        several threads, and a user's function uses one.
    records
        The output of `read_file_records`, if the caller has it.
    known
        For each descriptor, rows that the caller already has.

    Returns
    -------
    The readable photos, with the others moved to `skipped`, and a table for each descriptor.

    Examples
    --------
    >>> from cbirlib import load_collection
    >>> photos, (means,) = extract_features(load_collection(), [lambda image: image.mean((0, 1))])
    >>> means.shape
    (193, 3)
    """
    if jobs not in (None, -1):
        check_integer("jobs", jobs)
    if not len(photos):
        raise ValueError("The collection has no photos; give at least one.")
    start_time, names = time.time(), photos.names
    records = read_file_records(photos) if records is None else records
    unreadable = {position: MISSING for position, name in enumerate(names) if name not in records}
    stamps = {
        position: f"{name} {records[name].stamp}".encode()
        for position, name in enumerate(names)
        if name in records
    }
    builders = [_TableBuilder(descriptor, photos, stamps) for descriptor in descriptors]

    for builder, known_rows in zip(builders, known, strict=False):
        if known_rows is not None and known_rows.positions:
            builder.add_known_rows(known_rows)

    tasks = []
    for position in sorted(set().union(*(builder.missing for builder in builders))):
        needed = [index for index, builder in enumerate(builders) if position in builder.missing]
        name = names[position]
        tasks.append(Task(position, name, photos.files[position], records[name].size, needed))
    if tasks:
        cache.wait_until_settled([records[task.name].stamp for task in tasks])
        unreadable |= _run_and_cache(builders, tasks, jobs)
        if any(builder.key for builder in builders):
            cache.prune_cache(in_use_since=start_time)
    if not unreadable:
        return photos, [builder.table for builder in builders]

    readable = photos.skip_unreadable(unreadable)
    listed = format_list(f"{names[p]} ({unreadable[p]})" for p in sorted(unreadable))
    print(f"Skipped {listed}. Later photos moved up; see index.photos.", file=sys.stderr)
    return readable, [np.delete(builder.table, list(unreadable), axis=0) for builder in builders]


class _TableBuilder:
    """Collects one descriptor's rows from the cache and from the workers."""

    def __init__(
        self, descriptor: Descriptor, photos: Collection, stamps: dict[int, bytes]
    ) -> None:
        self.descriptor, self.photos, self.stamps = descriptor, photos, stamps
        self.key = get_feature_cache_key(descriptor, photos.root)
        self.table: FeatureTable = np.empty(0)
        self.missing = set(stamps)
        self.uncached: list[int] = []
        if self.key:
            self._read_cache(self.key)

    def add_row(self, position: int, row: FeatureRow) -> None:
        self._store([position], stack_rows([row]))
        self.uncached.append(position)

    def add_known_rows(self, known: KnownRows) -> None:
        if self.missing:
            self._store(known.positions, known.rows)
            self.missing.difference_update(known.positions)

    def write_cache(self) -> None:
        if self.uncached and self.key:
            stamps = np.array([self.stamps[position] for position in self.uncached])
            arrays = pack_table("rows", self.table[self.uncached])
            cache.write_arrays(self.key, {"stamps": stamps, **arrays})
        self.uncached = []

    def _read_cache(self, key: str) -> None:
        needed = {stamp: position for position, stamp in self.stamps.items()}
        for entry in cache.list_entries(key):
            stamps = cache.read_entry(entry, ["stamps"]).get("stamps", np.empty(0)).tolist()
            rows = {stamp: row for row, stamp in enumerate(stamps) if stamp in needed}
            if not rows or not (arrays := cache.read_entry(entry)):
                continue
            table, positions = unpack_table("rows", arrays), [needed.pop(stamp) for stamp in rows]
            if len(rows) < len(table):
                # Local features are views, which would keep the whole entry in memory.
                table = deepcopy(table[list(rows.values())])
            if positions == list(range(len(self.photos))):  # the usual case needs no copy
                self.table = table
            else:
                self._store(positions, table)
            self.missing.difference_update(positions)

    def _store(self, positions: list[int], rows: FeatureTable) -> None:
        if not self.table.size:
            self.table = np.empty((len(self.photos), *rows.shape[1:]), rows.dtype)
        elif rows.shape[1:] != self.table.shape[1:]:
            raise DescriptorError(
                f"The descriptor {get_descriptor_name(self.descriptor)} returned {rows[0].size} "
                f"values for {self.photos.names[positions[0]]} but {self.table[0].size} for the "
                "photos before it; it must return the same number for every photo."
            )
        self.table[positions] = rows


def _run_and_cache(
    builders: list[_TableBuilder], tasks: list[Task], jobs: int | None
) -> dict[int, str]:
    """Run the tasks, with checkpoints so that a killed run resumes. Return the read errors."""
    unreadable = {}
    start_time = checkpoint_time = time.monotonic()
    bar = create_progress_bar("Indexing", len(tasks))
    descriptors = [builder.descriptor for builder in builders]
    try:
        with bar, closing(run_tasks(tasks, descriptors, jobs)) as batches:
            for batch in batches:
                for task, result in batch:
                    if isinstance(result, str):
                        if result == MISSING and Path(task.file).is_file():
                            raise FileNotFoundError(
                                f"A worker cannot see {task.file}; "
                                "give every machine the photos at the same path."
                            )
                        unreadable[task.position] = result
                        continue
                    for index, row in zip(task.descriptor_indices, result, strict=True):
                        builders[index].add_row(task.position, row)
                bar.update(len(batch))
                # Growing intervals keep the files few; a kill loses at most a tenth of the work.
                if (now := time.monotonic()) - checkpoint_time > max(1, (now - start_time) / 10):
                    checkpoint_time = now
                    for builder in builders:
                        builder.write_cache()
    finally:
        for builder in builders:
            builder.write_cache()
    return unreadable
