"""Explain a match by the photos around it, for embeddings and for re-ranking."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.neighbours import ExactSearch
from cbirlib.retrieval.query import Query
from cbirlib.retrieval.stages import Candidates
from cbirlib.teaching.explain.panels import draw_distance_histogram

NEIGHBOUR_COUNT = 10
MAX_CANDIDATES = 2000
"""The most distances to request from a search that is not exhaustive."""


def compute_direct_distances(
    index: Index, query: Query, weights: Sequence[float] | None = None, scales: Any = None
) -> Floats:
    """Return the distances before re-ranking, of shape (n_photos,). Infinite if not retrieved."""
    search = index.pipeline.search
    if isinstance(search, ExactSearch):
        return search.fuse(search.compute_part_distances(query.batch), weights, scales)[0]
    candidates = Candidates(*search.kneighbors(query.batch, min(len(index), MAX_CANDIDATES)))
    return candidates.to_rows(len(index))[0]


def draw_neighbourhood(
    index: Index, query: Query, match: Query, weights: Sequence[float] | None, scales: Any
) -> list[Any]:
    """Return panels of how unusual the distance is, and of the neighbours that both photos have."""
    rows = [
        compute_direct_distances(index, each, weights, scales).copy() for each in (query, match)
    ]
    distance, panels = float(rows[0][match.position]), list[Any]()
    for row in rows:
        row[[position for position in (query.position, match.position) if position is not None]] = (
            np.inf
        )
    if np.isfinite(distance) and len(others := rows[0][np.isfinite(rows[0])]):
        comparison = (
            f"The result is nearer than {np.count_nonzero(others > distance):,} of the "
            f"{len(others):,} other photos, whose median distance is {np.median(others):.3g}."
        )
        panels += [comparison, draw_distance_histogram(others, distance)]

    of_query, of_match = (index.make_hits(query, row, NEIGHBOUR_COUNT) for row in rows)
    shared = [
        tile._replace(note="", mark="", hits=None)
        for tile in of_query.tiles()
        if tile.hits is not None and tile.position in of_match.positions
    ]
    summary = (
        f"Of their {len(of_query)} nearest neighbours, the query and the result share {len(shared)}"
    )
    return [*panels, f"{summary}:", shared] if shared else [*panels, f"{summary}."]
