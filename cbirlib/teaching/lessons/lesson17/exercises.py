"""The exercises of lesson 17, and their usual mistakes."""

import numpy as np

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.hashing import compute_hamming_distances, label_groups, make_dct_basis
from cbirlib.teaching.exercises import Arguments, Exercise


def _transform(grey: Floats, basis: Floats) -> Floats:
    return (basis @ grey @ basis.T).ravel()


def _split_at_median(values: Floats) -> Booleans:
    return values > np.median(values)


def _draw_thumbnail(random: np.random.Generator) -> Arguments:
    side = int(random.integers(6, 12))
    return random.uniform(0, 255, (side, side)), make_dct_basis(side, 4).copy()


def _draw_links(random: np.random.Generator) -> Arguments:
    order = random.permutation(12)
    linked = np.eye(12, dtype=bool)
    linked[order[:-1], order[1:]] = random.random(11) < 0.8
    return (linked | linked.T,)


def _link_pairs(count: int, *pairs: tuple[int, int]) -> Booleans:
    linked = np.eye(count, dtype=bool)
    for first, second in pairs:
        linked[first, second] = linked[second, first] = True
    return linked


def _spread_labels(linked: Booleans, step_count: int) -> Integers:
    labels = np.arange(len(linked))
    for _ in range(step_count):
        labels = np.where(linked, labels, len(linked)).min(axis=1)
    return labels


_SUM_AND_DIFFERENCE = np.array([[1.0, 1.0], [1.0, -1.0]])
_THUMBNAILS: list[Arguments] = [
    (np.array([[9.0, 1.0], [7.0, 3.0]]), _SUM_AND_DIFFERENCE),
    (np.array([[1.0, 9.0], [2.0, 4.0]]), _SUM_AND_DIFFERENCE),
    (np.full((2, 2), 5.0), _SUM_AND_DIFFERENCE),
]
_INCLUSIVE = "A coefficient that equals the median is not above it. Use `>`, not `>=`."
_TRANSPOSED = "Rows and columns are swapped. Use `basis @ grey @ basis.T`, and then `.ravel()`."

EXERCISES = [
    Exercise(
        "dct_hash",
        lambda grey, basis: _split_at_median(_transform(grey, basis)),
        examples=_THUMBNAILS,
        random_input=_draw_thumbnail,
        mistakes={
            "You compare with the mean, which the first coefficient drags up. Use the median.": (
                lambda grey, basis: (values := _transform(grey, basis)) > values.mean()
            ),
            "You compare with 0. Compare with the median, so that half of the bits are set.": (
                lambda grey, basis: _transform(grey, basis) > 0
            ),
            "The bits are inverted. A bit is True where its coefficient is above the median.": (
                lambda grey, basis: ~_split_at_median(_transform(grey, basis))
            ),
            "The bits are right, but still a square. Flatten them with `.ravel()`.": (
                lambda grey, basis: _split_at_median(basis @ grey @ basis.T)
            ),
            "You set the bits below the median. A bit is True where its coefficient is above it.": (
                lambda grey, basis: _split_at_median(-_transform(grey, basis))
            ),
            _TRANSPOSED: lambda grey, basis: _split_at_median(_transform(grey.T, basis)),
            _INCLUSIVE: lambda grey, basis: ~_split_at_median(-_transform(grey, basis)),
        },
        praise="With a 32 × 32 thumbnail and 8 waves, this is pHash.",
    ),
    Exercise(
        "hamming_matrix",
        lambda hashes: compute_hamming_distances(hashes, hashes),
        examples=[(np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 0, 1]], dtype=bool),)],
        random_input=lambda random: (random.random((random.integers(3, 7), 16)) < 0.5,),
        mistakes={
            "You count the bits that are equal. Count those that differ.": (
                lambda hashes: (hashes[:, None] == hashes).sum(axis=2)
            ),
            "These are fractions. Give the number of bits: use `sum`, not `mean`.": (
                lambda hashes: (hashes[:, None] != hashes).mean(axis=2)
            ),
            "You count the bits that are set in both. Use `!=`, not `&`.": (
                lambda hashes: (hashes[:, None] & hashes).sum(axis=2)
            ),
            "You sum over the photos. The bits are on the last axis.": (
                lambda hashes: (hashes[:, None] != hashes).sum(axis=1)
            ),
        },
        praise="A processor does this for 64 bits in two instructions: XOR, then a bit count.",
    ),
    Exercise(
        "connected_groups",
        label_groups,
        examples=[
            (_link_pairs(6, (0, 2), (2, 5), (1, 4)),),
            (_link_pairs(5, (0, 4), (4, 3), (3, 2), (2, 1)),),
        ],
        random_input=_draw_links,
        mistakes={
            "You follow only direct links. Repeat the step until no label changes.": (
                lambda linked: _spread_labels(linked, 1)
            ),
            "You follow chains of two links at most. Repeat until no label changes.": (
                lambda linked: _spread_labels(linked, 2)
            ),
            "The groups are right, but numbered 0, 1, 2. Label each by its lowest photo number.": (
                lambda linked: np.unique(label_groups(linked), return_inverse=True)[1]
            ),
            "You label each group by its highest photo number. Use the lowest.": (
                lambda linked: len(linked) - 1 - label_groups(linked[::-1, ::-1])[::-1]
            ),
        },
        forbids=("connected_components",),
        praise="This is label propagation, which also finds the components of huge graphs.",
    ),
    Exercise(
        "mirror_proof_hash",
        lambda grey, basis: _split_at_median(abs(_transform(grey, basis))),
        examples=_THUMBNAILS,
        random_input=_draw_thumbnail,
        mistakes={
            "This is the ordinary hash, which mirroring changes. Discard the signs first.": (
                lambda grey, basis: _split_at_median(_transform(grey, basis))
            ),
            "Your median is that of the signed coefficients. Take it after discarding the signs.": (
                lambda grey, basis: abs(values := _transform(grey, basis)) > np.median(values)
            ),
            _TRANSPOSED: lambda grey, basis: _split_at_median(abs(_transform(grey.T, basis))),
            _INCLUSIVE: lambda grey, basis: ~_split_at_median(-abs(_transform(grey, basis))),
        },
        praise="It ignores a mirror, a flip and a half turn alike.",
    ),
]
