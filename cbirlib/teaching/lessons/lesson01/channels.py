"""Intensity scaling, and the normalisation, comparison and display of single channels."""

from functools import cache

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Image
from cbirlib.colour import SPACES, convert

_COLOUR_STOPS = {
    "red": ("black", "red"),
    "green": ("black", "lime"),
    "blue": ("black", "blue"),
    "hue": ("red", "yellow", "lime", "cyan", "blue", "magenta", "red"),
    "Cb": ("yellow", "grey", "blue"),
    "Cr": ("cyan", "grey", "red"),
    "a": ("springgreen", "grey", "deeppink"),
    "b": ("blue", "grey", "yellow"),
}


def scale_intensity(pixels: ArrayLike, gain: ArrayLike) -> Image:
    """Multiply `pixels` by `gain`, a scalar or one for each channel, and round to uint8."""
    return np.rint(np.multiply(pixels, gain, dtype=float)).clip(0, 255).astype(np.uint8)


def normalise_channels(image: ArrayLike, space: str) -> Floats:
    """Convert `image` to `space`, and map each channel's nominal range to [0, 1]."""
    low, high = np.array(SPACES[space].low), np.array(SPACES[space].high)
    return (convert(image, space) - low) / (high - low)


def compute_channel_distance(a: Floats, b: Floats, channel: str) -> Floats:
    """Return the absolute difference of normalised values, which is circular for hue."""
    distance = np.abs(a - b)
    return np.minimum(distance, 1 - distance) if channel == "hue" else distance


def colourise_channel(values: Floats, channel: str) -> Image:
    """Map a normalised channel to an RGB image, through the channel's colour map."""
    table = _make_colour_table(channel)
    return table.take((values * len(table)).astype(np.intp), axis=0, mode="clip")


@cache
def _make_colour_table(channel: str) -> Image:
    stops = _COLOUR_STOPS.get(channel, ("black", "white"))
    return LinearSegmentedColormap.from_list(channel, stops)(np.arange(256), bytes=True)[:, :3]
