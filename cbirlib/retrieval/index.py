"""Describe a collection once, then search it. Taught in lesson 00."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_integer, check_positions
from cbirlib.datasets.collection import Collection
from cbirlib.retrieval.approximate import measure_recall
from cbirlib.retrieval.features import FeatureTable, count_values, is_local
from cbirlib.retrieval.feedback import Feedback
from cbirlib.retrieval.manifest import FileRecords
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.neighbours import ExactSearch
from cbirlib.retrieval.pipeline import Pipeline
from cbirlib.retrieval.query import (
    Query,
    Region,
    make_embedding_query,
    make_photo_query,
    make_text_query,
)
from cbirlib.retrieval.results import Hits, SearchOrigin
from cbirlib.retrieval.saving import save_index
from cbirlib.retrieval.stages import Candidates


class Index:
    """A collection, a method, and the features of every photo. Made by `build_index`.

    Attributes
    ----------
    photos
        The collection.
    method
        How photos are described and compared.
    features
        One array of shape (n_photos, dimension) for each part of the method.
    pipeline
        The method's stages, fitted on `features`.
    file_records
        The state of each photo's file when it was described, by name, where that is known.
    stale
        The positions of the photos whose files had changed or gone when the index was loaded.
        No search returns them.
    """

    def __init__(
        self,
        photos: Collection,
        method: Method,
        features: Sequence[FeatureTable],
        *,
        state: Mapping[str, NDArray[Any]] | None = None,
        file_records: FileRecords | None = None,
    ) -> None:
        self.photos, self.method, self.file_records = photos, method, file_records or {}
        self.stale: list[int] = []
        self.features = []
        for part, table in zip(method.parts, map(np.asarray, features), strict=True):
            if len(table) != len(photos):
                raise ValueError(f"features must have {len(photos)} rows, got {len(table)}.")
            if not is_local(table):
                # The exact search scans column by column, and so needs no copy of its own.
                is_scanned = isinstance(method.search, ExactSearch) and not part.all_encoders
                table = np.asarray(table, dtype=np.float32, order="F" if is_scanned else None)
            self.features.append(table)
        self.pipeline = Pipeline(
            method, self.features, labels=photos.labels, tie_order=photos.tie_order, state=state
        )

    def search(
        self,
        query: Any = None,
        n: int = 10,
        *,
        region: Region | None = None,
        text: str | None = None,
        embedding: ArrayLike | PathLike[str] | None = None,
        right: Sequence[int] = (),
        wrong: Sequence[int] = (),
        count_query: bool = False,
    ) -> Hits:
        """Find the photos nearest to a photo, a text or a vector.

        Parameters
        ----------
        query
            A path, an array of shape (height, width, 3), a PIL image, or a position in `photos`.
        n
            The greatest number of results.
        region
            Search with (left, top, right, bottom) of `query`, in pixels of the upright,
            full-size image.
        text
            Words to search with in place of `query`, if the method has a text encoder.
        embedding
            A vector of shape (dimension,) to search with in place of `query`.
        right, wrong
            The positions of results that you have marked, for relevance feedback (lesson 12).
        count_query
            Keep a query that belongs to the collection among its own results. An array or an
            upload never belongs.

        Returns
        -------
        The results, nearest first.

        Examples
        --------
        >>> from cbirlib import build_index
        >>> index = build_index(method="hsv")
        >>> hits = index.search(index.photos.find("bison"), n=3)
        >>> hits.labels.tolist()
        ['animals', 'animals', 'animals']
        """
        n = check_integer("n", n)
        query = self.make_query(query, region=region, text=text, embedding=embedding)
        pipeline = self.pipeline
        if len(right) or len(wrong):
            pipeline = pipeline.with_reranker(Feedback(right, wrong))
        candidates = pipeline.retrieve(query.batch, n + 1 + len(self.stale))
        return self.make_hits(query, candidates, n, count_query=count_query)

    def distance_table(self, positions: Integers | None = None) -> Floats:
        """Return the distance matrix, of shape (n_queries, n_photos).

        The queries are the photos at `positions`, or all. A photo not retrieved is at infinity.
        """
        queries = np.arange(len(self)) if positions is None else positions
        batch = self.pipeline.select(check_positions("positions", queries, len(self)))
        return self.pipeline.compute_distances(batch)

    def compute_distances(self, query: Any) -> Floats:
        """Return the distance from one query to every photo, of shape (n_photos,)."""
        return self.pipeline.compute_distances(self.make_query(query).batch)[0]

    def make_query(
        self,
        query: Any = None,
        *,
        region: Region | None = None,
        text: str | None = None,
        embedding: ArrayLike | PathLike[str] | None = None,
    ) -> Query:
        """Describe a query once, for several searches. The parameters are those of `search`."""
        if sum(source is not None for source in (query, text, embedding)) != 1:
            raise ValueError("Give exactly one of query, text and embedding.")
        if region is not None and (query is None or isinstance(query, Query)):
            raise ValueError("region needs a photo as the query.")
        if text is not None:
            return make_text_query(self.pipeline, text)
        if embedding is not None:
            return make_embedding_query(self.pipeline, embedding)
        if isinstance(query, Query):
            return query
        return make_photo_query(self.pipeline, self.photos, query, region)

    def make_hits(
        self, query: Query, distances: Floats | Candidates, n: int, *, count_query: bool = False
    ) -> Hits:
        """Return the `n` nearest photos, given a query's candidates or its row of distances."""
        candidates = distances if isinstance(distances, Candidates) else Candidates(distances[None])
        excluded = {-1, *self.stale, None if count_query else query.position}
        k = check_integer("n", n) + len(excluded)
        (nearest,), (positions,) = candidates.select_nearest(k, self.photos.tie_order)
        kept = [rank for rank, p in enumerate(positions.tolist()) if p not in excluded][:n]
        origin = SearchOrigin(self, query)
        return Hits(
            self.photos, positions[kept], nearest[kept], query.position, query.image, origin=origin
        )

    def measure_recall(self, k: int = 10, *, query_count: int = 200) -> float:
        """Return the fraction of the exact `k` nearest photos that the neighbour search retrieves.

        Parameters
        ----------
        k
            The number of neighbours, before any re-ranking and without the query itself.
        query_count
            The number of indexed photos to sample as queries.

        Returns
        -------
        Recall at `k`. It is below 1 only with ``approximate=True``.

        Examples
        --------
        >>> from cbirlib import build_index
        >>> build_index(method="hsv", distance="cosine", approximate=True).measure_recall()
        1.0
        """
        k, query_count = check_integer("k", k), check_integer("query_count", query_count)
        return measure_recall(self.pipeline, k, query_count)

    def save(self, file: str | PathLike[str]) -> None:
        """Write the index to one file, for `load_index`. A failed write changes nothing."""
        save_index(self.pipeline, self.photos, self.file_records, file)

    def __len__(self) -> int:
        return len(self.photos)

    def __repr__(self) -> str:
        value_count = sum(map(count_values, self.features))
        return f"<Index of {len(self):,} photos by {self.method.name}, {value_count:,} values each>"
