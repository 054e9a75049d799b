"""Feature tables: what one descriptor gives for many photos, with one row for each photo.

A table of global descriptors is a float32 array of shape (n_photos, dimension). A table of local
descriptors is an object array of shape (n_photos,) that holds `LocalFeatures`.
"""

from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbirlib._utils.typing import Floats
from cbirlib.descriptors.local_features import LocalFeatures

type FeatureTable = NDArray[Any]
type FeatureRow = Floats | LocalFeatures

_HASH_BATCH_SIZE = 1024


def is_local(table: FeatureTable) -> bool:
    """Return whether the table holds local features."""
    return table.dtype == object


def stack_rows(rows: Sequence[FeatureRow]) -> FeatureTable:
    """Return the table that has these rows."""
    return np.array(rows, dtype=object if isinstance(rows[0], LocalFeatures) else np.float32)


def count_values(table: FeatureTable) -> int:
    """Return the mean number of descriptor values for each photo."""
    if is_local(table):
        return round(sum(row.descriptors.size for row in table) / len(table))
    return int(table.shape[1])


def pack_table(
    name: str, table: FeatureTable, join: Callable[[Any], Any] = np.concatenate
) -> dict[str, Any]:
    """Convert a table to numeric arrays, under `name` or names below it, for saving.

    `join` combines the photos' local features. With `list`, they stay as chunks for `write_npz`.
    """
    if not is_local(table):
        return {name: table}
    return {
        f"{name}/counts": np.array([len(row.keypoints) for row in table]),
        f"{name}/keypoints": join([row.keypoints for row in table]),
        f"{name}/descriptors": join([row.descriptors for row in table]),
    }


def unpack_table(name: str, arrays: Mapping[str, NDArray[Any]]) -> FeatureTable:
    """Invert `pack_table`."""
    if name in arrays:
        return arrays[name]
    splits = np.cumsum(arrays[f"{name}/counts"])[:-1]
    columns = (np.split(arrays[f"{name}/{key}"], splits) for key in ("keypoints", "descriptors"))
    return stack_rows(list(map(LocalFeatures, *columns, strict=True)))


def hash_rows(tables: Sequence[FeatureTable]) -> NDArray[np.uint64]:
    """Return a hash of each photo's rows in all the tables, of shape (n_photos,)."""
    hashes = [sha256() for _ in range(len(tables[0]))]
    for table in tables:
        for start in range(0, len(table), _HASH_BATCH_SIZE):
            batch = slice(start, start + _HASH_BATCH_SIZE)
            for row_hash, row in zip(
                hashes[batch], np.ascontiguousarray(table[batch]), strict=True
            ):
                for array in (row.keypoints, row.descriptors) if is_local(table) else (row,):
                    row_hash.update(np.ascontiguousarray(array))
    return np.frombuffer(b"".join(row_hash.digest()[:8] for row_hash in hashes), "<u8")
