"""The exercises of lesson 02, and their usual mistakes."""

from functools import partial

import numpy as np

from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib.regions import area_coefficients
from cbirlib.teaching.exercises import Arguments, Exercise


def region_means(image: Image, region_map: Integers) -> Floats:
    return np.array([image[region_map == r].mean(axis=0) for r in np.unique(region_map)])


def _generate_regions(random: np.random.Generator) -> Arguments:
    height, width, count = random.integers(4, 10, 3)
    regions = random.permutation(height * width).reshape(height, width) % count
    return random.integers(0, 256, (height, width, 3), "uint8"), regions


REGION_MEANS = Exercise(
    "region_means",
    region_means,
    examples=[
        (
            np.array([[[0, 0, 200], [0, 100, 240]], [[200, 40, 0], [30, 20, 10]]], np.uint8),
            np.array([[0, 0], [1, 0]]),
        )
    ],
    random_input=_generate_regions,
    mistakes={
        "That mixes each region's three channels into one number. Average with `axis=0`.": (
            lambda image, regions: region_means(image, regions).mean(axis=1)
        ),
        "The last region is missing. There are `region_map.max() + 1` of them.": (
            lambda image, regions: region_means(image, regions)[:-1]
        ),
        "You average over the whole photo, zeros and all. Pick out the region's pixels first.": (
            lambda image, regions: (
                region_means(image, regions) * np.bincount(regions.ravel())[:, None] / regions.size
            )
        ),
        "The means are right, but in one flat list. Give each region a row.": (
            lambda image, regions: region_means(image, regions).ravel()
        ),
        "Your means are cut down to whole numbers. Store them in an array of floats.": (
            lambda image, regions: region_means(image, regions).astype(int)
        ),
    },
    praise="It works for regions of any shape.",
)


def pinwheel(height: int, width: int, rows: int, columns: int) -> Integers:
    regions = np.full((height, width), 4)
    regions[:rows, :-columns] = 0
    regions[:-rows, -columns:] = 1
    regions[-rows:, columns:] = 2
    regions[rows:, :columns] = 3
    return regions


def _paint_overlapping_strips(height: int, width: int, rows: int, columns: int) -> Integers:
    regions = np.full((height, width), 4)
    regions[:rows], regions[:, -columns:], regions[-rows:], regions[:, :columns] = range(4)
    return regions


def _relabel_pinwheel(labels: list[int], *sizes: int) -> Integers:
    return np.take(labels, pinwheel(*sizes))


PINWHEEL = Exercise(
    "pinwheel",
    pinwheel,
    examples=[(4, 4, 1, 1), (5, 7, 1, 2), (7, 5, 2, 1)],
    random_input=lambda random: (
        *random.integers(9, 17, 2).tolist(),
        *random.integers(1, 5, 2).tolist(),
    ),
    mistakes={
        "Your strips run the whole way and paint over each other. Each stops one corner short.": (
            _paint_overlapping_strips
        ),
        "Your pinwheel turns the other way. The top strip takes the top left corner.": (
            lambda *sizes: np.fliplr(_relabel_pinwheel([0, 3, 2, 1, 4], *sizes))
        ),
        "Left and right are swapped. Count clockwise: top 0, right 1, bottom 2, left 3.": (
            partial(_relabel_pinwheel, [0, 3, 2, 1, 4])
        ),
        "The centre should be region 4. Start from an array full of 4s.": (
            partial(_relabel_pinwheel, [0, 1, 2, 3, 0])
        ),
        "`rows` is the thickness of the top and bottom, and `columns` that of the two sides.": (
            lambda height, width, rows, columns: pinwheel(height, width, columns, rows)
        ),
    },
    praise="Every pixel is in exactly one region.",
)


def coefficients(border: float) -> Floats:
    return area_coefficients(border=border)


COEFFICIENTS = Exercise(
    "coefficients",
    coefficients,
    examples=[(0.25,), (0.125,)],
    random_input=lambda random: (float(random.uniform(0.02, 0.45)),),
    mistakes={
        "A strip does not run the whole way. Its length is `1 - border`.": (
            lambda b: [b] * 4 + [(1 - 2 * b) ** 2]
        ),
        "The centre loses a border on both sides, so each of its sides is `1 - 2 * border`.": (
            lambda b: [b * (1 - b)] * 4 + [(1 - b) ** 2]
        ),
        "The four corners belong to nobody. Each strip takes one: its length is `1 - border`.": (
            lambda b: [b * (1 - 2 * b)] * 4 + [(1 - 2 * b) ** 2]
        ),
        "That is the length of the centre's side. Square it to get the area.": (
            lambda b: [b * (1 - b)] * 4 + [1 - 2 * b]
        ),
        "Both values are right. Repeat the first, once for each of the four borders.": (
            lambda b: coefficients(b)[3:]
        ),
        "The centre is region 4, so it comes last.": lambda b: coefficients(b)[::-1],
    },
    praise="They sum to 1, whatever the border.",
)


def weighted_distance(a: Floats, b: Floats, weights: Floats) -> float:
    return float(np.abs(a - b).sum(axis=1) @ weights)


def _generate_region_means(random: np.random.Generator) -> Arguments:
    count = random.choice([5, 9])
    return *random.uniform(16, 235, (2, count, 3)), random.uniform(0, 5, count)


WEIGHTED_DISTANCE = Exercise(
    "weighted_distance",
    weighted_distance,
    examples=[
        (
            np.array([[150.0, 160, 110], [100, 100, 120]]),
            np.array([[140.0, 165, 115], [160, 110, 130]]),
            np.array([1.0, 3.0]),
        )
    ],
    random_input=_generate_region_means,
    mistakes={
        "The weights are missing. Multiply each region's distance by its own.": (
            lambda a, b, weights: np.abs(a - b).sum()
        ),
        "The weights met the channels, not the regions. Sum each row first, with `axis=1`.": (
            lambda a, b, weights: (weights * np.abs(a - b)).sum()
        ),
        "You add up all the regions before you weight them. Sum each row, with `axis=1`.": (
            lambda a, b, weights: np.abs(a - b).sum() * weights.sum()
        ),
        "Differences cancel inside a region. Take `np.abs` before you add anything.": (
            lambda a, b, weights: np.abs((a - b).sum(axis=1)) @ weights
        ),
        "Those are the regions' weighted distances. Now add them up.": (
            lambda a, b, weights: np.abs(a - b).sum(axis=1) * weights
        ),
        "That is the weighted mean. Here, return the weighted sum.": (
            lambda a, b, weights: weighted_distance(a, b, weights) / weights.sum()
        ),
    },
    praise="The sliders below do just this, for every pair of photos.",
)


def _compute_depths(height: int, width: int) -> Integers:
    """Each pixel's steps from the top, left, bottom and right edge."""
    indices = np.indices((height, width))
    return np.concatenate([indices, indices[:, ::-1, ::-1]])


def rings(height: int, width: int, thickness: int, count: int) -> Integers:
    return np.minimum(_compute_depths(height, width).min(axis=0) // thickness, count - 1)


def _make_shifted_rings(height: int, width: int, thickness: int, count: int) -> Integers:
    return rings(height + 1, width + 1, thickness, count)[:-1, :-1]


RINGS = Exercise(
    "rings",
    rings,
    examples=[(5, 6, 1, 3), (5, 6, 1, 2), (6, 7, 2, 2)],
    random_input=lambda random: (
        *random.integers(12, 25, 2).tolist(),
        *random.integers(2, 4, 2).tolist(),
    ),
    mistakes={
        "There are too many rings. Everything past the last one belongs to ring `count - 1`.": (
            lambda height, width, thickness, count: rings(height, width, thickness, height)
        ),
        "There is one ring too many. They count from 0, so the last is `count - 1`.": (
            lambda height, width, thickness, count: rings(height, width, thickness, count + 1)
        ),
        "Ring numbers are whole. Divide with `//`, which rounds down.": (
            lambda height, width, thickness, count: np.minimum(
                _compute_depths(height, width).min(axis=0) / thickness, count - 1
            )
        ),
        "The bottom and right are one step out. The last row is `height - 1`.": _make_shifted_rings,
        "You measure from the top and left only. Take the nearest of all four edges.": (
            lambda height, width, thickness, count: np.minimum(
                _compute_depths(height, width)[:2].min(axis=0) // thickness, count - 1
            )
        ),
        "Your rings are all one pixel thick. Divide the depth by `thickness`, rounding down.": (
            lambda height, width, thickness, count: rings(height, width, 1, count)
        ),
        "You count from the middle. The outermost ring is 0.": (
            lambda height, width, thickness, count: (
                count - 1 - rings(height, width, thickness, count)
            )
        ),
    },
    praise="Rings can tell the plate from the pan, whichever way up they are.",
)

EXERCISES = (REGION_MEANS, PINWHEEL, COEFFICIENTS, WEIGHTED_DISTANCE, RINGS)
