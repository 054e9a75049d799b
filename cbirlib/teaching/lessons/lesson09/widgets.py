"""The widgets of lesson 09."""

from collections.abc import Callable
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from matplotlib.colors import hsv_to_rgb

from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib._utils.validation import check_image
from cbirlib.binning import colour_bins
from cbirlib.charts import compute_hsv_bin_colours
from cbirlib.datasets.collection import Collection
from cbirlib.descriptors import fuzzy, lbp
from cbirlib.distances import l1
from cbirlib.histograms import HSV_BINS, hsv_histogram
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.registry import make_method
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider, steps
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson09 import sizes, views
from cbirlib.teaching.panels import Meters, Picture
from cbirlib.teaching.searcher import Searcher, get_searcher

WAVE_COUNTS = (1, 3, 6, 10, 15, 21, 28, 64)
PATTERNS = {
    "brighter to the right": 28,
    "brighter above": 7,
    "a bright speck": 0,
    "no neighbour darker": 255,
}


@lru_cache(maxsize=32)
def get_layout_searcher(photos: Collection, wave_count: int) -> Searcher:
    """Return the searcher for CLD with `wave_count` coefficients in each channel."""
    full = get_searcher(photos, "cld", luma=64, chroma=64).index
    features = full.features[0][:, np.arange(3 * 64) % 64 < wave_count]
    method = make_method("cld", luma=wave_count, chroma=wave_count)
    return Searcher(Index(full.photos, method, [features]))


@lru_cache(maxsize=32)
def get_quantised_searcher(photos: Collection, bits: int, spacing: str) -> Searcher:
    """Return the searcher for the HSV histogram under L1, with each bin quantised to `bits`."""
    exact = get_searcher(photos, "hsv", distance="l1").index
    features = sizes.quantise_shares(exact.features[0], sizes.make_levels(bits, spacing))
    return Searcher(Index(exact.photos, exact.method, [features]))


def waves_explorer(photos: Collection) -> Explorer:
    """Reconstruct the query from a number of CLD coefficients, and search with them."""

    def draw(photos: Collection, query: int, wave_count: int) -> list[Any]:
        searcher = get_layout_searcher(photos, wave_count)
        image = searcher.index.photos.image(query)
        byte_count = ceil(sizes.count_layout_bytes(wave_count, wave_count))
        reconstruction = views.reconstruct_layout(image, wave_count, wave_count)
        pictures = [
            Picture(image, "the photo", 180),
            Picture(views.draw_thumbnail(image), "its 8 × 8 thumbnail", 180),
            Picture(reconstruction, f"kept in {byte_count} bytes", 180),
        ]
        return [pictures, *searcher.panels(query, 10)]

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "windmill13"),
        "wave_count": steps("Waves a channel", WAVE_COUNTS, 3),
    }
    return Explorer("How many waves?", draw, controls)


def dim_image(image: Image, percentage: int) -> Image:
    """Multiply each channel by `percentage` / 100, and round."""
    return check_image(np.arange(256)[None] / 255 * percentage / 100)[0, :, 0].take(image)


def pattern_explorer(photos: Collection) -> Explorer:
    """Mark the pixels with one LBP code, and compare the HSV and LBP histograms under dimming."""
    descriptors: dict[str, Callable[[Image], Floats]] = {
        "HSV": hsv_histogram,
        "LBP": lbp.lbp_histogram,
    }

    @lru_cache(maxsize=1)
    def describe_photo(photos: Collection, position: int) -> tuple[Image, dict[str, Floats]]:
        image = photos.image(position)
        return image, {name: describe(image) for name, describe in descriptors.items()}

    def draw(photos: Collection, photo: int, pattern: int, light: int) -> list[Any]:
        image, histograms = describe_photo(photos, photo)
        dimmed = dim_image(image, light)
        mask = lbp.lbp_codes(dimmed) == pattern
        icon = np.full((3, 3), 0.55)
        for bit, (row_offset, column_offset) in enumerate(lbp.NEIGHBOURS):
            icon[1 + row_offset, 1 + column_offset] = 0.9 if pattern >> bit & 1 else 0.2
        pictures = [
            Picture(dimmed, f"the photo in {light}% light", 290),
            Picture(mask, f"white where the code is {pattern}: {mask.mean():.1%}", 290),
            Picture(icon, f"code {pattern}", 72),
        ]
        changes = {
            f"Share of the {name} histogram that moved": l1(histograms[name], describe(dimmed)) / 2
            for name, describe in descriptors.items()
        }
        return [pictures, Meters(changes)]

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "photo": PhotoPicker(collection, "parthenon", label="Photo"),
        "pattern": menu("Pattern", PATTERNS),
        "light": slider("Light in %", 100, 5, 100, 5),
    }
    return Explorer("Where is this pattern?", draw, controls)


def bits_explorer(photos: Collection) -> Explorer:
    """Quantise the HSV histogram, and show the bins that stay above 0 and the mean precision."""
    bin_colours = compute_hsv_bin_colours(HSV_BINS)

    def draw_histogram(histogram: Floats, bin_indices: Integers, bits: int) -> Picture:
        colours = np.where(histogram[:, None] > 0, bin_colours, np.uint8(255))
        byte_count = bits * len(histogram) // 8
        caption = f"{byte_count:,} bytes: {np.count_nonzero(histogram)} bins above 0"
        return Picture(colours.take(bin_indices, axis=0), caption, 280)

    def draw(photos: Collection, photo: int, bits: int, spacing: str) -> list[Any]:
        exact = get_searcher(photos, "hsv", distance="l1")
        quantised = get_quantised_searcher(photos, bits, spacing)
        bin_indices = colour_bins(exact.index.photos.image(photo), space="hsv", bins=HSV_BINS)
        pictures = [
            draw_histogram(exact.index.features[0][photo], bin_indices, 32),
            draw_histogram(quantised.index.features[0][photo], bin_indices, bits),
        ]
        scores = {
            "Mean precision at 10, unrounded": exact.compute_precision(10),
            "Mean precision at 10, rounded": quantised.compute_precision(10),
        }
        return [pictures, Meters(scores)]

    collection = CollectionMenu(photos, scored=True)
    controls = {
        "photos": collection,
        "photo": PhotoPicker(collection, "fish9", label="Photo"),
        "bits": slider("Bits a bin", 3, 1, 8),
        "spacing": menu("Levels", list(sizes.SPACINGS)),
    }
    return Explorer("How many bits?", draw, controls)


def tour_explorer(photos: Collection) -> Explorer:
    """Visualise each standard descriptor of the query, and search with it."""

    def draw(photos: Collection, query: int, method: str) -> list[Any]:
        searcher = get_searcher(photos, method)
        image = searcher.index.photos.image(query)
        return [views.draw_descriptor_view(method, image), *searcher.panels(query, 10)]

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "parthenon"),
        "method": menu("Descriptor", list(views.VIEWS), "cedd"),
    }
    return Explorer("Through each descriptor's eyes", draw, controls)


def fuzzy_explorer() -> Explorer:
    """Show one colour's membership of each of the 24 fuzzy colours."""

    def draw(hue: int, saturation: int, value: int) -> list[Any]:
        pixel = hsv_to_rgb([[(hue / 360, saturation / 100, value / 100)]])
        memberships = fuzzy.compute_colour_memberships(pixel).ravel()
        heights = np.linspace(1, 0, 25)[:, None, None]
        bars = np.where(heights <= memberships[:, None], views.FUZZY_COLOURS, 0.8).repeat(4, axis=1)
        bars[:, ::4] = 0.8
        named = zip(fuzzy.COLOUR_NAMES, memberships, strict=True)
        return [
            [
                Picture(pixel, "the colour", 100),
                Picture(bars, "its vote for each of 24 names", 384),
            ],
            " · ".join(
                f"{name} {membership:.2f}" for name, membership in named if membership >= 0.005
            ),
        ]

    controls = {
        "hue": slider("Hue", 42, 0, 359),
        "saturation": slider("Saturation in %", 100, 0, 100),
        "value": slider("Value in %", 100, 0, 100),
    }
    return Explorer("What is this colour called?", draw, controls)
