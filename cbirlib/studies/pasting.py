"""Queries that only local features can answer: an object from one photo, pasted into another."""

from math import sqrt

import numpy as np
import PIL.Image

from cbirlib._utils.typing import Image, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.retrieval.features import FeatureTable, stack_rows
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.method import Descriptor
from cbirlib.retrieval.workers import extract_row

OBJECT_BOX = (0.25, 0.12, 0.75, 0.88)
"""The part of a `cartons` photo that is mostly carton, as fractions of its width and height."""
SCENE_SIDES = (256, 512)


def paste_object(
    source: Image, scene: Image, random: np.random.Generator, area_fraction: float = 0.2
) -> Image:
    """Cut OBJECT_BOX from `source`, and paste it, scaled and turned, at a random point of `scene`.

    The scene is first resized to a random longer side within SCENE_SIDES. The object covers
    `area_fraction` of it.
    """
    canvas = PIL.Image.fromarray(scene)
    zoom = random.uniform(*SCENE_SIDES) / max(canvas.size)
    canvas = canvas.resize((round(zoom * canvas.width), round(zoom * canvas.height)))
    cutout = PIL.Image.fromarray(source).convert("RGBA")
    cutout = cutout.crop(np.multiply(OBJECT_BOX, 2 * cutout.size).round().tolist())
    scale = sqrt(area_fraction * canvas.width * canvas.height / (cutout.width * cutout.height))
    cutout = cutout.resize((round(scale * cutout.width), round(scale * cutout.height)))
    cutout = cutout.rotate(random.uniform(0, 360), PIL.Image.Resampling.BICUBIC, expand=True)
    left, top = (random.random(2) * np.subtract(canvas.size, cutout.size)).astype(int).tolist()
    canvas.paste(cutout, (left, top), cutout)
    return np.asarray(canvas)


class PastedQueries:
    """`count` photos of a collection, each pasted into a random photo of `scenes`.

    Attributes
    ----------
    sources, images
        The position of each pasted photo, and the resulting query.
    """

    def __init__(self, photos: Collection, scenes: Collection, count: int, seed: int = 0) -> None:
        random = np.random.default_rng(seed)
        self.sources = random.choice(len(photos), count, replace=False)
        self.images = [
            paste_object(
                photos.image(source), scenes.image(int(random.integers(len(scenes)))), random
            )
            for source in self.sources
        ]
        self._features: dict[Descriptor, FeatureTable] = {}

    def rank_sources(self, index: Index) -> Integers:
        """Return each source's rank from 1, counting ties against it."""
        for descriptor in set(index.method.descriptors) - set(self._features):
            self._features[descriptor] = stack_rows(
                [extract_row(image, descriptor) for image in self.images]
            )
        queries = index.pipeline.encode([self._features[each] for each in index.method.descriptors])
        distances = index.pipeline.compute_distances(queries)
        return (distances <= np.take_along_axis(distances, self.sources[:, None], axis=1)).sum(
            axis=1
        )
