"""Embeddings that ship in ``data/embeddings``, so that the lessons need no neural network.

An image is matched by content. A 4 × 4 thumbnail selects candidates; each candidate's built-in file
is then decoded on this machine and compared with the image pixel by pixel. No stored value
therefore depends on the exact output of a JPEG decoder.
"""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from cbirlib._utils.resources import DATA
from cbirlib._utils.typing import Floats, Image
from cbirlib._utils.validation import check_image
from cbirlib.colour import luma
from cbirlib.distortions import multiply
from cbirlib.io.images import INDEX_MAX_SIDE, read_image

EMBEDDINGS_DIRECTORY = DATA / "embeddings"
PIXEL_TOLERANCE = 2
THUMBNAIL_TOLERANCE = 5

type Table = dict[str, NDArray[Any]]


def _shuffle_pixels(image: Image) -> Image:
    return np.random.default_rng(0).permutation(image.reshape(-1, 3)).reshape(image.shape)


QUERY_EDITS: dict[str, Callable[[Image], Image]] = {
    "none": lambda image: image,
    "grey": lambda image: check_image(luma(image) / 255),
    "red and blue swapped": lambda image: image[..., ::-1],
    "dim light": lambda image: multiply(image, 0.4),
    "upside down": lambda image: image[::-1],
    "pixels shuffled": _shuffle_pixels,
}
"""The edits of lesson 13. A row of an image table is a built-in file and one of these."""


@cache
def load_table(name: str) -> Table:
    """Return the columns of ``data/embeddings/<name>.npz``."""
    with np.load(EMBEDDINGS_DIRECTORY / f"{name}.npz") as archive:
        return dict(archive)


def compute_thumbnail(image: Image) -> Image:
    """Return the mean RGB values of a 4 × 4 grid, with shape (48,)."""
    return np.asarray(PIL.Image.fromarray(image).resize((4, 4), PIL.Image.Resampling.BOX)).ravel()


def read_source(path: str, edit: str) -> tuple[Image, str]:
    """Return the edited pixels of the file at `path` under ``data``, and the file's digest."""
    content = (DATA / path).read_bytes()
    image = read_image(content, max_side=INDEX_MAX_SIDE)
    return QUERY_EDITS[edit](image), hashlib.sha256(content).hexdigest()[:16]


def find_image_embedding(name: str, image: Image) -> Floats | None:
    """Return the embedding of `image` in the table `name`, or None if it has no such image."""
    table = load_table(name)
    rows = np.flatnonzero((table["shapes"] == image.shape[:2]).all(axis=1))
    if not len(rows):
        return None
    errors = np.abs(table["thumbnails"][rows] - compute_thumbnail(image).astype(int)).max(axis=1)
    candidates = rows[np.argsort(errors)][: np.count_nonzero(errors <= THUMBNAIL_TOLERANCE)]
    for row in candidates:
        try:
            expected, digest = read_source(table["paths"][row], table["edits"][row])
        except OSError:  # the built-in file was deleted or damaged
            continue
        error = np.abs(expected.astype(np.int16) - image).max()
        if digest == table["digests"][row] and error <= PIXEL_TOLERANCE:
            return _get_embedding(table, row)
    return None


def find_text_embedding(name: str, text: str) -> Floats | None:
    """Return the embedding of `text` in the table `name`, or None if it has no such text."""
    table = load_table(name)
    rows = np.flatnonzero(table["texts"] == text)
    return _get_embedding(table, rows[0]) if len(rows) else None


def find_or_compute[T](
    inputs: Sequence[T],
    find: Callable[[T], Floats | None] | None,
    compute: Callable[[list[T]], Floats],
) -> Floats:
    """Return one embedding per input. Those that `find` lacks go to `compute` in a single call."""
    if not len(inputs):
        raise ValueError("Expected at least one image or text to embed, got none.")
    found = [find(item) if find else None for item in inputs]
    missing = [item for item, row in zip(inputs, found, strict=True) if row is None]
    computed = iter(compute(missing) if missing else ())
    return np.stack([next(computed) if row is None else row for row in found])


def _get_embedding(table: Table, row: int) -> Floats:
    embedding = table["embeddings"][row].astype(np.float32)  # stored as float16
    return embedding / np.linalg.norm(embedding)
