"""Make the harder queries: a distorted photo, and a photo in clutter."""

import numpy as np
import PIL.Image

from cbirlib._utils.typing import Image
from cbirlib.distortions import distort

GEOMETRIC_DISTORTIONS = ("rotation", "crop", "shear")
PHOTOMETRIC_DISTORTIONS = ("lighting", "glare", "noise", "blur", "jpeg")
STRENGTH_RANGE = 0.4, 0.8
AREA_RANGE = 0.25, 0.4
"""The fraction of the scene that the subject covers."""


def distort_query(image: Image, random: np.random.Generator) -> Image:
    """Apply one geometric and one photometric distortion, at random strengths."""
    for kinds in GEOMETRIC_DISTORTIONS, PHOTOMETRIC_DISTORTIONS:
        strength, seed = random.uniform(*STRENGTH_RANGE), int(random.integers(2**32))
        image = distort(image, random.choice(kinds), strength, seed=seed)
    return image


def paste_into_scene(subject: Image, scene: Image, random: np.random.Generator) -> Image:
    """Paste `subject`, scaled and turned, near the centre of `scene`, and distort the lighting."""
    canvas, patch = PIL.Image.fromarray(scene), PIL.Image.fromarray(subject).convert("RGBA")
    scale = np.sqrt(random.uniform(*AREA_RANGE) * np.prod(canvas.size) / np.prod(patch.size))
    patch = patch.resize((max(1, round(scale * patch.width)), max(1, round(scale * patch.height))))
    patch = patch.rotate(random.uniform(-20, 20), PIL.Image.Resampling.BICUBIC, expand=True)
    left, top = np.subtract(canvas.size, patch.size) * random.uniform(0.2, 0.8, 2)
    canvas.paste(patch, (round(left), round(top)), patch)
    kind, seed = random.choice(PHOTOMETRIC_DISTORTIONS), int(random.integers(2**32))
    return distort(np.asarray(canvas), kind, random.uniform(*STRENGTH_RANGE), seed=seed)
