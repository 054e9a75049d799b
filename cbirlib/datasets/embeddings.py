"""Read and check embeddings that were computed outside cbirlib."""

import zipfile
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cbirlib._utils.text import format_list
from cbirlib._utils.typing import Floats
from cbirlib.datasets.collection import Collection
from cbirlib.io.images import expand_path

type EmbeddingSource = ArrayLike | PathLike[str]
"""An array, or the path of a .npy or .npz file."""


def read_embeddings(source: EmbeddingSource, photos: Collection) -> Floats:
    """Return one float32 row for each photo, of shape (len(photos), dimension).

    Row `i` belongs to ``photos.paths[i]``, unless a .npz file also holds an array of file names.
    """
    array, names = _load_source(source)
    if array.ndim != 2 or not array.shape[1]:
        raise ValueError(f"embeddings must have shape (n_photos, dimension), got {array.shape}.")
    if names is not None:
        array = array[_match_rows(names, photos)]
    elif len(array) != len(photos):
        skipped = f", after skipping {len(photos.skipped):,} unreadable" if photos.skipped else ""
        raise ValueError(
            f"embeddings has {len(array):,} rows, but there are {len(photos):,} photos{skipped}; "
            "row i must belong to photos.paths[i]."
        )
    rows = _convert_to_float32(array)
    if len(invalid := np.flatnonzero(~np.isfinite(rows).all(axis=1))):
        listed = format_list(f"{position} ({photos.names[position]})" for position in invalid)
        raise ValueError(f"embeddings must be finite, but has NaN or infinity in row {listed}.")
    return rows


def read_query_embedding(source: EmbeddingSource) -> Floats:
    """Return one float32 vector, of shape (dimension,)."""
    array, _ = _load_source(source)
    if array.shape not in ((array.size,), (1, array.size)):
        raise ValueError(f"embedding must have shape (dimension,), got {array.shape}.")
    vector = _convert_to_float32(array).ravel()
    if not np.isfinite(vector).all():
        raise ValueError("embedding must be finite, but has NaN or infinity.")
    return vector


def _load_source(source: EmbeddingSource) -> tuple[NDArray[Any], list[str] | None]:
    """Return the numeric array, and the file names that a .npz file holds beside it."""
    if not isinstance(source, str | PathLike):
        return np.asarray(source), None
    path = expand_path(source)
    try:
        with path.open("rb") as file:
            content = np.load(file, allow_pickle=False)
            if isinstance(content, np.ndarray):
                return content, None
            arrays = dict(content)
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"{path} is not a .npy or .npz file of numbers and strings; write it with np.save or "
            "np.savez, without object arrays."
        ) from error

    numeric = [key for key, array in arrays.items() if array.dtype.kind in "biuf"]
    keys = [key for key in numeric if key == "embeddings"]
    keys = keys or [key for key in numeric if arrays[key].ndim == 2] or numeric
    if len(keys) != 1:
        raise ValueError(
            f"{path} holds the arrays {format_list(arrays)}; name the one to use 'embeddings'."
        )
    embeddings = arrays[keys[0]]
    strings = [a.astype(str) for a in arrays.values() if a.dtype.kind in "SU" and a.ndim == 1]
    # Class labels repeat, and file names do not.
    names = [a.tolist() for a in strings if len(np.unique(a)) == len(a) == len(embeddings)]
    return embeddings, names[0] if names else None


def _match_rows(names: list[str], photos: Collection) -> list[int]:
    """Return the row of each photo. Rows of files that are not in the collection are unused."""
    rows: dict[int, int] = {}
    for row, name in enumerate(names):
        if (
            len(found := photos.finder.find_matches(name)) == 1
            and rows.setdefault(found[0], row) != row
        ):
            raise ValueError(
                f"The embeddings named {names[rows[found[0]]]!r} and {name!r} both match "
                f"{photos.names[found[0]]!r}; name each by its path below {photos.root}."
            )
    if missing := [name for position, name in enumerate(photos.names) if position not in rows]:
        raise ValueError(
            f"The names in the embeddings file do not identify {format_list(missing)}."
        )
    return [rows[position] for position in range(len(photos))]


def _convert_to_float32(array: NDArray[Any]) -> Floats:
    if array.dtype.kind not in "biuf":
        raise TypeError(f"An embedding must hold real numbers, got dtype {array.dtype}.")
    with np.errstate(over="ignore"):  # the caller reports the infinity
        return array.astype(np.float32)
