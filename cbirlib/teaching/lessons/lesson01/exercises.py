"""The exercises of lesson 01, and their usual mistakes."""

from functools import partial

import numpy as np

from cbirlib._utils.typing import Floats, Image
from cbirlib.colour import LUMA_WEIGHTS, rgb_to_hsv, rgb_to_ycbcr
from cbirlib.teaching.exercises import Arguments, Exercise

_CONVERTERS = ("rgb2hsv", "rgb_to_hsv", "rgb_to_hls", "rgb2ycbcr", "convert_colorspace", "convert")


def _generate_image(random: np.random.Generator) -> Arguments:
    return (random.integers(0, 256, (*random.integers(4, 8, 2), 3), "uint8"),)


def saturation(image: Image) -> Floats:
    return rgb_to_hsv(image)[..., 1]


SATURATION = Exercise(
    "saturation",
    saturation,
    examples=[
        (np.array([[[240, 150, 60], [0, 100, 0]]], np.uint8),),
        (np.array([[[0, 0, 0], [90, 90, 90]], [[2, 0, 1], [255, 255, 204]]], np.uint8),),
    ],
    random_input=_generate_image,
    mistakes={
        "A black pixel gives 0/0, which is NaN. Its saturation should be 0.": (
            lambda image: np.ptp(image, axis=2) / image.max(axis=2)
        ),
        "That is the chroma. Divide it by each pixel's largest channel.": (
            lambda image: np.ptp(image, axis=2)
        ),
        "You divide by 255, so dimming would change it. Divide by each pixel's largest channel.": (
            lambda image: np.ptp(image, axis=2) / 255
        ),
        "You take the largest and smallest of the whole image. Use `axis=2`, for each pixel.": (
            lambda image: np.ptp(image) / image.max()
        ),
        "That is 1 minus the saturation. The top of the fraction is largest minus smallest.": (
            lambda image: image.min(axis=2) / image.max(axis=2).clip(1)
        ),
        "Adding 1 to every divisor changes every answer. Raise only the divisors that are 0.": (
            lambda image: np.ptp(image, axis=2) / (image.max(axis=2) + 1.0)
        ),
        "Adding 1 changes every answer, and turns the byte 255 into 0. Raise only the zeros.": (
            lambda image: np.ptp(image, axis=2) / (image.max(axis=2) + 1)
        ),
        "Black comes out as 1. Its saturation should be 0, like that of any grey.": (
            lambda image: 1 - image.min(axis=2) / image.max(axis=2).clip(1)
        ),
        "Your ratios are cut down to whole numbers. Store them in an array of floats.": (
            lambda image: saturation(image).astype(int)
        ),
    },
    praise="Halve the light, and your function gives the same answer.",
    tolerance=1e-3,  # allows a small constant in the divisor
    forbids=_CONVERTERS,
)


def hue(r: int, g: int, b: int) -> float:
    return float(rgb_to_hsv([[[r, g, b]]])[0, 0, 0])


def _get_sector_angle(r: int, g: int, b: int) -> int:
    """The angle of the largest channel. A tie goes to the earlier line of the formula."""
    return 120 * int(np.argmax([r, g, b]))


def _compute_hue_offset(r: int, g: int, b: int) -> float:
    """The hue's signed distance from that angle."""
    return (hue(r, g, b) - _get_sector_angle(r, g, b) + 180) % 360 - 180


def _divide_by_maximum(r: int, g: int, b: int) -> float:
    return (
        _get_sector_angle(r, g, b)
        + _compute_hue_offset(r, g, b) * (1 - min(r, g, b) / max(r, g, b))
    ) % 360


HUE = Exercise(
    "hue",
    hue,
    examples=[
        (240, 150, 60),
        (150, 210, 90),
        (0, 50, 200),
        (200, 0, 50),
        (90, 90, 90),
        (200, 0, 0),
        (200, 200, 50),
        (50, 200, 200),
        (200, 50, 200),
    ],
    random_input=lambda random: tuple(random.choice(256, 3, replace=False).tolist()),
    mistakes={
        "A red that leans towards blue comes out negative. Wrap it round with `% 360`.": (
            lambda r, g, b: (hue(r, g, b) + 60) % 360 - 60
        ),
        "A grey has chroma 0, and you divide by it. Return 0 for a grey first.": (
            lambda r, g, b: hue(r, g, b) + 0 / (max(r, g, b) - min(r, g, b))
        ),
        "Green's case starts from 120°, and blue's from 240°. Add those.": (
            lambda r, g, b: _compute_hue_offset(r, g, b) % 360
        ),
        "Green's case leans the wrong way. Its difference is B − R.": (
            lambda r, g, b: (
                hue(r, g, b)
                - 2 * _compute_hue_offset(r, g, b) * (_get_sector_angle(r, g, b) == 120)
            )
        ),
        "Blue's case leans the wrong way. Its difference is R − G.": (
            lambda r, g, b: (
                hue(r, g, b)
                - 2 * _compute_hue_offset(r, g, b) * (_get_sector_angle(r, g, b) == 240)
            )
        ),
        "When red and green tie for largest, you use blue's line. Compare with `>=`, not `>`.": (
            lambda r, g, b: 240 if r == g > b else hue(r, g, b)
        ),
        "You divide by the largest channel. Divide by the chroma, largest minus smallest.": (
            _divide_by_maximum
        ),
        "The angle is cut down to a whole number. Divide with `/`, and do not round.": (
            lambda r, g, b: int(hue(r, g, b) + 1e-9)
        ),
        "That is a share of the circle. Return degrees.": lambda r, g, b: hue(r, g, b) / 360,
    },
    praise="With `saturation` and a `max`, you have the whole of HSV.",
    forbids=_CONVERTERS,
)


def to_ycbcr(image: Image) -> Floats:
    return rgb_to_ycbcr(image)


def _convert_with_coefficients(
    image: Image, weights: Floats, divisors: tuple[float, float]
) -> Floats:
    rgb = image / 255
    luma = rgb @ weights
    cb, cr = (rgb[..., 2] - luma) / divisors[0], (rgb[..., 0] - luma) / divisors[1]
    return np.dstack([16 + 219 * luma, 128 + 224 * cb, 128 + 224 * cr])


_OFFSETS = np.array([16, 128, 128])

TO_YCBCR = Exercise(
    "to_ycbcr",
    to_ycbcr,
    # No grey: its Cb and Cr are whole numbers, so truncation would depend on rounding errors.
    examples=[(np.array([[[240, 150, 60], [30, 90, 200]]], np.uint8),)],
    random_input=_generate_image,
    mistakes={
        "The formulas take r, g and b from 0 to 1. Divide the image by 255 first.": (
            lambda image: (to_ycbcr(image) - _OFFSETS) * 255 + _OFFSETS
        ),
        "Cb and Cr are swapped. Blue's difference comes first.": (
            lambda image: to_ycbcr(image)[..., [0, 2, 1]]
        ),
        "A grey should have Cb and Cr of 128. Add that to both.": (
            lambda image: to_ycbcr(image) - (0, 128, 128)
        ),
        "Luma is not the plain mean. Green counts most, and blue least.": (
            partial(_convert_with_coefficients, weights=np.full(3, 1 / 3), divisors=(1.772, 1.402))
        ),
        "The two divisors are swapped: 1.772 is for blue, and 1.402 for red.": (
            partial(
                _convert_with_coefficients, weights=LUMA_WEIGHTS / 1000, divisors=(1.402, 1.772)
            )
        ),
        "The values are rounded. Return them as they are.": lambda image: to_ycbcr(image).round(),
        "Your values are cut down to whole numbers. `np.zeros_like(image)` holds bytes, as the "
        "image does. Store them in floats: `np.zeros(image.shape)`.": (
            lambda image: to_ycbcr(image).astype(np.uint8)
        ),
        "The channels come first in your array. Stack them with `axis=-1`.": (
            lambda image: np.moveaxis(to_ycbcr(image), -1, 0)
        ),
    },
    praise="That is the colour space of the second paper.",
    tolerance=0.1,  # allows the rounded matrix that textbooks print
    forbids=_CONVERTERS,
)


def _sum_vectors(hues: Floats, weights: Floats) -> complex:
    return complex(weights @ np.exp(1j * np.radians(hues)))


def mean_hue(hues: Floats, weights: Floats) -> float:
    return float(np.angle(_sum_vectors(hues, weights), deg=True) % 360)


MEAN_HUE = Exercise(
    "mean_hue",
    mean_hue,
    examples=[
        (np.array([350.0, 30.0]), np.array([1.0, 1.0])),
        (np.array([330.0, 10.0]), np.array([1.0, 1.0])),
        (np.array([170.0, 210.0]), np.array([1.0, 1.0])),
        (np.array([30.0, 240.0, 120.0]), np.array([180.0, 1.0, 1.0])),
    ],
    random_input=lambda random: (random.uniform(0, 360, 12), random.uniform(0, 255, 12)),
    mistakes={
        "That is the ordinary mean, for which two reds can make cyan. Add arrows, not angles.": (
            lambda hues, weights: np.average(hues, weights=weights)
        ),
        "That is the plain mean of the angles. Add arrows, each as long as its weight.": (
            lambda hues, weights: hues.mean()
        ),
        "Every arrow has the same length. Multiply its cosine and sine by its weight.": (
            lambda hues, weights: mean_hue(hues, np.ones(len(hues)))
        ),
        "`np.arctan2` gives angles from −180° to 180°. Wrap them with `% 360`.": (
            lambda hues, weights: np.angle(_sum_vectors(hues, weights), deg=True)
        ),
        "`np.cos` and `np.sin` take radians. Convert the hues with `np.radians`.": (
            lambda hues, weights: mean_hue(np.degrees(hues), weights)
        ),
        "`np.arctan` cannot tell an arrow from its opposite. Use `np.arctan2(up, across)`.": (
            lambda hues, weights: ((mean_hue(hues, weights) + 90) % 180 - 90) % 360
        ),
        "Your angle is in radians. Convert it with `np.degrees`, and then wrap it.": (
            lambda hues, weights: np.angle(_sum_vectors(hues, weights)) % 360
        ),
        "`np.arctan2` takes y, the sum of the sines, first.": (
            lambda hues, weights: (90 - mean_hue(hues, weights)) % 360
        ),
    },
    praise="Your sum of arrows is close kin to a mean of Cb and Cr.",
    tolerance=1e-3,
)

EXERCISES = (SATURATION, HUE, TO_YCBCR, MEAN_HUE)
