"""The exercises of lesson 09, and their usual mistakes."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.descriptors.lbp import NEIGHBOURS
from cbirlib.teaching.exercises import Arguments, Exercise
from cbirlib.teaching.lessons.lesson09.sizes import nearest_codes


def wave_amounts(
    row: Floats,
    *,
    shift: float = 0.5,
    straight_angle: float = np.pi,
    scales: Sequence[float] = (1, 2),
) -> Floats:
    n = len(row)
    k, i = np.indices((n, n))
    waves = np.cos(straight_angle * k * (i + shift) / n) * np.sqrt(np.where(k, *scales[::-1]) / n)
    return waves @ row


WAVE_AMOUNTS = Exercise(
    "wave_amounts",
    wave_amounts,
    examples=[(np.array([8.0, 8, 2, 2]),), (np.array([3.0, 1]),), (np.array([5.0, 5, 5]),)],
    random_input=lambda random: (random.uniform(0, 255, random.integers(4, 10)),),
    mistakes={
        "Only amount 0 is off. The flat wave has a scale of its own, √(1/n).": (
            partial(wave_amounts, scales=(2, 2))
        ),
        "Only amount 0 is right. Every other wave has the scale √(2/n).": (
            partial(wave_amounts, scales=(1, 1))
        ),
        "The scales are missing. Multiply amount 0 by √(1/n), and the others by √(2/n).": (
            lambda row: wave_amounts(row, scales=(len(row), len(row)))
        ),
        "Read each wave at the middle of a cell: `i + 0.5`, not `i`.": (
            partial(wave_amounts, shift=0)
        ),
        "Positions count from 0, so the first cell's middle is at 0.5.": (
            partial(wave_amounts, shift=1.5)
        ),
        "Your waves are twice too fast. Wave 1 is half a cycle, so the formula has π, not 2π.": (
            partial(wave_amounts, straight_angle=2 * np.pi)
        ),
        "`np.cos` takes radians, so use `np.pi`, not 180.": partial(
            wave_amounts, straight_angle=180
        ),
        "You sum over the waves for each position. Sum over the positions for each wave.": (
            lambda row: row @ wave_amounts(np.eye(len(row)))
        ),
    },
    praise="You have written the transform at the heart of JPEG.",
    forbids=("dct", "dctn"),
)


def pattern_codes(
    grey: Integers,
    *,
    is_on: Callable[[Integers, Integers], Booleans] = np.greater_equal,
    neighbours: Sequence[tuple[int, int]] = NEIGHBOURS,
    bit_values: Sequence[int] = (1, 2, 4, 8, 16, 32, 64, 128),
) -> Integers:
    centre = grey[1:-1, 1:-1]
    height, width = centre.shape
    shifted = [grey[1 + y : 1 + y + height, 1 + x : 1 + x + width] for y, x in neighbours]
    return np.tensordot(bit_values, is_on(np.array(shifted), centre), axes=1)


PATTERN_CODES = Exercise(
    "pattern_codes",
    pattern_codes,
    examples=[
        (np.array([[90, 80, 70], [30, 50, 50], [20, 10, 40]], dtype=np.uint8),),
        (np.array([[9, 1, 1, 1], [1, 5, 7, 1], [1, 1, 1, 8]], dtype=np.uint8),),
    ],
    random_input=lambda random: (
        (50 * random.integers(0, 6, random.integers(4, 9, 2))).astype(np.uint8),
    ),
    mistakes={
        "A neighbour that equals the centre counts too. Use `>=`.": (
            partial(pattern_codes, is_on=np.greater)
        ),
        "The comparison is the wrong way round. A neighbour counts if it is at least as bright.": (
            partial(pattern_codes, is_on=np.less_equal)
        ),
        "Subtracting `uint8` values wraps round, so it is never negative. Compare them directly.": (
            partial(pattern_codes, is_on=lambda neighbour, centre: neighbour - centre >= 0)
        ),
        "You number the neighbours row by row. Go clockwise from the top left.": (
            partial(pattern_codes, neighbours=sorted(NEIGHBOURS))
        ),
        "You go anticlockwise, so rows and columns may be swapped. The row comes first.": (
            partial(pattern_codes, neighbours=[step[::-1] for step in NEIGHBOURS])
        ),
        "Each neighbour is taken from the opposite side. `np.roll` by 1 brings the one before.": (
            partial(pattern_codes, neighbours=NEIGHBOURS[4:] + NEIGHBOURS[:4])
        ),
        "The top left is worth 1 and the left 128. Yours run the other way.": (
            partial(pattern_codes, neighbours=NEIGHBOURS[::-1])
        ),
        "You count the bright neighbours. Give each its own worth: 1, 2, 4 and so on.": (
            partial(pattern_codes, bit_values=[1] * 8)
        ),
        "In Python `^` is not a power. Write `2**bit`.": (
            partial(pattern_codes, bit_values=[2 ^ bit for bit in range(8)])
        ),
        "The codes are right, but leave the border out: its pixels do not have 8 neighbours.": (
            lambda grey: np.pad(pattern_codes(grey), 1)
        ),
    },
    praise="Count those codes with `np.bincount` and you have the LBP histogram.",
    forbids=("local_binary_pattern",),
)


def _generate_values_and_levels(random: np.random.Generator) -> Arguments:
    steps = random.uniform(0.01, 0.1, random.integers(3, 9))
    return random.uniform(0, 1.2 * steps.sum(), random.integers(10, 20)), steps.cumsum()


NEAREST_CODES = Exercise(
    "nearest_codes",
    nearest_codes,
    examples=[
        (np.array([0.002, 0.02, 0.11, 0.3, 0.9]), np.array([0, 0.03, 0.15, 0.4])),
        (np.array([0.0, 0.25, 0.5]), np.array([0, 0.5])),
    ],
    random_input=_generate_values_and_levels,
    mistakes={
        "These are the levels. Return their positions, which are what gets stored.": (
            lambda shares, levels: levels[nearest_codes(shares, levels)]
        ),
        "You take the level below. The one above may be nearer.": (
            lambda shares, levels: np.searchsorted(levels, shares, "right") - 1
        ),
        "You take the level above. The one below may be nearer.": (
            lambda shares, levels: np.searchsorted(levels, shares)
        ),
        "You find the nearest share to each level. Take `argmin` along the other axis.": (
            lambda shares, levels: nearest_codes(levels, shares)
        ),
        "That is one position in the whole table. Give `argmin` an `axis`.": (
            lambda shares, levels: np.abs(shares[:, None] - levels).argmin()
        ),
        "A gap can be negative. Take `np.abs` before you look for the smallest.": (
            lambda shares, levels: (shares[:, None] - levels).argmin(axis=1)
        ),
        "A share exactly half way should take the lower code.": (
            lambda shares, levels: nearest_codes(shares + 1e-12, levels)
        ),
        "That works for evenly spaced levels only. Measure the gap to each level.": (
            lambda shares, levels: np.rint(shares / levels[-1] * (len(levels) - 1))
        ),
    },
    praise="CEDD, FCTH and MPEG-7's edge histogram all end with this step.",
)


def _rotate_bits(codes: Integers, steps: Sequence[int] = range(8)) -> Integers:
    return np.array([(codes << step | codes >> 8 - step) & 255 for step in steps])


def turn_proof_codes(codes: Integers) -> Integers:
    return _rotate_bits(codes).min(axis=0)


TURN_PROOF_CODES = Exercise(
    "turn_proof_codes",
    turn_proof_codes,
    examples=[(np.array([15, 60, 195]),), (np.array([[0, 255], [5, 130]]),), (np.arange(256),)],
    random_input=lambda random: (random.integers(0, 256, random.integers(3, 7, 2)),),
    mistakes={
        "Take the smallest of the eight turns, not the largest.": (
            lambda codes: _rotate_bits(codes).max(axis=0)
        ),
        "The bit that falls off the left is lost. Bring it back in on the right.": (
            lambda codes: np.min([codes * 2**step % 256 for step in range(8)], axis=0)
        ),
        "The bit that falls off the right is lost. Bring it back in on the left.": (
            lambda codes: codes >> 7
        ),
        "Your codes grow past 255, so the first is always the smallest. Keep only 8 bits.": (
            lambda codes: codes
        ),
        "One turn is missing. There are eight, if you count the code itself.": (
            lambda codes: _rotate_bits(codes, range(7)).min(axis=0)
        ),
        "The code itself may be the smallest. Count it among the eight turns.": (
            lambda codes: _rotate_bits(codes, range(1, 8)).min(axis=0)
        ),
        "That is the smallest of all the codes. Use `np.minimum`, or `min(axis=0)`.": (
            lambda codes: _rotate_bits(codes).min()
        ),
    },
    praise="256 codes have become 36, and a quarter turn of the photo changes none of them.",
)

EXERCISES = (WAVE_AMOUNTS, PATTERN_CODES, NEAREST_CODES, TURN_PROOF_CODES)
