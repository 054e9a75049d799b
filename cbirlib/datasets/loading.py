"""Load a collection from a directory, an archive or a name. Taught in lesson 14."""

import os
from collections import Counter
from pathlib import Path

import numpy as np

from cbirlib._utils.resources import BUILT_IN_COLLECTIONS, STARTER
from cbirlib.datasets.archives import extract_archive
from cbirlib.datasets.collection import Collection, GroundTruth, LabelTable
from cbirlib.datasets.discovery import find_images
from cbirlib.datasets.downloads import DOWNLOADS, fetch_collection
from cbirlib.datasets.ground_truth import read_ground_truth
from cbirlib.datasets.labels import read_labels
from cbirlib.datasets.layout import infer_classes
from cbirlib.datasets.names import NameFinder, normalise_file_name
from cbirlib.io.images import PathLike, expand_path


def load_collection(
    source: PathLike | None = None,
    *,
    labels: PathLike | None = None,
    ground_truth: PathLike | None = None,
) -> Collection:
    """Load the images of a directory or an archive. Unreadable files are listed in `skipped`.

    Parameters
    ----------
    source
        A directory, a zip or tar archive, or a name. The default is `CBIRLIB_COLLECTION` if set,
        or else "starter". "corel1k" and "flowers" are downloaded once. Built in are "starter"
        (from GCompris and Stellarium), "cartons" and "produce" (from the Grocery Store Dataset of
        Klasson, Zhang and Kjellström) and "clothing" (from Alexey Grigorev's clothing dataset).
    labels
        A CSV table of file and class. Without it, subdirectories are the classes.
    ground_truth
        A file of each query's relevant images, in UCID's format or as TREC qrels.

    Returns
    -------
    The readable images in natural order of their paths, with their labels and ground truth.

    Examples
    --------
    >>> load_collection()
    <Collection: 193 photos, 8 classes>
    >>> load_collection("cartons")
    <Collection: 372 photos, 31 classes>
    """
    root, archive = _resolve_source(source)
    files = find_images(root)
    if not files:
        raise ValueError(f"There are no photos in {source or root}; choose a directory of images.")
    # Two files whose names differ only in Unicode normalisation must keep those names.
    name_counts = Counter(map(normalise_file_name, files))
    names = [
        name if name_counts[name := normalise_file_name(file)] == 1 else file for file in files
    ]

    # Unreadable files are included here, so that labels and ground truth may name them.
    label_table = None
    if labels is None:
        classes = infer_classes(root, files)
    else:
        path = _find_table(root, labels).resolve()
        mtime_ns, listed = path.stat().st_mtime_ns, read_labels(path, NameFinder(names))
        classes = [listed.get(name, "") for name in names]
        label_table = LabelTable(path, mtime_ns, frozenset(listed))
    judgements = None
    if ground_truth is not None:
        judgements = read_ground_truth(_find_table(root, ground_truth), NameFinder(names))
    collection = Collection(
        root,
        names,
        labels=np.array(classes) if classes and any(classes) else None,
        ground_truth=judgements,
        on_disk={name: file for name, file in zip(names, files, strict=True) if name != file},
        archive=archive,
        label_table=label_table,
    )
    reasons = {index: reason for index, reason in enumerate(files.values()) if reason}
    return collection.skip_unreadable(reasons)


def load_ground_truth(
    file: PathLike, photos: Collection, query_photos: Collection | None = None
) -> GroundTruth:
    """Read judgements of `photos`, for its own photos as queries or for `query_photos`."""

    def make_finder(collection: Collection) -> NameFinder:
        return NameFinder([*collection.names, *collection.unreadable_labels])

    query_finder = None if query_photos is None else make_finder(query_photos)
    return read_ground_truth(_find_table(photos.root, file), make_finder(photos), query_finder)


def resolve_directory(source: PathLike | None) -> Path:
    """Return the directory that holds a source's images, after any download or extraction."""
    return _resolve_source(source)[0]


def _resolve_source(source: PathLike | None) -> tuple[Path, Path | None]:
    """Return a source's directory, and the archive that it was extracted from, if any."""
    if source is None:
        source = os.environ.get("CBIRLIB_COLLECTION") or STARTER
    if not isinstance(source, str | os.PathLike) or source == "":
        raise TypeError(
            f"Expected a directory, an archive or a collection's name, got {source!r:.60}."
        )
    path = expand_path(source)
    if path.is_dir():
        return path.resolve(), None
    if path.is_file():
        return extract_archive(path.resolve()), path.resolve()
    name = source.strip().lower().replace("-", "") if isinstance(source, str) else ""
    if name in BUILT_IN_COLLECTIONS:
        return BUILT_IN_COLLECTIONS[name], None
    if name in DOWNLOADS:
        return fetch_collection(name), None
    raise FileNotFoundError(
        f"There is no directory or archive at {path}; "
        f"give a path that exists, or one of {', '.join([*BUILT_IN_COLLECTIONS, *DOWNLOADS])}."
    )


def _find_table(root: Path, file: PathLike) -> Path:
    """Resolve a path against the working directory, or else against the collection's root."""
    if not isinstance(file, str | os.PathLike):
        raise TypeError(f"Expected the path of a text file, got {type(file).__name__}.")
    for path in (expand_path(file), root / file):
        if path.is_file():
            return path
    raise FileNotFoundError(f"There is no file {file}, here or in {root}; check its path.")
