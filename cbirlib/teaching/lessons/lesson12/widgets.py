"""The widgets of lesson 12 that show the neighbour graph."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib import colormaps
from sklearn.manifold import TSNE

from cbirlib import reranking
from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib.charts import BLACK, PALETTE, RED
from cbirlib.datasets.collection import Collection
from cbirlib.evaluation.runner import evaluate_distances, rank_others
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.results import Hits, SearchOrigin
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, steps
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson12.exercises import find_choices
from cbirlib.teaching.panels import Meters
from cbirlib.teaching.plots import Plot
from cbirlib.teaching.searcher import get_searcher

MAX_MAP_SIZE = 400
"""More dots than this would hide each other, so a larger collection is sampled."""

PAGE_SIZE = 13
"""With the query, two rows of a gallery on a laptop."""

_DENSE_NEIGHBOUR_COUNT = 80  # from here a dense product is quicker than a sparse one
_MAP_SIZE = 760, 340
_SCORE_LEVELS = 1, 0.1, 0.01, 0.001, 0.0001


def graph_explorer(index: Index) -> Explorer:
    """A map of the photos with the graph's links on it."""

    def draw(photos: Collection, k: int, mutual: bool) -> list[Any]:
        searched = get_searcher(photos, index).index
        points, labels = _compute_map(searched), np.asarray(searched.photos.labels)
        chosen = find_choices(_get_matrix(searched), min(k, len(points) - 1))
        links = chosen & chosen.T if mutual else chosen | chosen.T
        first, second = np.nonzero(np.triu(links))
        is_within = labels[first] == labels[second]

        plot = Plot(
            "A map of the photos as dots, coloured by class, with a line for each link.",
            size=_MAP_SIZE,
        )
        plot.add_segments(points[first[is_within]], points[second[is_within]], "#999999", width=0.7)
        plot.add_segments(
            points[first[~is_within]], points[second[~is_within]], RED, width=0.7, dashed=True
        )
        for number, label in enumerate(np.unique(labels).tolist()):
            name = label[:14] if number < len(PALETTE) else ""
            _add_dots(
                plot, points[labels == label], colours=PALETTE[number % len(PALETTE)], label=name
            )
        fractions = {
            f"Share of the {len(first):,} links within a class": is_within.mean(),
            "Share of the photos that have a link": links.any(axis=1).mean(),
        }
        return [Meters(fractions), plot]

    controls = {
        "photos": _make_collection_menu(index),
        "k": steps("Neighbours, k", [1, 2, 3, 5, 10, 20], 5),
        "mutual": menu("Link photos if", {"both choose": True, "either chooses": False}),
    }
    return Explorer("The neighbour graph", draw, controls)


def spread_explorer(index: Index) -> Explorer:
    """A score diffusing over the map, step by step."""

    def draw(photos: Collection, query: int, count: int) -> list[Any]:
        searched = get_searcher(photos, index).index
        points, graph = _compute_map(searched), build_graph(searched, 10)
        scores = start = np.eye(1, len(points), query)[0]
        for _ in range(count):
            scores = start + reranking.ALPHA * (graph @ scores)
        is_reached = scores > 0

        plot = Plot(
            "The map, with each dot shaded by the score that has reached it.", size=_MAP_SIZE
        )
        first, second = np.nonzero(np.triu(graph.toarray()))
        plot.add_segments(points[first], points[second], "#cccccc", width=0.5)
        _add_dots(plot, points[~is_reached], colours="#bbbbbb", radius=2, label="not reached")
        _add_dots(plot, points[[query]], colours=BLACK, radius=9, label="the query")
        levels = np.clip(np.rint(-np.log10(scores[is_reached])), 0, len(_SCORE_LEVELS) - 1)
        for number, (level, colour) in enumerate(zip(_SCORE_LEVELS, _make_shades(), strict=True)):
            members = points[is_reached][levels == number]
            colours = np.tile(colour, (len(members), 1))
            _add_dots(plot, members, colours=colours, radius=4.5, label=f"about {level:g}")

        hits = _make_hits(
            searched, query, 1 - scores / scores.max(), min(6, int(is_reached.sum()) - 1)
        )
        query_tile, *results = hits.tiles()
        tiles = [tile._replace(note=f"score {scores[tile.position]:.2g}") for tile in results]
        message = f"Photos reached: {is_reached.sum() - 1}. The highest scores:"
        return [plot, message, [query_tile, *tiles]]

    collection = _make_collection_menu(index)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "n1579"),
        "count": steps("Steps", [0, 1, 2, 3, 4, 6, 10, 20, 50, 100], 2),
    }
    return Explorer("A score spreads", draw, controls)


def rerank_explorer(index: Index) -> Explorer:
    """One query's results and the collection's score, before and after re-ranking."""

    @lru_cache(maxsize=32)
    def evaluate_setting(searched: Index, k: int = 0, alpha: float = 0) -> tuple[Floats, float]:
        matrix = _get_matrix(searched)
        if k:
            graph = build_graph(searched, k)
            graph = graph.toarray() if k >= _DENSE_NEIGHBOUR_COUNT else graph
            matrix = reranking.rerank(matrix, graph, k=min(k, len(matrix) - 1), alpha=alpha)
        return matrix, evaluate_distances(searched.photos, matrix).mean_average_precision

    def draw(photos: Collection, query: int, k: int, alpha: float) -> list[Any]:
        searched, panels = get_searcher(photos, index).index, []
        outcomes = {
            "Direct": evaluate_setting(searched),
            "Re-ranked": evaluate_setting(searched, k, alpha),
        }
        for name, (matrix, mean) in outcomes.items():
            hits = _make_hits(searched, query, matrix[query], PAGE_SIZE)
            scores = {
                f"{name}: precision at {len(hits)}, this query": np.mean(
                    np.asarray(hits.is_relevant)
                ),
                f"{name}: mAP of {len(searched)} queries": mean,
            }
            panels += [Meters(scores), hits]
        return panels

    collection = _make_collection_menu(index)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "n1579"),
        "k": steps("Neighbours, k", [1, 2, 3, 5, 10, 20, 40, 80, 160], reranking.NEIGHBOURS),
        "alpha": steps("Passed on, α", [0.0, 0.5, 0.8, 0.9, 0.95, 0.99], reranking.ALPHA),
    }
    return Explorer("Before and after re-ranking", draw, controls)


@lru_cache(maxsize=16)
def build_graph(index: Index, k: int) -> Any:
    """Return the sparse affinity matrix of the mutual k-NN graph."""
    others = np.where(np.eye(len(index), dtype=bool), np.inf, _get_matrix(index))
    return reranking.neighbour_graph(*reranking.find_nearest(others, min(k, len(index) - 1)))


def _add_dots(plot: Plot, points: Floats, **style: Any) -> None:
    plot.add_points(points[:, 0], points[:, 1], **style)


def _make_collection_menu(index: Index) -> CollectionMenu:
    return CollectionMenu(index.photos, scored=True, max_size=MAX_MAP_SIZE)


def _make_hits(index: Index, query: int, distances: Floats, n: int) -> Hits:
    positions: Integers = rank_others(
        distances[None], np.array([query]), n, tie_order=index.photos.tie_order
    )[0]
    origin = SearchOrigin(index, index.make_query(query))
    return Hits(index.photos, positions, distances[positions], query, origin=origin)


def _make_shades() -> Image:
    """Return one RGB colour for each of `_SCORE_LEVELS`, from dark to light."""
    return colormaps["viridis"](np.linspace(0.1, 1, len(_SCORE_LEVELS)), bytes=True)[:, :3]


@lru_cache(maxsize=8)
def _get_matrix(index: Index) -> Floats:
    return index.distance_table()


@lru_cache(maxsize=8)
def _compute_map(index: Index) -> Floats:
    """Return t-SNE coordinates of shape (n_photos, 2), in which near photos lie near each other."""
    perplexity = min(15, (len(index) - 1) / 3)
    layout = TSNE(
        perplexity=perplexity, metric="precomputed", init="random", max_iter=500, random_state=0
    )
    return layout.fit_transform(_get_matrix(index))
