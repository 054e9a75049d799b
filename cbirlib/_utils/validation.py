"""Argument checks for the public functions."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cbirlib._utils.jit import make_read_only
from cbirlib._utils.typing import Floats, Image, Integers


def check_image(image: ArrayLike) -> Image:
    """Check an array of pixels and return it as read-only (height, width, 3) uint8.

    Floats run from 0 to 1, as in scikit-image. Grey becomes RGB, and transparent pixels are
    composited over white.

    Examples
    --------
    >>> check_image([[0.0, 1.0]]).tolist()
    [[[0, 0, 0], [255, 255, 255]]]
    """
    if getattr(image, "mode", "RGB") not in ("RGB", "RGBA", "L", "LA"):
        raise ValueError("This PIL image does not hold RGB values; pass it through read_image.")
    pixels = np.asarray(image)
    if pixels.dtype.kind not in "buif":
        raise TypeError(
            f"Expected an array of pixels, got {type(image).__name__}; "
            "read a file with read_image first."
        )
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.ndim != 3 or pixels.shape[2] > 4 or pixels.size == 0:
        raise ValueError(f"Expected an image of shape (height, width, 3), got {np.shape(image)}.")
    pixels = _convert_to_uint8(pixels)
    if pixels.shape[2] in (2, 4):
        colour, alpha = pixels[..., :-1], pixels[..., -1:].astype(np.uint16)
        pixels = ((colour * alpha + 255 * (255 - alpha) + 127) // 255).astype(np.uint8)
    return make_read_only(pixels.repeat(3, axis=2) if pixels.shape[2] == 1 else pixels)


def _convert_to_uint8(pixels: NDArray[Any]) -> Image:
    if pixels.dtype == np.uint8:
        return pixels
    is_16_bit = pixels.dtype.kind == "u" and pixels.itemsize == 2
    maximum = 65535 if is_16_bit else 1 if pixels.dtype.kind in "bf" else 255
    low, high = float(pixels.min()), float(pixels.max())
    if not (low >= -1e-3 and high <= maximum + 1e-3):  # resampling overshoots a little; NaN fails
        raise ValueError(
            f"An image of {pixels.dtype} must run from 0 to {maximum}, got {low:g} to {high:g}; "
            "scale it, or convert values from 0 to 255 with astype(np.uint8)."
        )
    return np.rint(pixels * np.float32(255 / maximum)).astype(np.uint8)


def check_integer(name: str, value: Any, low: int = 1, high: int | None = None) -> int:
    """Return `value` if it is an integer in [low, high], or raise ValueError."""
    is_integer = isinstance(value, int | np.integer) and not isinstance(value, bool)
    if not is_integer or value < low or (high is not None and value > high):
        expected = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise ValueError(f"{name} must be an integer {expected}, got {value!r}.")
    return int(value)


def check_range(name: str, value: Any, low: float, high: float) -> float:
    """Return `value` if it is a number in [low, high], or raise ValueError."""
    if (
        not isinstance(value, int | float | np.integer | np.floating)
        or not low <= float(value) <= high
    ):
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, got {value!r}.")
    return float(value)


def check_weights(weights: ArrayLike, count: int) -> Floats:
    """Return `count` non-negative weights with a positive sum, or raise ValueError."""
    values = np.asarray(weights, dtype=float)
    if values.shape != (count,) or not (values.min() >= 0 and 0 < values.sum() < np.inf):
        raise ValueError(
            f"Expected {count} weights, none negative and at least one above 0, got {weights!r}."
        )
    return values


def get_option[T](kind: str, name: str, options: Mapping[str, T]) -> T:
    """Look `name` up in any letter case, or raise a ValueError that lists the options."""
    key = str(name).strip().lower()
    if key not in options:
        raise ValueError(f"There is no {kind} called {name!r}; choose from {', '.join(options)}.")
    return options[key]


def check_positions(name: str, positions: ArrayLike, count: int) -> Integers:
    """Return positions below `count`, given as integers or as a boolean mask of that length.

    Examples
    --------
    >>> check_positions("queries", [False, True, True], 3)
    array([1, 2])
    """
    values = np.asarray(positions)
    if values.dtype == bool:
        if values.shape != (count,):
            raise ValueError(f"{name} as a mask must have shape ({count},), got {values.shape}.")
        return np.flatnonzero(values)
    is_integer = values.ndim == 1 and (values.dtype.kind in "iu" or not values.size)
    if not is_integer or (values.size and not 0 <= values.min() <= values.max() < count):
        raise ValueError(
            f"{name} must be a list of positions from 0 to {count - 1}, or a boolean mask; "
            f"got {values.tolist()!r:.60}."
        )
    return values.astype(int)
