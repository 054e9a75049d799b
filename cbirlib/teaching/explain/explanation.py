"""Why this match? What each part, region and bin adds to a distance. Taught in lesson 05."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats, Image
from cbirlib.contributions import bin_contributions, is_decomposable
from cbirlib.datasets.collection import Collection
from cbirlib.retrieval.features import is_local
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.neighbours import ExactSearch
from cbirlib.retrieval.query import Query, QueryKind
from cbirlib.teaching.explain.bin_layouts import (
    BinLayout,
    get_bin_layout,
    get_descriptor_name,
    is_embedding,
)
from cbirlib.teaching.explain.local_matches import LocalMatches, explain_local_matches
from cbirlib.teaching.explain.neighbourhood import compute_direct_distances, draw_neighbourhood
from cbirlib.teaching.explain.panels import (
    WIDTH,
    draw_descriptors,
    draw_group_bars,
    draw_part_bars,
    draw_regions,
)
from cbirlib.teaching.panels import Picture, render_panels
from cbirlib.teaching.searcher import RegionDescriptor


@dataclass(frozen=True, eq=False)
class Share:
    """What one part of a method adds to the distance, after its weight and scale.

    Attributes
    ----------
    bins
        Each bin's contribution, which is 0 for a bin that is not kept. None if the distance has no
        term for each bin, or if the bins have no meaning of their own.
    query, result
        The two descriptors, of shape (dimension,).
    """

    name: str
    distance: float
    bins: Floats | None
    query: Floats
    result: Floats
    layout: BinLayout | None


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """The breakdown of one distance. A notebook shows it as a picture.

    Attributes
    ----------
    distance
        The distance before any re-ranking. It is the sum of the `shares`, if there are any.
    query
        The query's pixels or text, or None for an embedding.
    context
        Rows of panels that are displayed after the breakdown.
    matches
        The keypoint matches, which replace the breakdown if the method has SIFT features.
    """

    distance: float
    shares: list[Share]
    query: Image | str | None
    result: Image
    is_reranked: bool
    context: list[Any]
    matches: LocalMatches | None = None

    def list_panels(self) -> list[Any]:
        """Return the explanation as panels, for `show` or an explorer."""
        if self.matches is not None:
            return self.matches.list_panels()
        heading = f"Why this match? Where its distance of {self.distance:.3g} comes from"
        if not np.isfinite(self.distance):
            heading = "Why this match? The search does not retrieve this photo"
        heading += ", before re-ranking." if self.is_reranked else "."
        photos = draw_photo_pair(self.query, self.result)
        details = [panel for share in self.shares for panel in self._draw_share(share)]
        if len(self.shares) <= 1:
            return [heading, photos + details, *self.context]
        parts = draw_part_bars([(s.name, s.distance) for s in self.shares], self.distance)
        return [heading, [*photos, parts], details, *self.context]

    def _draw_share(self, share: Share) -> list[Any]:
        if share.bins is None:
            is_alone = len(self.shares) == 1 and not self.context
            return [draw_descriptors(share.query, share.result)] if is_alone else []
        if not share.distance and len(self.shares) > 1:
            return []
        fractions, layout = share.bins / (self.distance or 1), share.layout
        bars = draw_group_bars(fractions, share.query > share.result, layout, share.name)
        if layout is None or layout.region_map is None:
            return [bars]
        by_region = fractions.reshape(-1, len(layout.bin_groups)).sum(axis=1)
        return [draw_regions(self.result, layout.region_map, by_region), bars]

    def _repr_html_(self) -> str:
        return render_panels(self.list_panels())

    def __repr__(self) -> str:
        if self.matches is not None:
            pair = self.matches.verification
            return f"<Why this match: {pair.inliers.sum()} inliers of {len(pair.matches)} matches>"
        terms = " + ".join(f"{share.distance:.3g} from {share.name}" for share in self.shares)
        suffix = ", before re-ranking" if self.is_reranked else ""
        return f"<Why this match: {terms or f'{self.distance:.3g}'}{suffix}>"


def why_this_match(
    index: Index,
    query: Any,
    result: int | str | PathLike[str],
    *,
    weights: Sequence[float] | None = None,
    scales: Any = None,
) -> Explanation:
    """Explain the distance between a query and one result.

    The papers' methods are broken down by region, colour and edge type, and others by part and by
    value; `cbirlib.contributions` defines each bin's contribution. An embedding's values have no
    meaning of their own, so it is explained by its neighbourhood, as is re-ranking. A method with
    local features is explained by its inlier matches and the shared object's outline.

    Parameters
    ----------
    index
        The index that was searched.
    query
        Anything that `index.search` takes as its `query`, or a result of `index.make_query`.
    result
        The position, name or path of a photo in the index.
    weights, scales
        One value for each part of the method, in place of the method's own.

    Returns
    -------
    The explanation, which a notebook displays.

    Examples
    --------
    >>> from cbirlib import build_index
    >>> index = build_index(method="ycbcr+ehd")
    >>> why = why_this_match(index, index.photos.find("fish28"), "hammer1")
    >>> [share.name for share in why.shares]
    ['ycbcr_histogram', 'edge_histogram']
    """
    if not isinstance(index, Index):
        raise TypeError(f"index must come from build_index, got {type(index).__name__}.")
    if isinstance(result, str | PathLike):
        found = index.photos.find_path(result)
        result = index.photos.find(str(result)) if found is None else found
    query, match = index.make_query(query), index.make_query(result)
    if match.position is None:
        raise TypeError("result must be the position, name or path of a photo in the index.")
    query_image, result_image = query.image, read_pixels(index.photos, match.position)
    if query.kind is QueryKind.INDEXED:
        query_image = read_pixels(index.photos, query.position)

    shares = []
    if isinstance(index.pipeline.search, ExactSearch) and not any(map(is_local, index.features)):
        images = [image for image in (query_image, result_image) if image is not None]
        shares = _compute_shares(index, query, match, weights, scales, images)
        distance = sum(share.distance for share in shares)
    else:
        distance = float(compute_direct_distances(index, query)[match.position])

    is_reranked, context = bool(index.pipeline.rerankers), []
    if matches := explain_local_matches(index, query, match.position, query_image, result_image):
        return Explanation(distance, [], query_image, result_image, is_reranked, [], matches)
    if is_reranked or not shares or all(map(is_embedding, index.method.parts)):
        context = draw_neighbourhood(index, query, match, weights, scales)
    shown_query = query.text or query_image
    return Explanation(distance, shares, shown_query, result_image, is_reranked, context)


def read_pixels(photos: Collection, position: int) -> Image:
    """Return a photo, or a grey placeholder if its file has gone since it was indexed."""
    try:
        return photos.image(position)
    except OSError:
        return np.full((3, 4, 3), 200, dtype=np.uint8)


def draw_photo_pair(query: Image | str | None, result: Image) -> list[Any]:
    """Return one row of panels: the query, as a photo or as text, and the result."""
    row: list[Any] = [Picture(result, "the result", WIDTH)]
    if isinstance(query, str):
        return [f"the query: “{query}”", *row]
    return row if query is None else [Picture(query, "the query", WIDTH), *row]


def _compute_shares(
    index: Index,
    query: Query,
    match: Query,
    weights: Sequence[float] | None,
    scales: Any,
    images: Sequence[Image],
) -> list[Share]:
    pipeline, parts, shares = index.pipeline, index.method.parts, []
    search = pipeline.exact_search
    factors = np.divide(
        search.weights if weights is None else weights, search.scales if scales is None else scales
    )
    part_distances = search.compute_part_distances(query.batch)
    for number, (part, factor) in enumerate(zip(parts, factors, strict=True)):
        a, b = query.features[number][0], match.features[number][0]
        bins = layout = None
        if is_decomposable(part.metric) and not is_embedding(part):
            bins, kept = np.zeros(len(a)), pipeline.get_selected_bins(number)
            bins[kept] = factor * bin_contributions(a[kept], b[kept], part.metric)
            layout = get_bin_layout(part.descriptor, *images)
        distance = float(factor * part_distances[number][0, match.position])
        shares.append(Share(get_descriptor_name(part.descriptor), distance, bins, a, b, layout))

    # The parts of a region index are the rows of one descriptor, and are drawn as one.
    if isinstance(first := parts[0].descriptor, RegionDescriptor) and shares[0].bins is not None:
        bins, a, b = np.hstack([np.array([s.bins, s.query, s.result]) for s in shares])
        name, layout = get_descriptor_name(first.describe), get_bin_layout(first.describe, *images)
        return [Share(name, sum(share.distance for share in shares), bins, a, b, layout)]
    return shares
