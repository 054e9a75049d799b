"""The exercises of lesson 03, and their usual mistakes."""

from functools import partial
from math import prod

import numpy as np

from cbirlib._utils.typing import Floats, Integers
from cbirlib.binning import Bins
from cbirlib.regions import area_coefficients, region_map
from cbirlib.teaching.exercises import Arguments, Exercise


def _compute_histogram(indices: Integers, bin_count: int) -> Floats:
    return np.bincount(indices.ravel(), minlength=bin_count) / indices.size


def _compute_bin_indices(values: Floats, n_bins: int, top: float) -> Integers:
    return np.minimum(np.floor(values * n_bins / top), n_bins - 1).astype(int)


def channel_histogram(values: Floats, n_bins: int, top: float) -> Floats:
    return _compute_histogram(_compute_bin_indices(values, n_bins, top), n_bins)


def _generate_channel(random: np.random.Generator) -> Arguments:
    top = float(random.choice([1, 360]))
    return (
        top * random.uniform(0.1, 0.8, random.integers(3, 9, 2)),
        int(random.integers(3, 13)),
        top,
    )


CHANNEL_HISTOGRAM = Exercise(
    "channel_histogram",
    channel_histogram,
    examples=[
        (np.array([0.1, 0.2, 0.3, 0.6, 0.9]), 4, 1.0),
        (np.array([0.1, 0.3, 0.4, 0.4]), 4, 1.0),
        (np.array([0.0, 0.5, 1.0, 1.0]), 2, 1.0),
        (np.array([[10.0, 100.0], [200.0, 350.0]]), 3, 360.0),
    ],
    random_input=_generate_channel,
    mistakes={
        "These are counts. Normalise them: divide by the number of values, so they sum to 1.": (
            lambda values, n, top: channel_histogram(values, n, top) * values.size
        ),
        "Your bins follow the range of these values. Fix the edges at 0 and `top`.": (
            lambda values, n, top: np.histogram(values, n)[0] / values.size
        ),
        "The value `top` itself gets a bin of its own. Move it into the last bin.": (
            lambda values, n, top: _compute_histogram(np.floor(values * n / top).astype(int), n)
        ),
        "Empty bins at the end are missing. Give `np.bincount` a `minlength`.": (
            lambda values, n, top: _compute_histogram(_compute_bin_indices(values, n, top), 0)
        ),
        "You round to the nearest bin number. Round down: 1.9 is still in bin 1.": (
            lambda values, n, top: _compute_histogram(
                np.rint(values * n / top).clip(0, n - 1).astype(int), n
            )
        ),
        "`len` of a 2-D array counts its rows. Divide by `values.size`.": (
            lambda values, n, top: channel_histogram(values, n, top) * values.size / len(values)
        ),
        "That works for `top` = 1 only. Divide the values by `top`: for hue it is 360.": (
            lambda values, n, top: channel_histogram(values, n, 1)
        ),
        "That works for a flat array only. Flatten the values first, with `.ravel()`.": (
            lambda values, n, top: (
                np.bincount(_compute_bin_indices(values, n, top), minlength=n) / values.size
            )
        ),
        "`density=True` makes the bars' area 1, not their sum. Divide the counts yourself.": (
            lambda values, n, top: np.histogram(values, n, (0, top), density=True)[0]
        ),
    },
    praise="The same four steps make every histogram in this course.",
)


def _bin_channels(hsv: Floats, bins: Bins, hue_top: float = 360) -> list[Integers]:
    return [
        _compute_bin_indices(hsv[..., c], bins[c], top) for c, top in enumerate((hue_top, 1, 1))
    ]


def joint_histogram(hsv: Floats, bins: Bins, *, hue_top: float = 360) -> Floats:
    h, s, v = _bin_channels(hsv, bins, hue_top)
    return _compute_histogram((h * bins[1] + s) * bins[2] + v, prod(bins))


def _count_without_clipping(hsv: Floats, bins: Bins) -> Floats:
    h, s, v = np.moveaxis((hsv * bins / (360, 1, 1)).astype(int), -1, 0)
    return _compute_histogram((h * bins[1] + s) * bins[2] + v, prod(bins))


JOINT_HISTOGRAM = Exercise(
    "joint_histogram",
    joint_histogram,
    examples=[
        (np.array([[[10, 0.9, 0.9], [200, 0.2, 0.7], [20, 0.8, 0.6], [30, 0.1, 0.1]]]), (2, 2, 2)),
        (np.array([[[0.0, 1, 1], [100, 0.3, 1]], [[350, 1, 0.2], [0, 0, 0]]]), (2, 4, 3)),
    ],
    random_input=lambda random: (
        random.random((*random.integers(4, 9, 2), 3)) * (360, 1, 1),
        tuple(random.integers(2, 13, 3).tolist()),
    ),
    mistakes={
        "These are counts. Divide by the number of pixels.": (
            lambda hsv, bins: joint_histogram(hsv, bins) * hsv.size / 3
        ),
        "Your shares sum to 1/3: `hsv.size` counts three numbers for each pixel.": (
            lambda hsv, bins: joint_histogram(hsv, bins) / 3
        ),
        "These are three separate histograms, end to end. Give each pixel one bin number first.": (
            lambda hsv, bins: np.concatenate(
                list(map(_compute_histogram, _bin_channels(hsv, bins), bins, strict=True))
            )
        ),
        "Hue runs to 360, not to 1. Divide it by 360 before you find its bin.": (
            partial(joint_histogram, hue_top=1)
        ),
        "Your hue varies fastest, and it should vary slowest: `(h * n_s + s) * n_v + v`.": (
            lambda hsv, bins: joint_histogram(hsv, bins).reshape(bins).T.ravel()
        ),
        "A saturation or value of exactly 1 spills into the next bin. Cap each channel's bin.": (
            _count_without_clipping
        ),
        "The shares are right, but in a 3-D array. Flatten it with `.ravel()`.": (
            lambda hsv, bins: joint_histogram(hsv, bins).reshape(bins)
        ),
    },
    praise="That is the whole descriptor of the first paper's baseline.",
)


def _compute_region_histograms(
    numbers: Integers, regions: Integers, region_count: int, n_bins: int
) -> Floats:
    return np.array(
        [_compute_histogram(numbers[regions == region], n_bins) for region in range(region_count)]
    )


def weighted_regions(numbers: Integers, regions: Integers, weights: Floats, n_bins: int) -> Floats:
    return (
        _compute_region_histograms(numbers, regions, len(weights), n_bins) * weights[:, None]
    ).ravel()


def _generate_regions(random: np.random.Generator) -> Arguments:
    shape, n_bins = tuple(random.integers(10, 20, 2)), int(random.integers(3, 9))
    return random.integers(0, n_bins, shape), region_map(shape).copy(), area_coefficients(), n_bins


WEIGHTED_REGIONS = Exercise(
    "weighted_regions",
    weighted_regions,
    examples=[
        (np.array([[0, 0, 2], [0, 1, 1]]), np.array([[0, 0, 1]] * 2), np.array([0.2, 0.8]), 3)
    ],
    random_input=_generate_regions,
    mistakes={
        "The weights are missing. Multiply each region's histogram by its own weight.": (
            lambda numbers, regions, w, n: _compute_region_histograms(
                numbers, regions, len(w), n
            ).ravel()
        ),
        "Adding the regions' histograms forgets where each colour was. Put them end to end.": (
            lambda numbers, regions, w, n: (
                w @ _compute_region_histograms(numbers, regions, len(w), n)
            )
        ),
        "The values are right, but in rows. Put the rows end to end with `np.concatenate`.": (
            lambda numbers, regions, w, n: weighted_regions(numbers, regions, w, n).reshape(-1, n)
        ),
        "You divide by the whole photo's pixel count. Divide by that of the region.": (
            lambda numbers, regions, w, n: weighted_regions(
                numbers, regions, w * _compute_histogram(regions, len(w)), n
            )
        ),
        "You weight the counts. Turn each region's counts into shares first.": (
            lambda numbers, regions, w, n: weighted_regions(
                numbers, regions, w * np.bincount(regions.ravel()), n
            )
        ),
    },
    praise="You have now written the descriptor that the first paper proposes.",
)


def soft_hue_histogram(
    hues: Floats, n_bins: int, *, shift: float = 0.5, wrap: bool = True, swap: bool = False
) -> Floats:
    position = hues.ravel() * n_bins / 360 - shift
    left, fraction = np.floor(position).astype(int), position % 1
    bins = np.concatenate([left, left + 1])
    votes = np.concatenate([fraction, 1 - fraction] if swap else [1 - fraction, fraction])
    return (
        np.bincount(bins % n_bins if wrap else bins.clip(0, n_bins - 1), votes, n_bins) / hues.size
    )


def _count_with_buffered_add(hues: Floats, n_bins: int) -> Floats:
    position = hues.ravel() * n_bins / 360 - 0.5
    left, votes = np.floor(position).astype(int), np.zeros(n_bins)
    votes[left % n_bins] += 1 - position % 1
    votes[(left + 1) % n_bins] += position % 1
    return votes / hues.size


def _count_with_truncation(hues: Floats, n_bins: int) -> Floats:
    fraction, left = np.modf(hues.ravel() * n_bins / 360 - 0.5)
    bins = np.concatenate([left, left + 1]).astype(int) % n_bins
    return np.bincount(bins, np.concatenate([1 - fraction, fraction]), n_bins) / hues.size


SOFT_HUE_HISTOGRAM = Exercise(
    "soft_hue_histogram",
    soft_hue_histogram,
    examples=[(np.array([67.5]), 4), (np.array([0.0]), 4), (np.array([45.0, 45.0, 337.5]), 4)],
    random_input=lambda random: (random.uniform(0, 360, 30), int(random.integers(3, 13))),
    mistakes={
        "Each hue still gives its whole vote to one bin. Split it between two.": (
            lambda hues, n_bins: channel_histogram(hues, n_bins, 360)
        ),
        "You measure from the bins' edges. Measure from their middles, half a bin further on.": (
            partial(soft_hue_histogram, shift=0)
        ),
        "Hue is a circle: the last bin is next to bin 0. Wrap the bin numbers with `% n_bins`.": (
            partial(soft_hue_histogram, wrap=False)
        ),
        "The two parts are swapped. The nearer middle should get the larger part.": (
            partial(soft_hue_histogram, swap=True)
        ),
        "`votes[bins] += parts` counts a repeated bin once. Use `np.add.at` or `np.bincount`.": (
            _count_with_buffered_add
        ),
        "`int` rounds -0.5 up to 0, so the lowest hues miss the last bin. Use `np.floor` first.": (
            _count_with_truncation
        ),
        "These are counts. Divide by the number of hues.": (
            lambda hues, n_bins: soft_hue_histogram(hues, n_bins) * hues.size
        ),
    },
    praise="A small change of hue now makes only a small change in the histogram.",
)

EXERCISES = (CHANNEL_HISTOGRAM, JOINT_HISTOGRAM, WEIGHTED_REGIONS, SOFT_HUE_HISTOGRAM)
