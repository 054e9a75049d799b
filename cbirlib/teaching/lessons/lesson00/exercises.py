"""The exercises of lesson 00, and their usual mistakes."""

import numpy as np

from cbirlib._utils.typing import Booleans, Floats, Image
from cbirlib.teaching.exercises import Exercise


def mean_colour(image: Image) -> Floats:
    return image.mean(axis=(0, 1))


MEAN_COLOUR = Exercise(
    "mean_colour",
    mean_colour,
    examples=[(np.array([[[200, 0, 0], [100, 0, 0]], [[0, 0, 200], [100, 40, 0]]], np.uint8),)],
    random_input=lambda random: (random.integers(0, 256, (*random.integers(4, 9, 2), 3), "uint8"),),
    mistakes={
        "That mixes red, green and blue into one number. Tell `mean` which axes to average.": (
            lambda image: image.mean()
        ),
        "That averages each pixel's three channels. Keep axis 2, and average over the others.": (
            lambda image: image.mean(axis=2)
        ),
        "That gives one colour for each column. Average over axis 1 as well.": (
            lambda image: image.mean(axis=0)
        ),
        "That gives one colour for each row. Average over axis 0 as well.": (
            lambda image: image.mean(axis=1)
        ),
        "That gives one number for each row. The rows are axis 0, and the columns axis 1.": (
            lambda image: image.mean(axis=(1, 2))
        ),
        "These are sums. A mean also divides by the number of pixels.": (
            lambda image: image.sum(axis=(0, 1))
        ),
        "Your total wraps round at 255, because the pixels are bytes. Use `mean`, or floats.": (
            lambda image: image.sum(axis=(0, 1), dtype=np.uint8) / image[..., 0].size
        ),
        "The colour is right, but on a scale of 0 to 1. Here, keep it from 0 to 255.": (
            lambda image: mean_colour(image) / 255
        ),
        "The means are rounded. Return them as they are.": lambda image: mean_colour(image).round(),
        "The means are cut down to whole numbers. Return them as floats.": (
            lambda image: mean_colour(image).astype(int)
        ),
    },
    praise="That is your first descriptor.",
)


def l1_distance(a: Floats, b: Floats) -> float:
    return float(np.abs(a - b).sum())


L1_DISTANCE = Exercise(
    "l1_distance",
    l1_distance,
    examples=[(np.array([1.0, 0.5, 0.0]), np.array([0.9, 0.1, 0.1]))],
    random_input=lambda random: tuple(random.random((2, random.integers(4, 49)))),
    mistakes={
        "Positive and negative differences cancel out. Drop the signs with `np.abs`.": (
            lambda a, b: (a - b).sum()
        ),
        "You drop the sign after adding. Drop each difference's sign first, and then add.": (
            lambda a, b: abs((a - b).sum())
        ),
        "Those are the right differences. Now add them up.": lambda a, b: np.abs(a - b),
        "That is the mean of the differences. L1 is their sum.": lambda a, b: np.abs(a - b).mean(),
        "`a` and `b` are already divided by 255. Do not divide them again.": (
            lambda a, b: l1_distance(a, b) / 255
        ),
        "That is the straight-line distance, L2. L1 needs no squares and no root.": (
            lambda a, b: np.linalg.norm(a - b)
        ),
    },
    praise="It works for 3 numbers, or for 3,000.",
)


def precision_at(is_right: Booleans, n: int) -> float:
    return float(is_right[:n].mean())


PRECISION_AT = Exercise(
    "precision_at",
    precision_at,
    examples=[(np.array([True, True, False, True, False]), n) for n in (4, 2, 5)],
    random_input=lambda random: (random.random(20) < 0.6, int(random.integers(1, 21))),
    mistakes={
        "That is the number of relevant results. Divide it by `n`.": (
            lambda is_right, n: is_right[:n].sum()
        ),
        "You use the whole list. Only the first `n` results count.": (
            lambda is_right, n: is_right.mean()
        ),
        "You divide by `n`, but count the whole list. Count only the first `n` results.": (
            lambda is_right, n: is_right.sum() / n
        ),
        "You divide by the length of the whole list. Divide by `n`.": (
            lambda is_right, n: is_right[:n].sum() / len(is_right)
        ),
        "You divide by the number of relevant results in the whole list. Divide by `n`.": (
            lambda is_right, n: is_right[:n].sum() / is_right.sum()
        ),
        "You take one result too many. `[:n]` holds the first `n`.": (
            lambda is_right, n: is_right[: n + 1].mean()
        ),
        "You take one result too few. A slice stops before its end, so `[:n]` holds `n`.": (
            lambda is_right, n: is_right[: n - 1].mean()
        ),
        "You count one result too few. A slice stops before its end, so `[:n]` holds `n`.": (
            lambda is_right, n: is_right[: n - 1].sum() / n
        ),
        "You start at index 1, and miss the first result. Python counts from 0: use `[:n]`.": (
            lambda is_right, n: is_right[1:n].sum() / n
        ),
        "You skip the first result. The query is already left out, so start at 0.": (
            lambda is_right, n: is_right[1:n].mean()
        ),
        "That is a percentage. Return a share, from 0 to 1.": (
            lambda is_right, n: 100 * precision_at(is_right, n)
        ),
    },
    praise="Now you can tell a better engine from a worse one.",
)


def mirror_distance(a: Floats, b: Floats, *, axis: int | None = 1) -> float:
    return min(l1_distance(a, b), l1_distance(a, np.flip(b, axis)))


def _generate_thumbnail_pair(random: np.random.Generator) -> tuple[Floats, Floats]:
    """Return a thumbnail and a noisy copy, which is mirrored with probability 0.5."""
    a, noise = random.random((2, 4, 4, 3))
    return a, 0.8 * (np.fliplr(a) if random.random() < 0.5 else a) + 0.2 * noise


_RED_BLUE = np.array([[[1.0, 0, 0], [0, 0, 0.5]]])

MIRROR_DISTANCE = Exercise(
    "mirror_distance",
    mirror_distance,
    examples=[(_RED_BLUE, np.fliplr(_RED_BLUE)), (_RED_BLUE, 0.8 * _RED_BLUE)],
    random_input=_generate_thumbnail_pair,
    mistakes={
        "That is the plain L1 distance. Try `b` mirrored too, and keep the smaller.": l1_distance,
        "You always mirror `b`. Try it both ways round, and keep the smaller distance.": (
            lambda a, b: l1_distance(a, np.fliplr(b))
        ),
        "That turns `b` upside down. Left and right run along axis 1.": (
            lambda a, b: mirror_distance(a, b, axis=0)
        ),
        "That swaps red with blue. Left and right run along axis 1.": (
            lambda a, b: mirror_distance(a, b, axis=2)
        ),
        "That reverses the rows and the channels too. Reverse only axis 1.": (
            lambda a, b: mirror_distance(a, b, axis=None)
        ),
        "You choose a side for each number. Add up each distance first, and then choose.": (
            lambda a, b: np.minimum(np.abs(a - b), np.abs(a - np.fliplr(b))).sum()
        ),
    },
    praise="A search that ignores some change is called invariant to it. Lesson 10 has more.",
)

EXERCISES = (MEAN_COLOUR, L1_DISTANCE, PRECISION_AT, MIRROR_DISTANCE)
