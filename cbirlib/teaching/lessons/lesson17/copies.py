"""The edited photos of lesson 17."""

import atexit
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageOps

from cbirlib import distortions
from cbirlib._utils.typing import Image, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection
from cbirlib.hashing import score_pairs
from cbirlib.io.images import read_image
from cbirlib.retrieval.duplicates import Duplicates
from cbirlib.studies.copies import EDITS, plant_copies
from cbirlib.teaching.examples import load_built_in, starter_photos

CARTON_VIEWS = [39, 44, 88, 89, 91, 37, 38]
"""Positions in `cartons` of photos that were taken moments apart."""


def _cut_edges(image: Image, fraction: float) -> Image:
    return image[int(fraction * len(image)) :, int(fraction * image.shape[1]) :]


def _pad_sides(image: Image, fraction: float) -> Image:
    border = round(fraction * image.shape[1]), 0
    return np.asarray(ImageOps.expand(PIL.Image.fromarray(image), border))


def _cover_bottom(image: Image, fraction: float) -> Image:
    covered = image.copy()
    covered[len(image) - round(fraction * len(image)) :] = 255
    return covered


ADJUSTABLE_EDITS: dict[str, Callable[[Image, float], Image]] = {
    "shrink": lambda image, amount: read_image(
        image, max_side=max(1, round(max(image.shape) * (1 - 0.85 * amount)))
    ),
    "recompress": lambda image, amount: distortions.compress(image, round(95 - 90 * amount)),
    "darken": lambda image, amount: distortions.multiply(image, 1 - 0.8 * amount),
    "mirror": lambda image, amount: image[:, ::-1] if amount else image,
    "turn": lambda image, amount: distortions.rotate(image, 30 * amount),
    "crop": lambda image, amount: _cut_edges(image, amount / 2),
    "pad": lambda image, amount: _pad_sides(image, amount / 2),
    "caption bar": lambda image, amount: _cover_bottom(image, amount / 3),
}
"""Each takes an image and an amount in [0, 1]."""


def apply_edits(image: Image, *names: str) -> Image:
    """Apply some of the edits in `cbirlib.studies.copies.EDITS`, with a fixed seed."""
    edits = {name: edit for kind in EDITS.values() for name, edit in kind.items()}
    picture = PIL.Image.fromarray(image)
    for name in names:
        picture = edits[name](picture, np.random.default_rng(2))
    return np.asarray(picture)


@cache
def load_planted() -> Collection:
    """Return 40 built-in photos and three copies each of 30. A photo's class is its source."""
    directory = Path(tempfile.mkdtemp(prefix="cbirlib-copies-"))
    atexit.register(shutil.rmtree, directory, ignore_errors=True)
    originals = starter_photos().paths[::6] + load_built_in("cartons").subset(CARTON_VIEWS).paths
    plant_copies(originals, directory, source_count=30)
    return load_collection(directory)


def score_duplicates(duplicates: Duplicates) -> tuple[float, float]:
    """Return precision and recall over pairs, for a result on `load_planted()`."""
    return score_pairs(duplicates.labels, np.asarray(duplicates.photos.labels))


def measure_recall_by_kind(groups: Integers) -> dict[str, float]:
    """Return, for each kind of edit, the fraction of its copies in their original's group."""
    sources, edits = np.array([name[:-4].split("/") for name in load_planted().names]).T
    is_found = groups == groups[edits == "original"][sources.astype(int)]
    return {kind: float(is_found[np.isin(edits, list(EDITS[kind]))].mean()) for kind in EDITS}
