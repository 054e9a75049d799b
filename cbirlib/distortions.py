"""Image distortions of a known amount. Taught in lesson 10.

Each function takes an image of shape (height, width, 3) and an amount in its own unit, and returns
a new image. `distort` maps one scale of strength, from 0 (no change) to 1 (severe), to those
amounts. The same seed always gives the same result.
"""

import io
from collections.abc import Callable
from inspect import signature
from math import ceil, cos, radians, sin, sqrt, tan
from typing import Any, NamedTuple

import numpy as np
import PIL.Image
import PIL.ImageFilter
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Image
from cbirlib._utils.validation import check_image, check_range, get_option


def rotate(image: ArrayLike, degrees: float, *, fill: str = "mirror") -> Image:
    """Rotate anticlockwise by `degrees`, keeping the size.

    `fill` pads the corners with the image's "mirror" reflection, or with "black", which adds a
    colour that the image may not have had.
    """
    angle = radians(check_range("degrees", degrees, -360, 360))
    return _warp(check_image(image), [[cos(angle), -sin(angle)], [sin(angle), cos(angle)]], fill)


def shear(image: ArrayLike, degrees: float) -> Image:
    """Shear horizontally, so that vertical lines lean to the right by `degrees`."""
    slope = tan(radians(check_range("degrees", degrees, -60, 60)))
    return _warp(check_image(image), [[1.0, slope], [0.0, 1.0]], "mirror")


def flip(image: ArrayLike, strength: float) -> Image:
    """Flip horizontally or, for `strength` above ½, vertically. Strength 0 is the identity."""
    pixels, strength = check_image(image), check_range("strength", strength, 0, 1)
    return (pixels[::-1] if strength > 0.5 else pixels[:, ::-1] if strength else pixels).copy()


def shrink(image: ArrayLike, fraction: float) -> Image:
    """Downscale the width and the height to `fraction` of their size."""
    pixels = check_image(image)
    height, width = _scale_shape(pixels, fraction)
    return np.array(PIL.Image.fromarray(pixels).resize((width, height), PIL.Image.Resampling.BOX))


def crop(image: ArrayLike, fraction: float, *, seed: int = 0) -> Image:
    """Crop to a random window with `fraction` of the width and of the height."""
    pixels = check_image(image)
    return pixels[_sample_window(pixels, fraction, np.random.default_rng(seed))].copy()


def occlude(image: ArrayLike, share: float, *, seed: int = 0) -> Image:
    """Cover part of an image with a rectangle of random colour and position.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    share
        The fraction of the area to cover, in [0, 1].
    seed
        The seed of the random number generator.

    Returns
    -------
    A new image of the same shape.

    Examples
    --------
    >>> int(occlude(np.zeros((10, 10, 3)), 0.25).any(axis=2).sum())
    25
    """
    pixels, rng = check_image(image).copy(), np.random.default_rng(seed)
    if check_range("share", share, 0, 1):
        pixels[_sample_window(pixels, sqrt(share), rng)] = rng.integers(0, 256, 3)
    return pixels


def gaussian_noise(image: ArrayLike, deviation: float, *, seed: int = 0) -> Image:
    """Add independent Gaussian noise to each channel of each pixel.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    deviation
        The standard deviation of the noise, in [0, 255].
    seed
        The seed of the random number generator.

    Returns
    -------
    A new image of the same shape, clipped to [0, 255].

    Examples
    --------
    >>> round(float(gaussian_noise(np.full((100, 100, 3), 128), 10).std()))
    10
    """
    pixels = check_image(image)
    noise = np.random.default_rng(seed).standard_normal(pixels.shape, dtype=np.float32)
    return _round_to_uint8(pixels + check_range("deviation", deviation, 0, 255) * noise)


def salt_and_pepper(image: ArrayLike, fraction: float, *, seed: int = 0) -> Image:
    """Set about `fraction` of the pixels to white or black, with equal probability."""
    pixels, fraction = check_image(image).copy(), check_range("fraction", fraction, 0, 1)
    uniform = np.random.default_rng(seed).random(pixels.shape[:2], dtype=np.float32)
    pixels.reshape(-1, 3)[np.flatnonzero(uniform < fraction)] = 255
    pixels.reshape(-1, 3)[np.flatnonzero(uniform < fraction / 2)] = 0
    return pixels


def blur(image: ArrayLike, fraction: float) -> Image:
    """Apply a Gaussian blur whose standard deviation is `fraction` of the longer side."""
    picture = PIL.Image.fromarray(check_image(image))
    radius = check_range("fraction", fraction, 0, 1) * max(picture.size)
    return np.array(picture.filter(PIL.ImageFilter.GaussianBlur(radius)))


def multiply(image: ArrayLike, gain: float) -> Image:
    """Multiply every value by `gain`, which simulates a change of illumination."""
    return _apply_lookup_table(image, np.arange(256) * check_range("gain", gain, 0, 255))


def add(image: ArrayLike, amount: float) -> Image:
    """Add `amount` to every value, which simulates glare or haze."""
    return _apply_lookup_table(image, np.arange(256) + check_range("amount", amount, -255, 255))


def compress(image: ArrayLike, quality: float) -> Image:
    """Encode as a JPEG of `quality` in [1, 100], and decode it."""
    file, quality = io.BytesIO(), round(check_range("quality", quality, 1, 100))
    PIL.Image.fromarray(check_image(image)).save(file, "JPEG", quality=quality)
    return np.array(PIL.Image.open(file))


class Distortion(NamedTuple):
    """A distortion function, its amounts at strengths 0 and 1, and a formatter of amounts."""

    function: Callable[..., Image]
    identity_amount: float
    max_amount: float
    format_amount: Callable[[float], str]

    def compute_amount(self, strength: float) -> float:
        strength = check_range("strength", strength, 0, 1)
        return (1 - strength) * self.identity_amount + strength * self.max_amount


DISTORTIONS = {
    "rotation": Distortion(rotate, 0, 90, "turned by {:.0f}°".format),
    "scale": Distortion(shrink, 1, 0.1, "shrunk to {:.0%} of its width".format),
    "crop": Distortion(crop, 1, 0.3, "cut to {:.0%} of its width".format),
    "shear": Distortion(shear, 0, 45, "leaning by {:.0f}°".format),
    "flip": Distortion(flip, 0, 1, lambda amount: "upside down" if amount > 0.5 else "mirrored"),
    "occlusion": Distortion(occlude, 0, 0.8, "{:.0%} hidden".format),
    "noise": Distortion(gaussian_noise, 0, 40, "noise of deviation {:.0f}".format),
    "salt and pepper": Distortion(salt_and_pepper, 0, 0.2, "{:.0%} of pixels spoilt".format),
    "blur": Distortion(blur, 0, 0.02, "blurred by {:.1%} of its size".format),
    "lighting": Distortion(multiply, 1, 0.2, "dimmed to {:.0%}".format),
    "glare": Distortion(add, 0, 100, "{:.0f} added to each value".format),
    "jpeg": Distortion(compress, 98, 2, "JPEG quality {:.0f}".format),
}


def distort(image: ArrayLike, kind: str, strength: float, *, seed: int = 0) -> Image:
    """Apply a distortion at a strength on the common scale.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).
    kind
        A key of `DISTORTIONS`.
    strength
        From 0 (no change) to 1 (severe).
    seed
        The seed of the distortions that are random.

    Returns
    -------
    A new image, of the same shape unless `kind` is "scale" or "crop".

    Examples
    --------
    >>> distort([[[200, 100, 50]]], "lighting", 0.5).tolist()
    [[[120, 60, 30]]]
    """
    distortion = get_option("distortion", kind, DISTORTIONS)
    amount = distortion.compute_amount(strength)
    if strength == 0:
        return check_image(image).copy()
    options = {"seed": seed} if "seed" in signature(distortion.function).parameters else {}
    return distortion.function(image, amount, **options)


def in_words(kind: str, strength: float) -> str:
    """Describe a distortion's amount at a strength.

    Parameters
    ----------
    kind
        A key of `DISTORTIONS`.
    strength
        From 0 (no change) to 1 (severe).

    Returns
    -------
    A phrase for a caption.

    Examples
    --------
    >>> in_words("rotation", 0.5)
    'turned by 45°'
    """
    distortion = get_option("distortion", kind, DISTORTIONS)
    return (
        distortion.format_amount(distortion.compute_amount(strength)) if strength else "unchanged"
    )


def _warp(pixels: Image, matrix: ArrayLike, fill: str) -> Image:
    """Apply `matrix`, which maps output (x, y), relative to the centre, to input (x, y)."""
    mode: Any = get_option("fill", fill, {"mirror": "symmetric", "black": "constant"})
    matrix, centre = np.asarray(matrix), np.array(pixels.shape[1::-1]) / 2
    x_padding, y_padding = (
        max(0, ceil(overhang)) + 1 for overhang in np.abs(matrix) @ centre - centre
    )
    padded = np.pad(pixels, [(y_padding, y_padding), (x_padding, x_padding), (0, 0)], mode)
    shift = centre + np.array([x_padding, y_padding]) - matrix @ centre
    warped = PIL.Image.fromarray(padded).transform(
        pixels.shape[1::-1],
        PIL.Image.Transform.AFFINE,
        np.column_stack([matrix, shift]).ravel().tolist(),
        PIL.Image.Resampling.BILINEAR,
    )
    return np.array(warped)


def _scale_shape(pixels: Image, fraction: float) -> list[int]:
    return [
        max(1, round(check_range("fraction", fraction, 0, 1) * side)) for side in pixels.shape[:2]
    ]


def _sample_window(pixels: Image, fraction: float, rng: np.random.Generator) -> tuple[slice, ...]:
    sides = _scale_shape(pixels, fraction)
    starts = (rng.random(2) * (np.subtract(pixels.shape[:2], sides) + 1)).astype(int)
    return tuple(slice(start, start + side) for start, side in zip(starts, sides, strict=True))


def _apply_lookup_table(image: ArrayLike, levels: Floats) -> Image:
    """Map every channel through a lookup table of 256 `levels`."""
    return np.array(
        PIL.Image.fromarray(check_image(image)).point(3 * _round_to_uint8(levels).tolist())
    )


def _round_to_uint8(values: Floats) -> Image:
    return np.rint(values).clip(0, 255).astype(np.uint8)
