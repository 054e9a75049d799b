"""The search widgets of lesson 13. Each compares the index "hsv" with the last of `indexes`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.descriptors.precomputed import QUERY_EDITS
from cbirlib.evaluation.report import Report
from cbirlib.evaluation.runner import evaluate
from cbirlib.retrieval.index import Index
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.searcher import get_searcher


def change_explorer(indexes: Mapping[str, Index]) -> Explorer:
    """Return a widget that edits the query, and shows where each method ranks the original."""

    def draw(photos: Collection, query: Any, change: str) -> list[Any]:
        position = None if isinstance(query, np.ndarray) else query
        if change != "none":
            query = QUERY_EDITS[change](query if position is None else photos.image(position))
        panels: list[Any] = []
        for index in _get_compared_indexes(indexes, photos):
            described = replace(index.make_query(query), position=position)
            distances, note = index.compute_distances(described), ""
            if change != "none" and position is not None:
                rank = (distances < distances[position]).sum() + 1
                note = f", the unchanged photo would be #{rank}"
            panels += [f"By `{index.method.name}`{note}:", index.make_hits(described, distances, 6)]
        return panels

    collection = CollectionMenu(indexes["hsv"].photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "hammer1", upload=True),
        "change": menu("Change", [*QUERY_EDITS]),
    }
    return Explorer("What does each one ignore?", draw, controls)


def upset_explorer(indexes: Mapping[str, Index], reports: Mapping[str, Report]) -> Explorer:
    """Return a widget that sorts the queries by the histogram's advantage in P@10."""

    @cache
    def rank_queries(photos: Collection) -> tuple[Integers, Floats]:
        """Return the queries in that order, and their P@10 by each method, as (2, query_count)."""
        compared = [
            reports[index.method.name] if photos is indexes["hsv"].photos else evaluate(index)
            for index in _get_compared_indexes(indexes, photos)
        ]
        scores = np.array([report.scores("P@10") for report in compared])
        order = np.argsort(np.round(scores[1] - scores[0], 1), kind="stable")
        return compared[0].queries[order], scores[:, order]

    def draw(photos: Collection, rank: int) -> list[Any]:
        queries, scores = rank_queries(photos)
        rank_slider.max = len(queries)
        column, differences = min(rank, len(queries)) - 1, np.round(scores[0] - scores[1], 1)
        panels: list[Any] = [
            f"By precision at 10, `hsv` wins {(differences > 0).sum()} queries, ties "
            f"{(differences == 0).sum()} and loses {(differences < 0).sum()}."
        ]
        for index, score in zip(_get_compared_indexes(indexes, photos), scores, strict=True):
            caption = f"By `{index.method.name}`: {score[column]:.1f} (mean {score.mean():.2f})"
            panels += [caption, index.search(int(queries[column]), 10)]
        return panels

    def select_query(position: int) -> None:
        for column in np.flatnonzero(rank_queries(collection.value)[0] == position):
            rank_slider.value = int(column) + 1

    collection = CollectionMenu(indexes["hsv"].photos, scored=True)
    rank_slider = slider("Query number", 1, 1, len(reports["hsv"].queries))
    return Explorer(
        "Where the histogram wins",
        draw,
        {"photos": collection, "rank": rank_slider},
        on_click=select_query,
        buttons={"Next": lambda: setattr(rank_slider, "value", rank_slider.value + 1)},
    )


def _get_compared_indexes(indexes: Mapping[str, Index], photos: Collection) -> list[Index]:
    return [
        get_searcher(photos, index).index for index in (indexes["hsv"], [*indexes.values()][-1])
    ]
