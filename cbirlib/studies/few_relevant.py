"""A synthetic task with a few relevant photos for each query, like UCID. Lesson 10."""

from os import PathLike
from pathlib import Path

import numpy as np
import PIL.Image

from cbirlib._utils.resources import STARTER
from cbirlib._utils.typing import Image
from cbirlib._utils.validation import check_integer
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection
from cbirlib.distortions import distort

GROUND_TRUTH_FILE_NAME = "ground_truth.txt"
_GEOMETRIC_DISTORTIONS = ("rotation", "shear")
_DEGRADATIONS = ("lighting", "glare", "occlusion", "blur", "noise")


def few_relevant_task(
    output_directory: str | PathLike[str],
    photos: Collection | None = None,
    *,
    queries: int = 60,
    seed: int = 0,
) -> Collection:
    """Write photos, simulated retakes of some of them, and ground truth in UCID's format.

    A query's relevant photos are its one to four retakes, and the other photos are distractors.
    Retakes are synthetic, so scores on this task do not predict scores on UCID.

    Parameters
    ----------
    output_directory
        A new or empty directory.
    photos
        The source collection; by default, the starter photos.
    queries
        The maximum number of queries.
    seed
        Seeds the choice of queries and the distortions.

    Returns
    -------
    The written collection, with its ground truth.
    """
    photos = load_collection(STARTER) if photos is None else photos
    rng, root = np.random.default_rng(seed), Path(output_directory).expanduser()
    query_positions = rng.permutation(len(photos))[: check_integer("queries", queries)]
    root.mkdir(parents=True, exist_ok=True)
    if any(root.iterdir()):
        raise FileExistsError(f"{root} is not empty; output_directory must be new or empty.")

    lines = []
    for position in range(len(photos)):
        image, name = photos.image(position), f"photo{position:04}"
        PIL.Image.fromarray(image).save(root / f"{name}.jpg", quality=90)
        if position in query_positions:
            lines.append(f"{name}.jpg:")
            for number in range(1, rng.integers(1, 5) + 1):
                file = f"{name}_retake{number}.jpg"
                PIL.Image.fromarray(simulate_retake(image, rng)).save(root / file, quality=90)
                lines.append(f"   {file}")
    (root / GROUND_TRUTH_FILE_NAME).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return load_collection(root, ground_truth=root / GROUND_TRUTH_FILE_NAME)


def simulate_retake(image: Image, rng: np.random.Generator) -> Image:
    """Apply a random geometric distortion, a crop and one degradation to `image`."""
    for kind in (rng.choice(_GEOMETRIC_DISTORTIONS), "crop", rng.choice(_DEGRADATIONS)):
        image = distort(image, kind, rng.uniform(0.1, 0.5), seed=int(rng.integers(2**32)))
    return image
