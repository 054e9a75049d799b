"""The exercises of lesson 04, and their usual mistakes."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Integers
from cbirlib.edges import GAINS, GROUPS, NO_EDGE, SIGNS, extended_bins
from cbirlib.teaching.exercises import Arguments, Exercise


def _compute_responses(quarters: Floats, gains: ArrayLike = GAINS) -> Floats:
    return SIGNS @ quarters.ravel() * np.asarray(gains)


def _select_strongest(strengths: Floats, threshold: float) -> int:
    return int(strengths.argmax()) if strengths.max() >= threshold else NO_EDGE


def edge_type(quarters: Floats, threshold: float) -> int:
    return _select_strongest(np.abs(_compute_responses(quarters)), threshold)


EDGE_TYPE = Exercise(
    "edge_type",
    edge_type,
    examples=[
        (np.array(quarters, dtype=float), threshold)
        for quarters, threshold in [
            ([[90, 20], [80, 30]], 11),
            ([[10, 10], [60, 60]], 11),
            ([[100, 50], [50, 0]], 11),
            ([[50, 0], [100, 50]], 11),
            ([[90, 20], [50, 60]], 11),
            ([[90, 0], [0, 0]], 11),
            ([[30, 0], [20, 10]], 11),
            ([[52, 50], [53, 51]], 11),
            ([[10, 0], [10, 0]], 20),
            ([[10, 0], [10, 0]], 21),
        ]
    ],
    random_input=lambda random: (random.uniform(0, 255, (2, 2)), int(random.integers(5, 200))),
    mistakes={
        "Dark-to-light is an edge too, but its response is negative. Take absolute values.": (
            lambda quarters, threshold: _select_strongest(_compute_responses(quarters), threshold)
        ),
        "A flat block still gets a type. Return -1 if the best strength is under `threshold`.": (
            lambda quarters, threshold: edge_type(quarters, 0)
        ),
        "A strength equal to the threshold counts as an edge. Use `>=`, not `>`.": (
            lambda quarters, threshold: edge_type(quarters, threshold + 1e-9)
        ),
        "Your threshold is always 11. Use the one that is passed in.": (
            lambda quarters, threshold: edge_type(quarters, 11)
        ),
        "Types 0 and 1 are swapped. A vertical edge parts left from right: p − q + r − t.": (
            lambda quarters, threshold: edge_type(quarters.T, threshold)
        ),
        "Types 2 and 3 are swapped. The 45° filter compares top left with bottom right.": (
            lambda quarters, threshold: edge_type(quarters[::-1], threshold)
        ),
        "The diagonal filters have lost their factor of √2.": (
            lambda quarters, threshold: _select_strongest(
                np.abs(_compute_responses(quarters, [1, 1, 1, 1, 2])), threshold
            )
        ),
        "The non-directional filter has lost its factor of 2.": (
            lambda quarters, threshold: _select_strongest(
                np.abs(_compute_responses(quarters, [*GAINS[:4], 1])), threshold
            )
        ),
        "On a tie you take the higher type. Take the lower, as `np.argmax` does.": (
            lambda quarters, threshold: _select_strongest(
                np.abs(_compute_responses(quarters)) + 1e-9 * np.arange(5), threshold
            )
        ),
        "That is the largest strength. Return which filter gave it: see `np.argmax`.": (
            lambda quarters, threshold: (
                np.abs(_compute_responses(quarters)).max()
                if edge_type(quarters, threshold) >= 0
                else NO_EDGE
            )
        ),
    },
    praise="One block, one vote.",
)


def _split_quarters(grey: Floats, side: int) -> Floats:
    """Shape (rows, columns, 2, 2, pixels of a quarter)."""
    rows, columns, half = grey.shape[0] // side, grey.shape[1] // side, side // 2
    blocks = grey[: rows * side, : columns * side].reshape(rows, 2, half, columns, 2, half)
    return blocks.transpose(0, 3, 1, 4, 2, 5).reshape(rows, columns, 2, 2, -1)


def quarter_means(grey: Floats, side: int) -> Floats:
    return _split_quarters(grey, side).mean(axis=-1)


def _generate_grey_image(random: np.random.Generator) -> Arguments:
    return random.uniform(0, 255, random.integers(13, 30, 2)), 2 * int(random.integers(1, 4))


QUARTER_MEANS = Exercise(
    "quarter_means",
    quarter_means,
    examples=[
        (np.arange(16.0).reshape(4, 4), 4),
        (np.arange(8.0).reshape(2, 4), 2),
        (np.arange(15.0).reshape(3, 5), 2),
    ],
    random_input=_generate_grey_image,
    mistakes={
        "These are the quarters' sums. Take their means.": (
            lambda grey, side: _split_quarters(grey, side).sum(axis=-1)
        ),
        "You take one pixel from each quarter. Take the mean of all its pixels.": (
            lambda grey, side: _split_quarters(grey, side)[..., 0]
        ),
        "Top right and bottom left are swapped. In each 2 × 2, the row comes first.": (
            lambda grey, side: quarter_means(grey, side).swapaxes(2, 3)
        ),
        "Your axes are (rows, 2, columns, 2). Put them in order with `.transpose(0, 2, 1, 3)`.": (
            lambda grey, side: quarter_means(grey, side).swapaxes(1, 2)
        ),
        "That is one mean for each block. Each block needs four, one for each quarter.": (
            lambda grey, side: quarter_means(grey, side).mean(axis=(2, 3))
        ),
        "It works only when the blocks fit exactly. First cut off the pixels that are left over.": (
            lambda grey, side: quarter_means(grey, side) * _require_whole_blocks(grey, side)
        ),
    },
    praise="Pass each block to `edge_type`, and you have every stroke of the first picture.",
)


def _require_whole_blocks(grey: Floats, side: int) -> int:
    if grey.shape[0] % side or grey.shape[1] % side:
        raise ValueError("cannot reshape")
    return 1


def _count_votes(types: Integers, side: int, shape: tuple[int, int]) -> Integers:
    """Shape (16, 6). The last column counts the blocks with no edge."""
    y, x = side * np.indices(types.shape)
    sub_images = 4 * (4 * y // shape[0]) + 4 * x // shape[1]
    return np.bincount((6 * sub_images + types % 6).ravel(), minlength=96).reshape(16, 6)


def local_bins(types: Integers, side: int, shape: tuple[int, int]) -> Floats:
    votes = _count_votes(types, side, shape)
    return (votes[:, :5] / votes.sum(axis=1, keepdims=True)).ravel()


def _make_divisor_mistake(total: Callable[[Integers], ArrayLike]) -> Callable[..., Floats]:
    def mistake(types: Integers, side: int, shape: tuple[int, int]) -> Floats:
        votes = _count_votes(types, side, shape)
        return (votes[:, :5] / np.maximum(total(votes), 1)).ravel()

    return mistake


def _divide_by_edge_count(types: Integers, side: int, shape: tuple[int, int]) -> Floats:
    votes = _count_votes(types, side, shape)[:, :5]
    return (votes / votes.sum(axis=1, keepdims=True)).ravel()


def _generate_edge_types(random: np.random.Generator) -> Arguments:
    side, shape = 2 * int(random.integers(2, 5)), tuple(random.integers(70, 110, 2).tolist())
    return random.integers(-1, 5, (shape[0] // side, shape[1] // side)), side, shape


_TOP_LEFT = np.pad([[0, 0], [4, -1]], (0, 6), constant_values=-1)

LOCAL_BINS = Exercise(
    "local_bins",
    local_bins,
    examples=[(_TOP_LEFT, 2, (16, 16)), (_TOP_LEFT[:, ::-1].copy(), 2, (16, 16))],
    random_input=_generate_edge_types,
    mistakes={
        "These are counts. Divide each by the number of blocks in its sub-image.": (
            _make_divisor_mistake(lambda votes: 1)
        ),
        "You divide by the blocks that have an edge. Divide by all the sub-image's blocks.": (
            _make_divisor_mistake(lambda votes: votes[:, :5].sum(axis=1, keepdims=True))
        ),
        "A sub-image with no edge gives 0 / 0. Blocks of type -1 must count in the divisor too.": (
            _divide_by_edge_count
        ),
        "You divide by the blocks of the whole photo. Divide by those of the sub-image.": (
            _make_divisor_mistake(lambda votes: votes.sum())
        ),
        "Sub-images hold different numbers of blocks. Count them for each one.": (
            _make_divisor_mistake(lambda votes: votes.sum() / 16)
        ),
        "Blocks with no edge vote for type 4, since index -1 means the last. Skip their vote.": (
            lambda types, side, shape: local_bins(types % 5, side, shape)
        ),
        "Your sub-images run down the columns. Number them row by row.": (
            lambda types, side, shape: local_bins(types.T, side, shape[::-1])
        ),
        "You cut the grid of blocks in four. Cut the photo: use `side` and `shape`.": (
            lambda types, side, shape: local_bins(types, 1, types.shape)
        ),
        "The values are right, but in a table. Flatten it with `.ravel()`.": (
            lambda types, side, shape: local_bins(types, side, shape).reshape(16, 5)
        ),
    },
    praise="Those 80 numbers are MPEG-7's edge histogram.",
)


def all_bins(local: Floats) -> Floats:
    return extended_bins(local)


def _extend_with_groups(local: Floats, groups: Integers) -> Floats:
    return np.concatenate([all_bins(local)[:85], local.reshape(16, 5)[groups].mean(axis=1).ravel()])


def _generate_local_bins(random: np.random.Generator) -> Arguments:
    return (random.dirichlet(np.ones(6), 16)[:, :5].ravel(),)


ALL_BINS = Exercise(
    "all_bins",
    all_bins,
    examples=[(0.8 * np.eye(80)[0],), (0.8 * np.eye(80)[6],)],
    random_input=_generate_local_bins,
    mistakes={
        "These are the 70 new bins. Put the 80 local ones in front of them.": (
            lambda local: all_bins(local)[80:]
        ),
        "You add the sub-images up. Take their mean, so that the bins stay shares.": (
            lambda local: all_bins(local) * np.repeat([1, 16, 4], [80, 5, 65])
        ),
        "Your rows come before your columns. The 4 columns come first.": (
            partial(_extend_with_groups, groups=GROUPS[[4, 5, 6, 7, 0, 1, 2, 3, 8, 9, 10, 11, 12]])
        ),
        "The corners go row by row: top left, top right, bottom left, bottom right.": (
            partial(_extend_with_groups, groups=GROUPS[[*range(10), 11, 10, 12]])
        ),
        "The centre, sub-images 5, 6, 9 and 10, is missing.": partial(
            _extend_with_groups, groups=GROUPS[:12]
        ),
        "Your centre is sub-image 5 alone. A slice stops before its end, so use `1:3`.": (
            partial(_extend_with_groups, groups=np.vstack([GROUPS[:12], [5, 5, 5, 5]]))
        ),
        "The 5 global bins go before the 65 semi-global ones.": (
            lambda local: np.concatenate([local, np.roll(all_bins(local)[80:], -5)])
        ),
    },
    praise="All 150 come from the 80, so only the 80 need to be stored.",
)


def mirrored(local: Floats, *, types: tuple[int, ...] = (0, 1, 3, 2, 4), axis: int = 1) -> Floats:
    return np.flip(local.reshape(4, 4, 5), axis)[..., types].ravel()


MIRRORED = Exercise(
    "mirrored",
    mirrored,
    examples=[(np.eye(80)[0],), (np.eye(80)[2],)],
    random_input=_generate_local_bins,
    mistakes={
        "The sub-images are in the right places. But what does a mirror do to a line like `/`?": (
            partial(mirrored, types=(0, 1, 2, 3, 4))
        ),
        "The types are right. But the left sub-images must also change places with the right.": (
            lambda local: local.reshape(16, 5)[:, [0, 1, 3, 2, 4]].ravel()
        ),
        "You swap top and bottom. A mirror swaps left and right.": partial(mirrored, axis=0),
        "In a mirror, a vertical edge is still vertical and a horizontal one horizontal.": (
            partial(mirrored, types=(1, 0, 3, 2, 4))
        ),
        "Both diagonals hold the same values. A slice is a view: `.copy()` it before you swap.": (
            partial(mirrored, types=(0, 1, 3, 3, 4))
        ),
        "Reversing all 80 values scrambles the types. Reshape to (4, 4, 5) and think by axis.": (
            lambda local: local[::-1]
        ),
    },
    praise="Search with both, keep the smaller distance, and a fish may swim either way.",
)

EXERCISES = (EDGE_TYPE, QUARTER_MEANS, LOCAL_BINS, ALL_BINS, MIRRORED)
