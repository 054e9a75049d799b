"""What each bin of a descriptor stands for: a region, and a colour, edge type or moment."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from inspect import signature
from math import prod
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import rgb_to_hsv

from cbirlib import histograms, regions
from cbirlib._utils.typing import Image, Integers
from cbirlib._utils.validation import get_option
from cbirlib.binning import Bins, colour_bins
from cbirlib.colour import SPACES
from cbirlib.edges import EDGE_TYPES, edge_histogram
from cbirlib.retrieval.encoders import BinSelector
from cbirlib.retrieval.method import Descriptor, Part
from cbirlib.retrieval.methods.embeddings import refuse_image

type RegionMap = Callable[[tuple[int, ...]], Integers]
"""A function from an image's shape to each pixel's region."""

COLOUR_NAMES = (
    *("red", "orange, brown", "yellow", "green", "cyan", "blue", "purple"),
    *("white", "grey", "black"),
)
_HUE_UPPER_BOUNDS = (15, 45, 70, 165, 195, 260, 335)
_EMBEDDING_MODULES = (
    "cbirlib.descriptors.dinov2",
    "cbirlib.descriptors.clip",
    refuse_image.__module__,
)
_MAX_SAMPLED_SIDE = 96

# Gives a colour to each bin in which no sampled pixel falls.
_RGB_GRID = (17 * np.indices((16, 16, 16)).reshape(3, -1).T).astype(np.uint8)


class BinLayout(NamedTuple):
    """The layout of a descriptor that holds the same bins for one region after another.

    Attributes
    ----------
    subject
        What the descriptor is about, such as "colour".
    groups
        The names of the groups of bins, such as colour names.
    bin_groups
        For each bin of one region, the index of its group.
    colours
        For each bin of one region, its RGB colour, if it has one.
    region_map
        From the shape of an image to each pixel's region, if there are regions.
    """

    subject: str
    groups: Sequence[str]
    bin_groups: Integers
    colours: Image | None = None
    region_map: RegionMap | None = None


def get_bin_layout(descriptor: Descriptor, *images: Image) -> BinLayout | None:
    """Return the layout of one of the papers' descriptors, or None. `images` colour the bins."""
    function, options = unwrap_descriptor(descriptor)
    if function is edge_histogram:
        return BinLayout(
            "edge type", EDGE_TYPES, np.arange(len(EDGE_TYPES)), region_map=map_sub_images
        )
    if function in (histograms.hsv_histogram, histograms.colour_histogram):
        return _make_colour_layout(options.get("space", "hsv"), options["bins"], images)
    if function is histograms.ycbcr_histogram:
        return _make_colour_layout("ycbcr", options["bins"], images)

    if function in (histograms.region_histograms, histograms.area_histogram):
        layout = _make_colour_layout("hsv", options["bins"], images)
    elif function is regions.colour_moments:
        names = [f"{moment} of {c}" for moment in ("mean", "deviation", "skew") for c in "Lab"]
        layout = BinLayout("moment", names, np.arange(9))
    elif function is regions.mean_colours:
        channels = get_option("colour space", options["space"], SPACES).channels
        layout = BinLayout("channel", channels, np.arange(3))
    else:
        return None
    return layout._replace(region_map=_get_region_map(options["partition"], options["border"]))


def get_descriptor_name(descriptor: Descriptor) -> str:
    """Return the name of the function behind a descriptor."""
    function = unwrap_descriptor(descriptor)[0]
    return "embedding" if function is refuse_image else getattr(function, "__name__", "descriptor")


def is_embedding(part: Part) -> bool:
    """Return whether the values that a part compares are learned, and so have no names."""
    module = getattr(unwrap_descriptor(part.descriptor)[0], "__module__", "")
    is_encoded = not all(isinstance(encoder, BinSelector) for encoder in part.all_encoders)
    return is_encoded or module in _EMBEDDING_MODULES


def unwrap_descriptor(descriptor: Descriptor) -> tuple[Descriptor, dict[str, Any]]:
    """Return the function behind a descriptor and, if it is the library's, its options."""
    function = descriptor.func if isinstance(descriptor, partial) else descriptor
    if not getattr(function, "__module__", "").startswith("cbirlib."):
        return function, {}
    return function, {name: p.default for name, p in signature(descriptor).parameters.items()}


def map_sub_images(shape: tuple[int, ...]) -> Integers:
    """Return each pixel's index among the edge histogram's 4 × 4 sub-images."""
    rows, columns = np.indices(shape[:2])
    return 4 * (4 * rows // shape[0]) + 4 * columns // shape[1]


@cache
def _get_region_map(partition: str, border: float) -> RegionMap:
    """Return one function for each partition, so that it can be a cache key."""
    return partial(regions.region_map, partition=partition, border=border)


def _make_colour_layout(space: str, bins: Bins, images: Sequence[Image]) -> BinLayout:
    """Colour each bin by the mean of its pixels, because many bin centres are outside RGB."""
    strides = [-(-max(image.shape) // _MAX_SAMPLED_SIDE) for image in images]
    samples = [image[::s, ::s].reshape(-1, 3) for image, s in zip(images, strides, strict=True)]
    pixels = np.concatenate([*samples, _RGB_GRID])
    bin_indices = colour_bins(pixels[None], space=space, bins=bins).ravel()
    sums = [np.bincount(bin_indices, channel, prod(bins)) for channel in pixels.T]
    counts = np.maximum(np.bincount(bin_indices, minlength=prod(bins)), 1)
    colours = np.rint(np.column_stack(sums) / counts[:, None]).astype(np.uint8)

    hue, saturation, value = rgb_to_hsv(colours / 255).T
    is_pale = saturation < 0.15
    bin_groups = np.select(
        [value < 0.2, is_pale & (value > 0.8), is_pale],
        [COLOUR_NAMES.index(name) for name in ("black", "white", "grey")],
        np.searchsorted(_HUE_UPPER_BOUNDS, 360 * hue) % len(_HUE_UPPER_BOUNDS),
    )
    return BinLayout("colour", COLOUR_NAMES, bin_groups, colours)
