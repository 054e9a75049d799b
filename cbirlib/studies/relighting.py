"""A collection in which colour misleads: half of its photos are edited to look taken at night."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import PIL.Image

from cbirlib._utils.typing import Image
from cbirlib.datasets.collection import Collection

SODIUM_GAINS, TWILIGHT_GAINS = (0.8, 0.5, 0.2), (0.3, 0.4, 0.7)
"""The factors of red, green and blue under each light."""
NIGHT_GAMMA, NOISE_LEVELS = 1.5, 2


def simulate_night(image: Image, random: np.random.Generator) -> Image:
    """Darken the shadows, tint the photo by one of the two lights, and add sensor noise."""
    gains = random.choice([SODIUM_GAINS, TWILIGHT_GAINS])
    pixels = 255 * (image / 255) ** NIGHT_GAMMA * gains + random.normal(
        0, NOISE_LEVELS, image.shape
    )
    return np.asarray(pixels.round().clip(0, 255), dtype=np.uint8)


def relight_photos(photos: Collection, output_directory: Path, seed: int = 0) -> Collection:
    """Return a copy of `photos` in `output_directory`, with a random half edited."""
    random = np.random.default_rng(seed)
    for position, is_night in enumerate(random.permutation(len(photos)) % 2):
        image, path = photos.image(position), output_directory / photos.names[position]
        path.parent.mkdir(parents=True, exist_ok=True)
        PIL.Image.fromarray(simulate_night(image, random) if is_night else image).save(path, "PNG")
    return replace(photos, root=output_directory, on_disk={})
