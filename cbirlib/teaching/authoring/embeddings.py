"""Compute the embeddings in ``data/embeddings``, with the real models.

``python -m cbirlib.teaching.authoring.embeddings`` computes the rows that are new or whose file has
changed, and drops those that are no longer used. It needs the `deep` extra.
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import numpy as np
import PIL.Image
import typer

from cbirlib._utils.resources import BUILT_IN_COLLECTIONS, DATA
from cbirlib._utils.typing import Floats
from cbirlib.datasets.loading import load_collection
from cbirlib.descriptors import clip, dinov2, precomputed
from cbirlib.descriptors.precomputed import QUERY_EDITS, Table, compute_thumbnail, read_source
from cbirlib.io.atomic import open_atomic
from cbirlib.retrieval.saved_method import make_test_image
from cbirlib.teaching.lessons.lesson19.prompts import list_prompts

PROBE_PATH = "embeddings/probe.png"
"""The image that saving or loading an index embeds, which must not need the network either."""

KEY_COLUMNS = ("paths", "edits", "digests", "texts")


def list_sources(*, with_edits: bool) -> list[tuple[str, str]]:
    """Return the (path, edit) of each row of an image table.

    The edited photos are all of `starter`, and the first of each other collection.
    """
    return [(PROBE_PATH, "none")] + [
        (f"{collection}/{name}", edit)
        for collection, directory in BUILT_IN_COLLECTIONS.items()
        for position, name in enumerate(load_collection(directory).names)
        for edit in QUERY_EDITS
        if edit == "none" or (with_edits and (collection == "starter" or position == 0))
    ]


def update_image_table(
    name: str, sources: list[tuple[str, str]], encode: Callable[..., Floats], *, force: bool
) -> int:
    """Write the table of the images `sources`, and return how many rows were computed."""
    images, digests = zip(*(read_source(*source) for source in sources), strict=True)
    paths, edits = zip(*sources, strict=True)
    table = {
        "paths": np.array(paths),
        "edits": np.array(edits),
        "digests": np.array(digests),
        "shapes": np.array([image.shape[:2] for image in images], dtype=np.int16),
        "thumbnails": np.array([compute_thumbnail(image) for image in images]),
    }
    return _update_table(name, table, images, encode, force=force)


def update_text_table(
    name: str, prompts: Sequence[str], encode: Callable[..., Floats], *, force: bool
) -> int:
    """Write the table of `prompts`, and return how many rows were computed."""
    texts = sorted({clip.normalise_text(prompt) for prompt in prompts})
    return _update_table(name, {"texts": np.array(texts)}, texts, encode, force=force)


def _update_table(
    name: str, table: Table, inputs: Sequence[Any], encode: Callable[..., Floats], *, force: bool
) -> int:
    path = precomputed.EMBEDDINGS_DIRECTORY / f"{name}.npz"
    known = {}
    if path.exists() and not force:
        previous = precomputed.load_table(name)
        known = dict(zip(_get_keys(previous), previous["embeddings"], strict=True))
    keys = _get_keys(table)
    missing = {key: item for key, item in zip(keys, inputs, strict=True) if key not in known}
    if missing:
        known |= zip(missing, encode([*missing.values()]), strict=True)
    columns: dict[str, Any] = table | {"embeddings": np.array([*map(known.get, keys)], np.float16)}
    with open_atomic(path) as file:
        np.savez_compressed(file, **columns)
    precomputed.load_table.cache_clear()
    return len(missing)


def _get_keys(table: Table) -> list[tuple[str, ...]]:
    return list(zip(*(table[name].tolist() for name in KEY_COLUMNS if name in table), strict=True))


def main(
    force: Annotated[bool, typer.Option(help="Recompute every row, as after a new model.")] = False,
) -> None:
    """Update the precomputed embeddings of the built-in photos and the lessons' prompts."""
    if not (DATA / PROBE_PATH).exists():
        PIL.Image.fromarray(make_test_image()).save(DATA / PROBE_PATH, optimize=True)
    jobs: list[tuple[str, Callable[..., int], Any, Callable[..., Floats]]] = [
        ("clip-text", update_text_table, list_prompts(), clip.run_text_encoder),
        ("clip", update_image_table, list_sources(with_edits=False), clip.run_image_encoder),
        ("dinov2", update_image_table, list_sources(with_edits=True), dinov2.run_image_encoder),
    ]
    for name, update_table, inputs, encode in jobs:
        print(f"{name}: computed {update_table(name, inputs, encode, force=force)} rows")


if __name__ == "__main__":
    typer.run(main)
