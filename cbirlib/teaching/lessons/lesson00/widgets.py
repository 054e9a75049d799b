"""The widget of lesson 00."""

from typing import Any

import numpy as np

from cbirlib.datasets.collection import Collection
from cbirlib.retrieval.method import Descriptor
from cbirlib.retrieval.results import Hits
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider
from cbirlib.teaching.explain.bin_layouts import BinLayout, map_sub_images
from cbirlib.teaching.explain.results import explain_result
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson00.figures import compute_thumbnail
from cbirlib.teaching.searcher import get_searcher

METHODS: dict[str, str | Descriptor] = {
    "tiny thumbnails (today)": lambda image: compute_thumbnail(image).ravel(),
    "colours (lesson 03)": "hsv",
    "edges (lesson 04)": "ehd",
    "colours and edges (lesson 08)": "ycbcr+ehd",
    "many clues (lesson 12)": "ensemble",
}
_THUMBNAIL_LAYOUT = BinLayout(
    "channel", ("red", "green", "blue"), np.arange(3), region_map=map_sub_images
)


def search_explorer(photos: Collection) -> Explorer:
    """Search a collection with one of its photos or an upload, by one of `METHODS`."""

    def draw(photos: Collection, query: Any, method: str, n: int) -> list[Any]:
        return get_searcher(photos, METHODS[method]).panels(query, n)

    def explain(hits: Hits, position: int) -> list[Any]:
        is_thumbnail = callable(METHODS[controls["method"].value])
        return explain_result(hits, position, layout=_THUMBNAIL_LAYOUT if is_thumbnail else None)

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "bison", upload=True),
        "method": menu("Method", list(METHODS)),
        "n": slider("Results, N", 10, 1, 40),
    }
    return Explorer("Search by example", draw, controls, explain=explain)
