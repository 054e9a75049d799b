"""The exercises of lesson 10, and their usual mistakes."""

from functools import partial
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib.teaching.exercises import Arguments, Exercise


def _convert_to_uint8(values: Floats) -> Image:
    return np.rint(values).clip(0, 255).astype(np.uint8)


def relight(image: Image, gain: float, offset: int) -> Image:
    return _convert_to_uint8(image * gain + offset)


def _draw_lighting(random: np.random.Generator) -> Arguments:
    # With a gain in fifths, no value ends in one half, so every way of rounding agrees.
    gain = float(random.choice([0.4, 0.6, 0.8, 1.2, 1.6]))
    return random.integers(0, 256, (3, 4, 3), dtype=np.uint8), gain, int(random.integers(-60, 60))


def _match_pixels(actual: Any, expected: Image | Floats) -> bool:
    """The same values, and as bytes if the expected ones are."""
    actual = np.asarray(actual)
    if expected.dtype == np.uint8 and actual.dtype != np.uint8:
        return False
    return actual.shape == expected.shape and np.allclose(actual, expected)


_PIXEL = np.array([[[10, 101, 200]]], dtype=np.uint8)

RELIGHT = Exercise(
    "relight",
    relight,
    examples=[(_PIXEL, 0.6, 0), (_PIXEL, 1.0, 100), (_PIXEL, 1.2, -50)],
    random_input=_draw_lighting,
    agrees=_match_pixels,
    mistakes={
        "The values are right, but the type is not. End with `.astype(np.uint8)`.": (
            lambda image, gain, offset: relight(image, gain, offset).astype(float)
        ),
        "Values below 0 wrap around too. Clip at both ends.": (
            lambda image, gain, offset: np.rint(image * gain + offset).clip(max=255) % 256
        ),
        "Values past 255 or below 0 wrap around. Clip them before you go back to `np.uint8`.": (
            lambda image, gain, offset: np.rint(image * gain + offset).astype(int) % 256
        ),
        "Some values are outside 0 to 255. `np.clip` holds them in.": (
            lambda image, gain, offset: np.rint(image * gain + offset)
        ),
        "`astype` cuts the fraction off, so 60.6 becomes 60. Round first, with `np.rint`.": (
            lambda image, gain, offset: (image * gain + offset).clip(0, 255).astype(np.uint8)
        ),
        "The fractions are still there. Round them, and convert to `np.uint8`.": (
            lambda image, gain, offset: (image * gain + offset).clip(0, 255)
        ),
        "You add first, so the gain multiplies the offset too. Multiply, then add.": (
            lambda image, gain, offset: np.rint((image + float(offset)) * gain).clip(0, 255)
        ),
    },
    praise="Noise is made in the same way, with a random offset for each value.",
)


def rank_of_original(distances: Floats, originals: Integers) -> Integers:
    own = distances[np.arange(len(distances)), originals]
    return 1 + (distances < own[:, None]).sum(axis=1)


def _draw_searches(random: np.random.Generator) -> Arguments:
    copies, photos = int(random.integers(2, 6)), int(random.integers(6, 12))
    return random.random((copies, photos)), random.integers(0, photos, copies)


RANK_OF_ORIGINAL = Exercise(
    "rank_of_original",
    rank_of_original,
    examples=[(np.array([[0.1, 0.7, 0.4, 0.9], [0.5, 0.2, 0.6, 0.3]]), np.array([0, 2]))],
    random_input=_draw_searches,
    mistakes={
        "Your ranks start at 0. The first result has rank 1.": (
            lambda distances, originals: rank_of_original(distances, originals) - 1
        ),
        "Each rank is one too high. The original is not nearer than itself, so use `<`.": (
            lambda distances, originals: rank_of_original(distances, originals) + 1
        ),
        "You count from the far end. The smallest distance has rank 1.": (
            lambda distances, originals: rank_of_original(-distances, originals)
        ),
        "`argsort` says which photo is at each rank. You need the rank of a given photo.": (
            lambda d, originals: d.argsort(axis=1)[np.arange(len(d)), originals] + 1
        ),
        "You take copy `i` to be made from photo `i`. Look it up in `originals`.": (
            lambda d, originals: rank_of_original(d, np.arange(len(d)))
        ),
    },
    praise="The share of these that equal 1 is the score of the next section.",
)


def even_light(image: Image, *, axis: tuple[int, ...] | None = (0, 1)) -> Floats:
    return image * 128.0 / image.mean(axis=axis, keepdims=True)


EVEN_LIGHT = Exercise(
    "even_light",
    even_light,
    examples=[
        (np.array([[[20, 10, 30], [60, 30, 10]]], dtype=np.uint8),),
        (np.array([[[10, 20, 40], [10, 20, 40], [100, 20, 40]]], dtype=np.uint8),),
    ],
    random_input=lambda random: (random.integers(1, (250, 150, 80), (4, 5, 3)).astype(np.uint8),),
    mistakes={
        "You use one mean for the whole photo. Give each channel its own: `axis=(0, 1)`.": (
            partial(even_light, axis=None)
        ),
        "You use each pixel's mean. Average over the rows and columns, not the channels.": (
            partial(even_light, axis=(2,))
        ),
        "You use a mean for each column. Average over the rows and the columns: `axis=(0, 1)`.": (
            partial(even_light, axis=(0,))
        ),
        "Leave the values past 255 as they are. Clipping them pulls the mean below 128.": (
            lambda image: even_light(image).clip(0, 255)
        ),
        "Shifting the mean to 128 undoes an offset. To undo a gain, divide.": (
            lambda image: image - image.mean(axis=(0, 1)) + 128
        ),
        "Each channel's mean is now 1. Multiply by 128.": lambda image: even_light(image) / 128,
        "`image * 128` wraps around while it is still `np.uint8`. Divide first, or use 128.0.": (
            lambda image: image * 128 / image.mean(axis=(0, 1))
        ),
    },
    praise="Multiply any channel by any gain, and your result stays the same.",
)


def mirrored_edges(
    histogram: Floats, *, axis: int = 1, types: tuple[int, ...] = (0, 1, 3, 2, 4)
) -> Floats:
    return np.flip(histogram.reshape(4, 4, 5), axis)[..., types].ravel()


MIRRORED_EDGES = Exercise(
    "mirrored_edges",
    mirrored_edges,
    examples=[(np.arange(80.0),)],
    random_input=lambda random: (random.random(80) / 5,),
    mistakes={
        "The sub-images have moved, but a mirror also turns a 45° edge into a 135° one.": (
            partial(mirrored_edges, types=(0, 1, 2, 3, 4))
        ),
        "The edge types are right, but the sub-images must also swap left for right.": (
            lambda histogram: histogram.reshape(16, 5)[:, [0, 1, 3, 2, 4]].ravel()
        ),
        "That is the photo upside down. Reverse the columns of sub-images, not the rows.": (
            partial(mirrored_edges, axis=0)
        ),
        "A vertical edge is still vertical in a mirror. Only the two diagonals swap.": (
            partial(mirrored_edges, types=(1, 0, 3, 2, 4))
        ),
        "Reversing all 80 values also reverses the rows and the types. Reshape to (4, 4, 5).": (
            lambda histogram: histogram[::-1]
        ),
    },
    praise="Search with both histograms and keep the smaller distance, and a mirror fools no one.",
)

EXERCISES = (RELIGHT, RANK_OF_ORIGINAL, EVEN_LIGHT, MIRRORED_EDGES)
