"""One query's results beside the whole collection's score, quick enough to follow a slider."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from cbirlib._utils.sampling import sample_indices
from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.relevance import Relevance
from cbirlib.evaluation.report import Report
from cbirlib.evaluation.runner import evaluate, rank_others
from cbirlib.retrieval.building import build_index
from cbirlib.retrieval.extraction import extract_features
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.method import Descriptor, Method, Part
from cbirlib.retrieval.query import Query
from cbirlib.retrieval.results import SearchOrigin
from cbirlib.retrieval.stages import Candidates, QueryBatch
from cbirlib.teaching.panels import Meters

_BLOCK_CELLS = 64_000  # distances ranked at once; a block this small stays in the CPU cache


class Searcher:
    """Draws searches of one index. New weights only recombine distances that it has stored.

    Above 1,000 photos, the collection's score comes from a seeded sample of the queries.

    Attributes
    ----------
    queries
        The positions of the queries behind the collection's score. Empty if it cannot be scored.
    """

    def __init__(self, index: Index) -> None:
        self.index = index
        self._last_query: tuple[Any, Query] | None = None
        self.queries: Integers = np.array([], dtype=int)
        if index.photos.ground_truth is not None or len(index.photos.count_classes()) > 1:
            self._relevance = Relevance(index.photos)
            self.queries = np.flatnonzero(self._relevance.counts)
        if len(self.queries):
            self.queries = self.queries[sample_indices(len(self.queries))]

    def panels(
        self, query: Any, n: int, weights: Sequence[float] | None = None, *, scales: Any = None
    ) -> list[Any]:
        """Search, and return the panels for an explorer.

        Parameters
        ----------
        query
            Anything that `index.search` takes as its `query`, or a result of `index.make_query`.
        n
            The number of results.
        weights, scales
            One value for each part of the method, in place of the method's own.

        Returns
        -------
        `Meters` of the precision at `n`, for this query and for the collection, and the `Hits`.
        """
        if self._last_query is None or self._last_query[0] is not query:
            self._last_query = query, self.index.make_query(query)
        query = self._last_query[1]
        if weights is None and scales is None:
            hits = self.index.search(query, n)
        else:
            part_distances = self.index.pipeline.exact_search.compute_part_distances(query.batch)
            distances = self._fuse(query.batch, part_distances, weights, scales)[0]
            origin = SearchOrigin(self.index, query, weights, scales)
            hits = replace(self.index.make_hits(query, distances, n), origin=origin)

        scores = {}
        if hits.is_relevant is not None:
            scores[f"Precision at {n}, this query"] = int(hits.is_relevant.sum()) / n
        if len(self.queries):
            label = f"Precision at {n}, mean of {len(self.queries):,} queries"
            scores[label] = self.compute_precision(n, weights, scales=scales)
        return [Meters(scores), hits]

    def compute_precision(
        self, n: int, weights: Sequence[float] | None = None, *, scales: Any = None
    ) -> float:
        """Return the mean precision at `n` of `queries`. The parameters are those of `panels`."""
        if weights is None and scales is None:
            return self.report.precision(n)
        relevant_count = 0
        for queries, batch, part_distances in self._stored_blocks:
            distances = self._fuse(batch, part_distances, weights, scales)
            results = rank_others(distances, queries, n, tie_order=self.index.photos.tie_order)
            relevant_count += int(self._relevance.is_relevant(queries, results).sum())
        return relevant_count / (n * len(self.queries))

    @cached_property
    def report(self) -> Report:
        """The evaluation of `queries`, with the method's own weights."""
        return evaluate(self.index, queries=self.queries)

    @cached_property
    def _stored_blocks(self) -> list[tuple[Integers, QueryBatch, list[Floats]]]:
        """Blocks of `queries`, each with its features and each part's distances."""
        pipeline, blocks = self.index.pipeline, []
        block_count = -(-len(self.queries) // max(1, _BLOCK_CELLS // len(self.index)))
        for queries in np.array_split(self.queries, block_count):
            batch = pipeline.select(queries)
            blocks.append((queries, batch, pipeline.exact_search.compute_part_distances(batch)))
        return blocks

    def _fuse(
        self,
        batch: QueryBatch,
        part_distances: list[Floats],
        weights: Sequence[float] | None,
        scales: Any,
    ) -> Floats:
        if weights is not None and not any(weights):
            raise ValueError("With every weight at 0 there is nothing to compare. Raise one.")
        pipeline = self.index.pipeline
        fused = Candidates(pipeline.exact_search.fuse(part_distances, weights, scales))
        return pipeline.rerank(batch, fused).to_rows(len(self.index))


@lru_cache(maxsize=32)
def get_searcher(photos: Collection, method: str | Descriptor | Index, **options: Any) -> Searcher:
    """Return the searcher for a collection and a method. Its index is built on the first call.

    Parameters
    ----------
    photos
        The value of a `CollectionMenu`.
    method
        A method's name, a descriptor, or an index whose method to apply to `photos`. An index of
        `photos` itself is used as it is.
    options
        Hashable options for `build_index`.

    Examples
    --------
    >>> from cbirlib.teaching import starter_photos
    >>> get_searcher(starter_photos(), "hsv", bins=(4, 4, 4)).index
    <Index of 193 photos by hsv, 64 values each>
    """
    if not isinstance(method, Index):
        return Searcher(build_index(photos, method, **options))
    return Searcher(method if method.photos is photos else build_index(photos, method.method))


@dataclass(frozen=True)
class RegionDescriptor:
    """The descriptor of one region: the row of `describe`'s output at the index `region`."""

    describe: Callable[[Image], Floats]
    region: int

    def __call__(self, image: Image) -> Floats:
        return self.describe(image)[self.region]


def region_index(photos: Collection, describe: Callable[[Image], Floats], distance: str) -> Index:
    """Build an index with one part for each region, whose weights a `Searcher` can then change.

    For L1 and chi-squared, weighting the regions' distances equals weighting their rows.

    Parameters
    ----------
    photos
        The collection.
    describe
        A function from an image to an array of shape (n_regions, dimension).
    distance
        The name of the distance between two rows.

    Examples
    --------
    >>> from cbirlib.regions import mean_colours
    >>> from cbirlib.teaching import starter_photos
    >>> len(region_index(starter_photos(), mean_colours, "l1").method.parts)
    5
    """
    photos, (features,) = extract_features(photos, [describe])
    region_count = len(describe(photos.image(0)))
    parts = tuple(Part(RegionDescriptor(describe, r), distance) for r in range(region_count))
    return Index(photos, Method("regions", parts, scaled=False), np.hsplit(features, region_count))
