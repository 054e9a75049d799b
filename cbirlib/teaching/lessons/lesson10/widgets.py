"""The widgets of lesson 10."""

from dataclasses import replace
from typing import Any

import pandas as pd

from cbirlib.datasets.collection import Collection
from cbirlib.distortions import DISTORTIONS, distort, in_words
from cbirlib.retrieval.methods import papers, standard
from cbirlib.studies.robustness import summary
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson10.figures import plot_curves
from cbirlib.teaching.panels import Picture
from cbirlib.teaching.searcher import get_searcher

_LESSON_METHODS = ["hsv", "ehd", "cld", "ycbcr+ehd"]
_SUPERVISED_METHODS = ("regions", "area")
_RESULT_COUNT = 7


def copy_explorer(photos: Collection) -> Explorer:
    """Distort one photo, search with the copy, and look for the original."""

    def draw(photos: Collection, query: int, kind: str, strength: float, method: str) -> list[Any]:
        index = get_searcher(photos, method).index
        image = index.photos.image(query)
        copy = distort(image, kind, strength)
        hits = index.search(copy, n=len(index))
        rank = hits.positions.tolist().index(query) + 1
        results = replace(hits, positions=hits.positions[:_RESULT_COUNT], query=query).tiles()[1:]
        tiles = [
            tile._replace(title="★ the original", mark="query") if tile.position == query else tile
            for tile in results
        ]
        return [
            [Picture(image, "the original"), Picture(copy, f"query: {in_words(kind, strength)}")],
            f"{'✓' if rank == 1 else '✗'} The original has rank {rank} of {len(index)}.",
            tiles,
        ]

    methods = dict.fromkeys(
        [*_LESSON_METHODS, *papers.METHOD_FACTORIES, *standard.METHOD_FACTORIES, "ensemble"]
    )
    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "tajMahal", label="Photo"),
        "method": menu("Method", [name for name in methods if name not in _SUPERVISED_METHODS]),
        "kind": menu("Distortion", list(DISTORTIONS)),
        "strength": slider("Strength", 0.5, 0, 1, 0.05),
    }
    return Explorer("Find the original", draw, controls)


def curves_explorer(trials: pd.DataFrame) -> Explorer:
    """Both measures against strength, for one distortion at a time."""
    labels = {"found": "original found first", "precision": "precision at 10"}
    tables = {label: summary(trials, name) for name, label in labels.items() if name in trials}

    def draw(kind: str) -> list[Any]:
        return [
            [
                plot_curves(table, kind, label, (400, 220), has_legend=True)
                for label, table in tables.items()
            ],
            f"At strength 0.5: {in_words(kind, 0.5)}. At 1: {in_words(kind, 1)}.",
        ]

    kinds = trials["distortion"].unique().tolist()
    return Explorer("Two measures", draw, {"kind": menu("Distortion", kinds)})
