"""The widgets of lesson 05."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cbirlib import distances
from cbirlib.datasets.collection import Collection
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.panels import Meters
from cbirlib.teaching.searcher import get_searcher

COLOUR_DISTANCES = ("l2", "l1", "chi_squared", "intersection", "cosine", "bhattacharyya")
EDGE_DISTANCES = ("modified_euclidean", "l2", "l1", "mpeg7_edge")


def gap_explorer() -> Explorer:
    """Show L1, L2 and chi-squared for one total difference, spread over a number of bins."""

    def draw(gap: float, bin_count: int, query_share: float) -> list[Any]:
        query = np.full(bin_count, query_share / bin_count)
        result = query + gap / bin_count
        values = {
            "L1": distances.l1(query, result),
            "L2": distances.l2(query, result),
            "Chi-squared": distances.chi_squared(query, result),
        }
        location = "In 1 bin" if bin_count == 1 else f"In each of {bin_count} bins"
        shares = f"{location}, the query has {query[0]:.3f} and the result has {result[0]:.3f}."
        return [f"{shares} On their own, those gaps make these distances:", Meters(values)]

    controls = {
        "gap": slider("Total gap", 0.4, 0, 0.5, 0.05),
        "bin_count": slider("Bins it is in", 1, 1, 16),
        "query_share": slider("Query's share", 0.0, 0, 0.5, 0.05),
    }
    return Explorer("The price of a gap", draw, controls)


def colour_explorer(photos: Collection) -> Explorer:
    """Search by HSV histogram under each distance, with the first result explained."""
    return _make_distance_explorer(photos, "hsv", COLOUR_DISTANCES, "chameleon")


def edge_explorer(photos: Collection) -> Explorer:
    """Search by edge histogram under each distance, with the first result explained."""
    return _make_distance_explorer(photos, "ehd", EDGE_DISTANCES, "fish28")


def _make_distance_explorer(
    photos: Collection, method: str, distance_names: Sequence[str], query_name: str
) -> Explorer:
    def draw(photos: Collection, query: Any, distance: str) -> list[Any]:
        return get_searcher(photos, method, distance=distance).panels(query, 10)

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, query_name, upload=True),
        "distance": menu("Distance", distance_names),
    }
    return Explorer("Why this match?", draw, controls, why=True)
