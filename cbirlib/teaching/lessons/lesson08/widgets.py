"""The widgets of lesson 08. Their sliders only recombine stored distances."""

from typing import Any

import numpy as np

from cbirlib.datasets.collection import Collection
from cbirlib.fusion import PAPER_DIVISOR
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.results import Hits
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider, steps, tick
from cbirlib.teaching.explain.results import explain_result
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.searcher import get_searcher

EDGE_FACTORS = {f"÷ {PAPER_DIVISOR}": 1 / PAPER_DIVISOR, "÷ 100": 0.01, "÷ 10": 0.1, "× 1": 1}
EDGE_FACTORS |= {f"× {factor}": factor for factor in (10, 100, 1000)}
SCALINGS = {
    "each by its mean": (),  # the index's own scales, which depend on the collection
    f"edges by {PAPER_DIVISOR}, as printed": (1, PAPER_DIVISOR),
    "neither": (1, 1),
}


def units_explorer(index: Index) -> Explorer:
    """Add the two distances with equal weights, with the edge distance multiplied by a factor."""

    def draw(photos: Collection, query: int, factor: float, by_mean: bool) -> list[Any]:
        searcher = get_searcher(photos, index)
        means = searcher.index.pipeline.exact_search.scales
        # The factor multiplies the mean as well, so dividing by the mean cancels it.
        scales = means if by_mean else np.array([1, 1 / factor])
        colour, edges = means / scales
        return [
            f"For an average pair of photos, the sum is {colour:.3f} for colour "
            f"+ {edges:,.3f} for edges.",
            *searcher.panels(query, 10, (1, 1), scales=scales),
        ]

    collection = CollectionMenu(index.photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "parthenon"),
        "factor": steps("Edge distance", EDGE_FACTORS, 1),
        "by_mean": tick("Divide each by its mean"),
    }
    return Explorer("Equal weights, unequal units", draw, controls)


def weights_explorer(index: Index) -> Explorer:
    """Search by colour and edges, with controls for the weights, the scaling and N."""
    return _make_fusion_explorer(index, "Weigh colour against edges", "parthenon", 10, why=False)


def why_explorer(index: Index) -> Explorer:
    """Open the search of `weights_explorer` with its first result explained."""
    return _make_fusion_explorer(index, "Why this match?", "fish6", 5, why=True)


def _make_fusion_explorer(
    index: Index, title: str, query_name: str, result_count: int, *, why: bool
) -> Explorer:
    def draw(
        photos: Collection, query: Any, w1: float, w2: float, n: int, scales: tuple[int, ...]
    ) -> list[Any]:
        return get_searcher(photos, index).panels(query, n, (w1, w2), scales=scales or None)

    collection = CollectionMenu(index.photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, query_name, upload=True),
        "w1": slider("w1, colour", 1.0, 0, 3, 0.1),
        "w2": slider("w2, edges", 1.0, 0, 3, 0.1),
        "n": slider("N", result_count, 1, 30),
        "scales": menu("Divide", SCALINGS),
    }
    return Explorer(title, draw, controls, why=why, explain=_explain_sum)


def _explain_sum(hits: Hits, position: int) -> list[Any]:
    """Return the default explanation, with the terms of the weighted sum written out."""
    assert hits.origin is not None
    index, query, weights, scales = hits.origin
    search = index.pipeline.exact_search
    parts = np.array(search.compute_part_distances(query.batch))[:, 0, position]
    colour, edges = parts / (search.scales if scales is None else scales)
    w1, w2 = search.weights if weights is None else weights
    heading, *panels = explain_result(hits, position)
    terms = f"{w1:g} × {colour:.3g} for colour + {w2:g} × {edges:.3g} for edges"
    return [f"{heading} Its distance is {terms}.", *panels]
