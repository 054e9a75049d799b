"""The figures of lesson 13."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats, Image
from cbirlib.charts import BLUE, GREY, Chart, chart, draw_photo
from cbirlib.colour import rgb_to_lab
from cbirlib.descriptors.dinov2 import DEVIATION, MEAN, SIDE, network_input
from cbirlib.distances import chi_squared, l2
from cbirlib.distortions import crop, multiply
from cbirlib.edges import EDGE_TYPES, edge_histogram
from cbirlib.histograms import hsv_histogram
from cbirlib.retrieval.index import Index
from cbirlib.teaching.examples import find_or_first, starter_photo, starter_photos
from cbirlib.teaching.lessons.lesson13.exercises import steady_weights
from cbirlib.teaching.panels import Html, Picture, show

PATCH_SIZE = 14
FEATURE_NAMES = ("lightness", "green to red", "blue to yellow", *EDGE_TYPES)


def semantic_gap() -> Html:
    """Show a hammer, and its histogram distances to a fish and to another hammer."""
    query, fish, hammer = map(starter_photo, ("hammer1", "fish28", "hammer5"))
    others = [
        Picture(
            image, f"{name}: {chi_squared(hsv_histogram(query), hsv_histogram(image)):.2f} away"
        )
        for name, image in (("a fish", fish), ("another hammer", hammer))
    ]
    return show([Picture(query, "the query"), *others])


def patches(image: Image) -> Chart:
    """Draw `image`, and the grid of patches over the network's input crop."""
    figure, (photo_axes, crop_axes) = chart(
        "A photo, and the square from its middle cut into 16 by 16 patches.", columns=2, size=(7, 3)
    )
    square = network_input(image).transpose(1, 2, 0) * DEVIATION + MEAN
    draw_photo(photo_axes, image, "the photo")
    draw_photo(crop_axes, square.clip(0, 1), "its middle, in 16 rows of 16 patches")
    lines = np.arange(PATCH_SIZE, SIDE, PATCH_SIZE) - 0.5
    crop_axes.hlines(lines, -0.5, SIDE - 0.5, "white", linewidth=0.8)
    crop_axes.vlines(lines, -0.5, SIDE - 0.5, "white", linewidth=0.8)
    return figure


def searches(indexes: Mapping[str, Index], query: str, *names: str) -> Html:
    """Show the results for the photo `query` by each method in `names` that has an index."""
    panels: list[Any] = []
    for name in names:
        if index := indexes.get(name):
            panels += [f"By `{name}`:", index.search(find_or_first(index.photos, query), 6)]
    return show(*panels)


def some_views(*names: str) -> Html:
    """Show two random augmentations of each named starter photo."""
    random = np.random.default_rng(3)
    return show(
        [
            Picture(_augment(starter_photo(name), random), f"{name}, view {number}", 180)
            for name in names
            for number in (1, 2)
        ]
    )


def learned_weights() -> Chart:
    """Draw weights fitted on half of the starter photos, and their accuracy on the other half."""
    photos, random = starter_photos(), np.random.default_rng(0)
    images = map(photos.image, range(len(photos)))
    views = np.array(
        [[_extract_features(_augment(image, random)) for _ in range(2)] for image in images]
    )
    weights = steady_weights(views[::2, 0], views[::2, 1])
    accuracies = [_compute_matching_accuracy(views[1::2] * scale) for scale in (1, weights)]
    figure, (left, right) = chart(
        f"Bars for eight learned weights; {FEATURE_NAMES[weights.argmin()]} has the least. "
        f"With equal weights {accuracies[0]:.0%} of views find their partner, and with these "
        f"{accuracies[1]:.0%} do.",
        columns=2,
        size=(8, 2.6),
        width_ratios=(1.7, 1),
    )
    left.barh(FEATURE_NAMES, weights, color=BLUE)
    left.set(xlabel="learned weight", ylim=(len(FEATURE_NAMES) - 0.5, -0.5))
    bars = right.bar(["equal\nweights", "learned\nweights"], accuracies, color=[GREY, BLUE])
    right.bar_label(bars, fmt="{:.2f}")
    right.set(ylabel="fraction of partners found", ylim=(0, 1))
    return figure


def _augment(image: Image, random: np.random.Generator) -> Image:
    return multiply(crop(image, 0.8, seed=int(random.integers(10**6))), random.uniform(0.4, 1.2))


def _extract_features(image: Image) -> Floats:
    colour = rgb_to_lab(image[::4, ::4]).mean(axis=(0, 1)) / 100
    return np.concatenate([colour, edge_histogram(image).reshape(16, 5).mean(axis=0)])


def _compute_matching_accuracy(views: Floats) -> float:
    nearest = [l2(first, views[:, 1]).argmin() for first in views[:, 0]]
    return float(np.mean(nearest == np.arange(len(views))))
