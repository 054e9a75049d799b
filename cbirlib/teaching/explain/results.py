"""The explanation that a result's "why?" button opens."""

from dataclasses import replace
from math import isclose
from typing import Any

from cbirlib.retrieval.results import Hits
from cbirlib.teaching.explain.bin_layouts import BinLayout
from cbirlib.teaching.explain.explanation import draw_photo_pair, read_pixels, why_this_match


def explain_result(hits: Hits, position: int, *, layout: BinLayout | None = None) -> list[Any]:
    """Return the panels that explain why the photo at `position` is among `hits`.

    The explanation uses the query, weights and scales in `hits.origin`. Results that were ranked
    without an index get the two photos alone. `layout` names the bins of a descriptor that is not
    the library's.

    Examples
    --------
    >>> from cbirlib import build_index
    >>> hits = build_index(method="hsv").search(0)
    >>> "is result #2" in explain_result(hits, hits.positions[1])[0]
    True
    """
    rank = hits.positions.tolist().index(position)
    distance = float(hits.distances[rank])
    heading = describe_rank(hits, position)
    if hits.origin is None:
        query = hits.query_image
        if query is None and hits.query is not None:
            query = read_pixels(hits.photos, hits.query)
        note = "The notebook ranked these results itself, so there is no breakdown of this value:"
        pair = draw_photo_pair(query, read_pixels(hits.photos, position))
        return [f"{heading} {note} {distance:.3g}.", pair]

    index, query, weights, scales = hits.origin
    why = why_this_match(index, query, position, weights=weights, scales=scales)
    why = replace(why, shares=[replace(s, layout=s.layout or layout) for s in why.shares])
    if not why.is_reranked and not isclose(why.distance, distance, rel_tol=1e-3, abs_tol=1e-5):
        heading += f" It is ranked by a revised distance, {distance:.3g}. Before that revision:"
    return [heading, *why.list_panels()]


def describe_rank(hits: Hits, position: int) -> str:
    """Return the first line of an explanation: the name and rank of the photo at `position`."""
    rank = hits.positions.tolist().index(position) + 1
    return f"`{hits.photos.names[position]}` is result #{rank}."
