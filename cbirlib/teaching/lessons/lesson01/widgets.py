"""The widgets of lesson 01."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.colors import hsv_to_rgb

from cbirlib._utils.sorting import rank_distances
from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib.colour import SPACES
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.relevance import Relevance
from cbirlib.display.gallery import encode_thumbnail
from cbirlib.evaluation.runner import rank_others
from cbirlib.retrieval.results import Hits
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider
from cbirlib.teaching.explain.panels import draw_part_bars
from cbirlib.teaching.explain.results import describe_rank
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson01.channels import (
    colourise_channel,
    compute_channel_distance,
    normalise_channels,
    scale_intensity,
)
from cbirlib.teaching.panels import Meters, Picture
from cbirlib.teaching.searcher import get_searcher

RESULT_COUNT = 10
_MAX_DISPLAYED_SIDE = 256
SPACE_NAMES = {"RGB": "rgb", "HSV": "hsv", "YCbCr": "ycbcr", "HSI": "hsi", "Lab": "lab"}
LAMPS = {"white": (1, 1, 1), "warm bulb": (1, 0.75, 0.45), "blue shade": (0.65, 0.8, 1)}
CHANNELS = {
    "R, G, B": ("rgb", (0, 1, 2)),
    "H, S, V": ("hsv", (0, 1, 2)),
    "H, S": ("hsv", (0, 1)),
    "Y, Cb, Cr": ("ycbcr", (0, 1, 2)),
    "Cb, Cr": ("ycbcr", (1, 2)),
    "H, S, I": ("hsi", (0, 1, 2)),
    "L, a, b": ("lab", (0, 1, 2)),
}


def channel_explorer(photos: Collection, space: str) -> Explorer:
    """Show a photo's channels in `space`, and each one's mean change under another illuminant."""

    @lru_cache(maxsize=1)
    def load_original(photos: Collection, photo: int, space: str) -> tuple[Image, Floats]:
        image = photos.image(photo)
        step = -(-max(image.shape) // _MAX_DISPLAYED_SIDE)
        return image[::step, ::step], normalise_channels(image[::step, ::step], space)

    def draw(photos: Collection, photo: int, space: str, light: int, lamp: str) -> list[Any]:
        original, before = load_original(photos, photo, space)
        image = scale_intensity(original, np.multiply(LAMPS[lamp], light / 100))
        after = normalise_channels(image, space)
        pictures = [Picture(image, "the photo", 190)]
        for index, name in enumerate(SPACES[space].channels):
            change = compute_channel_distance(before[..., index], after[..., index], name).mean()
            channel = colourise_channel(after[..., index], name)
            pictures.append(Picture(channel, f"{name}: moved {change:.0%}", 190))
        return [pictures]

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "photo": PhotoPicker(collection, "scarlet_macaw", label="Photo"),
        "space": menu("Colour space", SPACE_NAMES, space),
        "light": slider("Light in %", 100, 10, 200, 5),
        "lamp": menu("Lamp", list(LAMPS)),
    }
    return Explorer("Three channels", draw, controls)


def noise_explorer() -> Explorer:
    """Show a uniform orange patch with additive noise, and the hue of each pixel."""
    unit_noise = np.random.default_rng(0).uniform(-1, 1, (24, 40, 3))

    def draw(saturation: float, value: float, noise: int) -> list[Any]:
        true_hue = 30 / 360
        colour = 255 * hsv_to_rgb((true_hue, saturation, value))
        wall = scale_intensity(colour + noise * unit_noise, 1)
        hues = normalise_channels(wall, "hsv")[..., 0]
        error = 360 * compute_channel_distance(hues, np.array(true_hue), "hue").mean()
        hue_image = colourise_channel(hues, "hue")
        return [
            [Picture(wall, "the wall", 280), Picture(hue_image, "its hues", 280)],
            f"The hues miss 30° by {error:.0f}° on average. A blind guess would miss by 90°.",
        ]

    controls = {
        "saturation": slider("Saturation", 0.75, 0, 1, 0.01),
        "value": slider("Value", 0.94, 0, 1, 0.01),
        "noise": slider("Noise, ± levels", 4, 0, 10),
    }
    return Explorer("An orange wall", draw, controls)


def compute_mean_colour(image: Image) -> Floats:
    """Return the mean red, green and blue, of shape (3,)."""
    return image.mean(axis=(0, 1))


def compute_dimmed_distances(
    means: Floats, queries: Integers, channels: str, light: int
) -> dict[str, Floats]:
    """Return each channel's distances from `means[queries]`, at `light` percent, to `means`."""
    space, indices = CHANNELS[channels]
    dimmed, stored = (
        normalise_channels([pixels], space)[0].T.astype(np.float32)
        for pixels in (scale_intensity(means[queries], light / 100), scale_intensity(means, 1))
    )
    names = SPACES[space].channels
    return {
        names[i]: compute_channel_distance(dimmed[i, :, None], stored[i], names[i]) for i in indices
    }


@cache
def compute_dimmed_precision(photos: Collection, channels: str, light: int) -> float:
    """Return the mean precision at `RESULT_COUNT`, with every query at `light` percent."""
    searcher = get_searcher(photos, compute_mean_colour)
    photos, (means,), queries = searcher.index.photos, searcher.index.features, searcher.queries
    distances = sum(compute_dimmed_distances(means, queries, channels, light).values())
    results = rank_others(distances, queries, RESULT_COUNT, tie_order=photos.tie_order)
    relevant_count = int(Relevance(photos).is_relevant(queries, results).sum())
    return relevant_count / (RESULT_COUNT * len(queries))


def search_explorer(photos: Collection) -> Explorer:
    """Search by mean colour on some of a space's channels, with dimmed queries."""

    def draw(photos: Collection, query: int, channels: str, light: int) -> list[Any]:
        searcher = get_searcher(photos, compute_mean_colour)
        index = searcher.index
        indexed_query = index.make_query(query)
        by_channel = compute_dimmed_distances(index.features[0], np.array([query]), channels, light)
        distances = np.sum(list(by_channel.values()), axis=0)[0]
        hits = index.make_hits(indexed_query, distances, RESULT_COUNT)
        query_tile, *result_tiles = hits.tiles()
        dimmed = scale_intensity(index.photos.image(query), light / 100)
        scores: dict[str, float] = {}
        if hits.is_relevant is not None:
            label = f"Precision at {RESULT_COUNT}, this query"
            scores[label] = hits.is_relevant.sum() / RESULT_COUNT
        if len(searcher.queries):
            label = f"Precision at {RESULT_COUNT}, mean of {len(searcher.queries):,} queries"
            scores[label] = compute_dimmed_precision(photos, channels, light)
        ranking = rank_distances(distances, tie_order=index.photos.tie_order)
        rank = ranking.tolist().index(query) + 1
        return [
            Meters(scores),
            [query_tile._replace(picture=encode_thumbnail(dimmed)), *result_tiles],
            f"The original is left out of the results. It would have had rank {rank}.",
        ]

    def explain(hits: Hits, position: int) -> list[Any]:
        query, channels, light = (controls[name].value for name in ("query", "channels", "light"))
        (means,) = get_searcher(collection.value, compute_mean_colour).index.features
        by_channel = compute_dimmed_distances(
            means[[query, position]], np.array([0]), channels, light
        )
        terms = [(name, float(distances[0, 1])) for name, distances in by_channel.items()]
        distance = sum(term for _, term in terms)
        pictures = []
        for name, photo, gain in ("query", query, light / 100), ("result", position, 1):
            pictures += [
                Picture(scale_intensity(hits.photos.image(photo), gain), f"the {name}", 140),
                Picture([[scale_intensity(means[photo], gain)]], "its mean", 70),
            ]
        return [
            describe_rank(hits, position),
            f"Why this match? Where its distance of {distance:.3g} comes from.",
            [*pictures, draw_part_bars(terms, distance, title="by channel, in %")],
        ]

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "bison"),
        "channels": menu("Compare", list(CHANNELS)),
        "light": slider("Light in %", 100, 10, 100, 5),
    }
    return Explorer("Search in poor light", draw, controls, explain=explain)
