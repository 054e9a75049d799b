"""The exercises of lesson 14, and their usual mistakes."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from cbirlib._utils.typing import Booleans, Floats
from cbirlib.teaching.exercises import Arguments, Exercise


def _count_class_members(labels: NDArray[np.str_]) -> Floats:
    return (labels[:, None] == labels).sum(axis=1)


def can_be_scored(labels: NDArray[np.str_]) -> Booleans:
    return (labels != "") & (_count_class_members(labels) > 1)


CAN_BE_SCORED = Exercise(
    "can_be_scored",
    can_be_scored,
    examples=[(np.array(["cat", "", "dog", "cat", ""]),), (np.array(["", ""]),)],
    random_input=lambda random: (random.choice(["", "", "bus", "cat", "dog", "sea", "tree"], 12),),
    mistakes={
        "A photo that is alone in its class has no relevant photo to find. Leave it out too.": (
            lambda labels: labels != ""
        ),
        'You treat "" as a class. Two photos with no label need not be alike.': (
            lambda labels: _count_class_members(labels) > 1
        ),
        "A class of two is enough: each is relevant to the other.": (
            lambda labels: (labels != "") & (_count_class_members(labels) > 2)
        ),
        "These are positions. Return `True` or `False` for every photo.": (
            lambda labels: np.flatnonzero(can_be_scored(labels))
        ),
    },
    praise="The next cell picks your photos by the same rule.",
)


def _sum_votes(hsv: Floats, weights: Floats | None, n_bins: int) -> Floats:
    return np.histogram(hsv[..., 0], n_bins, (0, 360), weights=weights)[0].astype(float)


def _compute_vividness(hsv: Floats) -> Floats:
    return hsv[..., 1] * hsv[..., 2]


def _normalise_l1(votes: Floats) -> Floats:
    return votes / (votes.sum() or 1)


def vivid_hues(hsv: Floats, n_bins: int) -> Floats:
    return _normalise_l1(_sum_votes(hsv, _compute_vividness(hsv), n_bins))


def _draw_hsv(random: np.random.Generator) -> Arguments:
    return random.random((*random.integers(2, 7, 2), 3)) * (360, 1, 1), int(random.integers(3, 13))


VIVID_HUES = Exercise(
    "vivid_hues",
    vivid_hues,
    examples=[
        (np.array([[[10, 1, 0.6], [130, 0.5, 0.4], [250, 0, 0.9]]]), 3),
        (np.array([[[10, 0.5, 0.5]]]), 4),
        (np.array([[[0, 0, 0.5], [0, 0, 1]]]), 3),
    ],
    random_input=_draw_hsv,
    mistakes={
        "A grey photo gives 0 / 0, and one NaN stops a whole index. Return zeros for it.": (
            lambda hsv, n: (votes := _sum_votes(hsv, _compute_vividness(hsv), n)) / votes.sum()
        ),
        "Every pixel gets one whole vote. Weight each by its saturation times its value.": (
            lambda hsv, n: _normalise_l1(_sum_votes(hsv, None, n))
        ),
        "You weight by saturation alone. Multiply by value too, so that dark pixels count less.": (
            lambda hsv, n: _normalise_l1(_sum_votes(hsv, hsv[..., 1], n))
        ),
        "You divide by the number of pixels. Divide by the total of the votes.": (
            lambda hsv, n: _sum_votes(hsv, _compute_vividness(hsv), n) / hsv[..., 0].size
        ),
        "These are the votes. Divide by their total, or large photos will get large values.": (
            lambda hsv, n: _sum_votes(hsv, _compute_vividness(hsv), n)
        ),
        "Your bins follow this photo's range of hues. Fix their edges at 0 and 360.": (
            lambda hsv, n: _normalise_l1(
                np.histogram(hsv[..., 0], n, weights=_compute_vividness(hsv))[0]
            )
        ),
        "The length changes from photo to photo. Give `np.bincount` a `minlength`.": (
            lambda hsv, n: vivid_hues(hsv, n)[: int(hsv[..., 0].max() * n / 360) + 1]
        ),
    },
    praise="Same length, finite, and the same at any size: it is fit to be a descriptor.",
)


def one_of_each_burst(table: Floats, limit: float, *, margin: float = 0) -> list[int]:
    kept: list[int] = []
    for position, row in enumerate(table):
        if (row[kept] >= limit + margin).all():
            kept.append(position)
    return kept


def _compare_with_last_kept(table: Floats, limit: float) -> list[int]:
    kept = [0]
    for position, row in enumerate(table):
        if row[kept[-1]] >= limit:
            kept.append(position)
    return kept


def _make_distance_matrix(*coordinates: float) -> Floats:
    return np.abs(np.subtract.outer(coordinates, coordinates))


ONE_OF_EACH_BURST = Exercise(
    "one_of_each_burst",
    one_of_each_burst,
    examples=[(_make_distance_matrix(0, 2, 4, 9), 3), (_make_distance_matrix(5, 5, 8), 3)],
    random_input=lambda random: (
        _make_distance_matrix(*random.random(10)),
        random.uniform(0.05, 0.2),
    ),
    mistakes={
        "You compare with every earlier photo. Compare only with those that you have kept.": (
            lambda table, limit: np.flatnonzero(~np.tril(table < limit, -1).any(axis=1))
        ),
        "You compare only with the last photo that you kept. Compare with all of those kept.": (
            _compare_with_last_kept
        ),
        "You drop every photo of a burst. Keep its first one.": (
            lambda table, limit: np.flatnonzero((table < limit).sum(axis=1) == 1)
        ),
        "A photo exactly `limit` away is far enough. Use `>=`.": (
            partial(one_of_each_burst, margin=1e-9)
        ),
        "That marks the photos to keep. Return their positions: `np.flatnonzero`.": (
            lambda table, limit: np.isin(np.arange(len(table)), one_of_each_burst(table, limit))
        ),
    },
    praise="Your queries now have to find their class, and not just their twins.",
)

EXERCISES = (CAN_BE_SCORED, VIVID_HUES, ONE_OF_EACH_BURST)
