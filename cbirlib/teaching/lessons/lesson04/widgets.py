"""The widgets of lesson 04."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats, Image
from cbirlib.datasets.collection import Collection
from cbirlib.edges import (
    BLOCKS,
    EDGE_TYPES,
    THRESHOLD,
    block_edges,
    block_side,
    enlarge_small_image,
    extended_bins,
)
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.registry import make_method
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider, steps
from cbirlib.teaching.explain.bin_layouts import BinLayout
from cbirlib.teaching.explain.results import explain_result
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson04.figures import LEGEND, draw_edges
from cbirlib.teaching.panels import Picture
from cbirlib.teaching.searcher import Searcher
from cbirlib.teaching.sweeps import OptionSweep

THRESHOLDS = (0, 5, 11, 20, 40, 80, 160)
THRESHOLD_SWEEP = OptionSweep("ehd", "threshold", THRESHOLDS, distance="l1")
BLOCK_TARGETS = (30, 100, 300, 600, BLOCKS, 2500, 5000)
LOCAL_SCALE = "80 local"
SCALES = {
    LOCAL_SCALE: slice(0, 80),
    "5 global": slice(80, 85),
    "65 semi-global": slice(85, 150),
    "all 150": slice(0, 150),
}


def edges_explorer(photos: Collection) -> Explorer:
    """Draw each block's edge type on a photo, for any threshold and target block count."""

    def draw(photos: Collection, photo: int, threshold: int, blocks: int) -> list[Any]:
        image = enlarge_small_image(photos.image(photo))
        types = block_edges(image, threshold=threshold, blocks=blocks)
        side = block_side(image.shape, blocks=blocks)
        edges = draw_edges(image, threshold=threshold, blocks=blocks)
        caption = f"a target of {blocks:,} gives a side of {side}, and so {types.size:,} blocks"
        fractions = np.bincount(types.ravel() + 1, minlength=6) / types.size
        votes = zip(("no edge", *EDGE_TYPES), fractions, strict=True)
        return [
            [Picture(image, "the photo", 380), Picture(edges, caption, 380)],
            LEGEND,
            " · ".join(f"{name}: {fraction:.0%}" for name, fraction in votes),
        ]

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "photo": PhotoPicker(collection, "parthenon", label="Photo"),
        "threshold": slider("Threshold", THRESHOLD, 0, 150),
        "blocks": steps("Target blocks", BLOCK_TARGETS, BLOCKS),
    }
    return Explorer("The edge of each block", draw, controls)


@lru_cache(maxsize=32)
def get_edge_searcher(photos: Collection, threshold: int, scale: str) -> Searcher:
    """Return a searcher that compares the extended bins `SCALES[scale]` by L1."""
    searcher = THRESHOLD_SWEEP.get_searcher(photos, threshold)
    if scale == LOCAL_SCALE:
        return searcher
    index = searcher.index
    (describe,) = index.method.descriptors

    def compute_selected_bins(image: Image) -> Floats:
        return extended_bins(np.asarray(describe(image)))[SCALES[scale]]

    features = extended_bins(index.features[0])[:, SCALES[scale]]
    return Searcher(Index(index.photos, make_method(compute_selected_bins), [features]))


def search_explorer(photos: Collection) -> Explorer:
    """Search by edge histogram, with each of `THRESHOLDS` and `SCALES`."""

    def draw(photos: Collection, query: int, threshold: int, bins: str) -> list[Any]:
        return get_edge_searcher(photos, threshold, bins).panels(query, 10)

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, ["windmill4", "hat-04"]),
        "threshold": steps("Threshold", THRESHOLDS, THRESHOLD),
        "bins": menu("Bins", list(SCALES)),
    }
    layout = BinLayout("edge type", EDGE_TYPES, np.arange(len(EDGE_TYPES)))
    explain = partial(explain_result, layout=layout)
    THRESHOLD_SWEEP.preload(collection.value)
    return Explorer("Search by edges", draw, controls, explain=explain)
