"""Load a saved index. Taught in lesson 14."""

import sys
from pathlib import Path
from typing import Any

from cbirlib._utils.text import format_list
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import resolve_directory
from cbirlib.io.images import PathLike, expand_path
from cbirlib.io.index_file import make_damage_error, read_index_file
from cbirlib.io.index_migration import Arrays
from cbirlib.retrieval.features import FeatureTable, is_local, unpack_table
from cbirlib.retrieval.fingerprint import get_stage_versions
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.manifest import Changes, find_changes
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.registry import MethodLike, make_method
from cbirlib.retrieval.saved_collection import (
    SavedCollection,
    deserialise_collection,
    locate_photos,
    relocate_photos,
)
from cbirlib.retrieval.saved_method import (
    match_probes,
    probe_descriptors,
    probe_distances,
    rebuild_method,
    summarise_probe,
)


def load_index(
    file: PathLike, *, photos: Collection | PathLike | None = None, method: MethodLike | None = None
) -> Index:
    """Open a saved index. It searches even if all its photos have moved or gone.

    Parameters
    ----------
    file
        A file from `Index.save`.
    photos
        Where the photos are now, if they are neither at their old path nor beside the file.
    method
        Your own descriptor or `Method`, if the index was built with one: a file holds no code.

    Returns
    -------
    The index. Photos that were modified or deleted since are reported, and left out of searches.

    Examples
    --------
    >>> import tempfile
    >>> from cbirlib import build_index
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     build_index(method="hsv").save(f"{directory}/starter.cbir")
    ...     load_index(f"{directory}/starter.cbir")
    <Index of 193 photos by hsv, 288 values each>
    """
    path = expand_path(file)
    header, arrays = read_index_file(path)
    try:
        record, saved = header["photos"], deserialise_collection(header["photos"])
        features = _unpack_features(arrays, len(saved))
        name, is_named = header["method"]["name"], header["method"]["named"]
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise make_damage_error(path, error) from error
    if method is None and not is_named:
        raise ValueError(
            f"{path} was built with your own method {name!r}, and a file holds no code; "
            "give it again, as in load_index(file, method=...)."
        )
    located = locate_photos(saved, record, path) if photos is None else _find_in(saved, photos)

    mismatch = f"{path} was built with a method {name!r} that differs from " + (
        "this version of cbirlib's, so results would be wrong; build the index again."
        if method is None
        else "the one given; give the same Method, with its options, or build the index again."
    )
    try:
        index = _restore_index(located or saved, header["method"], method, features, arrays)
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise ValueError(mismatch) from error

    if located is None:
        print(
            f"The indexed photos are no longer in {saved.root}. Searching works, but to see them, "
            "give their directory as photos.",
            file=sys.stderr,
        )
    elif any(changes := find_changes(located, saved.file_records, set(record["unindexed"]))):
        stale_names = {*changes.modified, *changes.deleted}
        index.stale = [position for position, n in enumerate(saved.names) if n in stale_names]
        print(_format_changes(changes, located, path), file=sys.stderr)
    return index


def _unpack_features(arrays: Arrays, photo_count: int) -> list[FeatureTable]:
    part_count = len({name.split("/")[1] for name in arrays if name.startswith("features/")})
    tables = [unpack_table(f"features/{number}", arrays) for number in range(part_count)]
    if not tables or not all(
        len(t) == photo_count and (t.ndim == 2 or is_local(t)) for t in tables
    ):
        raise ValueError("its numbers of photos and feature rows differ")
    return tables


def _find_in(saved: SavedCollection, source: Collection | PathLike) -> SavedCollection:
    directory = source.root if isinstance(source, Collection) else resolve_directory(source)
    if located := relocate_photos(saved, [directory, directory / saved.root.name]):
        return located
    raise ValueError(
        f"{directory} does not hold the indexed photos, such as {saved.names[0]!r}; "
        "give the directory that does, or build a new index."
    )


def _restore_index(
    photos: SavedCollection,
    record: dict[str, Any],
    method: MethodLike | None,
    features: list[FeatureTable],
    arrays: Arrays,
) -> Index:
    """Make the index, and raise ValueError if the method's output is not what was saved."""
    if not isinstance(method, Method):
        call = record["call"]
        method = rebuild_method(call if method is None else call | {"arguments": [method]})
    elif record["call"]["options"].get("approximate"):
        method = make_method(method, approximate=True)
    probes = list(_select_group(arrays, "check").values())
    test_features = probe_descriptors(method)
    if not match_probes([*map(summarise_probe, test_features)], probes[: len(test_features)]):
        raise ValueError("The features of the test image differ.")

    versions = get_stage_versions(method).items()
    if any(record["stage_versions"].get(stage, version) != version for stage, version in versions):
        return Index(photos, method, features, file_records=photos.file_records)  # fit again
    state = _select_group(arrays, "state")
    index = Index(photos, method, features, state=state, file_records=photos.file_records)
    if not match_probes(
        probe_distances(index.pipeline, test_features), probes[len(test_features) :]
    ):
        raise ValueError("The distances differ.")
    return index


def _select_group(arrays: Arrays, group: str) -> Arrays:
    prefix = f"{group}/"
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


def _format_changes(changes: Changes, photos: Collection, path: Path) -> str:
    summary = ", ".join(
        f"{len(names):,} {kind} ({format_list(map(repr, names), 3)})"
        for kind, names in changes._asdict().items()
        if names
    )
    return (
        f"Photos have changed since {path.name} was saved, and searches leave them out: {summary}. "
        f'To update it, run: cbirlib index "{photos.archive or photos.root}" -o "{path}"'
    )
