"""Load the collection or the indexes that a command line names."""

from collections.abc import Callable, Sequence
from pathlib import Path

import typer

import cbirlib as cbir
from cbirlib.cli.output import escape_for_terminal
from cbirlib.io.index_file import is_index_file
from cbirlib.retrieval.approximate import FaissSearch
from cbirlib.retrieval.building import build_indexes


def load_reported_collection(
    source: str | Path | None, labels: Path | None = None, ground_truth: Path | None = None
) -> cbir.Collection:
    """Load a collection, and name each skipped file on standard error."""
    photos = cbir.load_collection(source, labels=labels, ground_truth=ground_truth)
    for path, reason in photos.skipped:
        typer.echo(escape_for_terminal(f"Skipped {path}: {reason}"), err=True)
    return photos


def open_indexes(
    source: str | None,
    method_names: Sequence[str],
    *,
    labels: Path | None = None,
    embeddings: Path | None = None,
    approximate: bool = False,
    check_photos: Callable[[cbir.Collection], object] = len,
) -> list[cbir.Index]:
    """Load a saved index, or build one for each method and for the embeddings.

    `check_photos` may refuse the collection before any time is spent on indexing it.
    """
    methods = [cbir.make_method(name, approximate=approximate) for name in method_names]
    if source and is_index_file(source):
        saved = cbir.load_index(source)
        if labels or embeddings or any(method.name != saved.method.name for method in methods):
            raise ValueError(
                f"{source} is a saved index, with its own labels and the method "
                f"{saved.method.name}; give the photos' directory to use others."
            )
        if approximate and not isinstance(saved.method.search, FaissSearch):
            raise ValueError(
                f"{source} is a saved index with an exact search; to change that, run "
                "cbirlib index on its photos with --approximate."
            )
        check_photos(saved.photos)
        return [saved]
    photos = load_reported_collection(source, labels)
    check_photos(photos)
    if embeddings is None:
        return build_indexes(photos, methods or [cbir.make_method(approximate=approximate)])
    given = cbir.build_index(photos, embeddings=embeddings, approximate=approximate)
    return [given, *build_indexes(photos, methods)] if methods else [given]


def open_index(
    source: str | None,
    method_name: str | None,
    *,
    labels: Path | None = None,
    embeddings: Path | None = None,
    approximate: bool = False,
) -> cbir.Index:
    """Load a saved index, or build one."""
    if method_name and embeddings:
        raise ValueError("Give either --method or --embeddings, not both.")
    method_names = [method_name] if method_name else []
    return open_indexes(
        source, method_names, labels=labels, embeddings=embeddings, approximate=approximate
    )[0]
