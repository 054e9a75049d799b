"""The widgets of lesson 03."""

from math import prod
from typing import Any

import numpy as np

from cbirlib._utils.typing import Image
from cbirlib.binning import Bins, colour_bins
from cbirlib.charts import compute_hsv_bin_colours
from cbirlib.datasets.collection import Collection
from cbirlib.distances import l1
from cbirlib.histograms import area_histogram, hsv_histogram
from cbirlib.regions import region_map
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider, steps
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.panels import Picture
from cbirlib.teaching.plots import Plot
from cbirlib.teaching.sweeps import OptionSweep

BIN_CHOICES = [(1, 1, 1), (2, 2, 2), (4, 4, 2), (8, 4, 3), (8, 12, 3), (16, 16, 8), (32, 32, 16)]
BIN_SWEEP = OptionSweep("hsv", "bins", BIN_CHOICES, distance="l1")


def bins_explorer(photos: Collection) -> Explorer:
    """Show a photo, its quantised copy and its histogram, for any number of bins."""

    def draw(photos: Collection, photo: int, hue: int, saturation: int, value: int) -> list[Any]:
        image, bins = photos.image(photo), (hue, saturation, value)
        colours = compute_hsv_bin_colours(bins)
        quantised = colours.take(colour_bins(image, space="hsv", bins=bins), axis=0)
        histogram = hsv_histogram(image, bins=bins)
        alt = "The photo's histogram, each bar in its bin's colour."
        plot = Plot(alt, "bin number", "share of pixels", size=(650, 170))
        caption = f"quantised: {np.count_nonzero(histogram):,} of {prod(bins):,} bins used"
        return [
            [Picture(image, "the photo", 320), Picture(quantised, caption, 320)],
            plot.add_bars(histogram, colours),
        ]

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "photo": PhotoPicker(collection, "fish9", label="Photo"),
        "hue": slider("Hue bins", 8, 1, 24),
        "saturation": slider("Saturation bins", 12, 1, 16),
        "value": slider("Value bins", 3, 1, 16),
    }
    return Explorer("Bins for each channel", draw, controls)


def search_explorer(photos: Collection) -> Explorer:
    """Search by global histogram, with each of `BIN_CHOICES`."""

    def draw(photos: Collection, query: int, bins: Bins) -> list[Any]:
        return BIN_SWEEP.get_searcher(photos, bins).panels(query, 10)

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, ["sideCutter1", "regular-tomato-01", "shirt-01"]),
        "bins": steps("Bins", {"×".join(map(str, bins)): bins for bins in BIN_CHOICES}, (2, 2, 2)),
    }
    BIN_SWEEP.preload(collection.value)
    return Explorer("Search by histogram", draw, controls)


def swap_explorer(photos: Collection) -> Explorer:
    """Compare a photo with a permutation of its pixels, by global and by region histograms."""

    def draw(photos: Collection, photo: int, change: str, amount: int) -> list[Any]:
        image = photos.image(photo)
        permuted = _permute_pixels(image, change, amount / 100)
        global_distance = l1(hsv_histogram(image), hsv_histogram(permuted))
        region_distance = l1(area_histogram(image), area_histogram(permuted))
        return [
            [Picture(image, "the photo", 260), Picture(permuted, "rearranged", 260)],
            f"L1 distance between their global histograms: {global_distance:.3f}",
            f"L1 distance between their five-region histograms: {region_distance:.3f}",
        ]

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "photo": PhotoPicker(collection, "horse", label="Photo"),
        "change": menu("Change", ["shuffle all pixels", "shuffle the centre", "slide downwards"]),
        "amount": slider("Amount in %", 30, 0, 100, 5),
    }
    return Explorer("Who notices?", draw, controls)


def _permute_pixels(image: Image, change: str, fraction: float) -> Image:
    if change == "slide downwards":
        return np.roll(image, round(fraction * len(image)), axis=0)
    indices = np.arange(prod(image.shape[:2]))
    if change == "shuffle the centre":
        indices = indices[region_map(image.shape).ravel() == 4]
    moved = np.random.default_rng(0).permutation(indices)[: round(fraction * indices.size)]
    pixels = image.reshape(-1, 3).copy()
    pixels[moved] = pixels[np.roll(moved, 1)]
    return pixels.reshape(image.shape)
