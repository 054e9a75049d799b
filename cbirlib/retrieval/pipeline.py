"""A method fitted to one collection: encoders, then a neighbour search, then re-rankers."""

from collections.abc import Mapping, Sequence
from copy import copy, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cbirlib._utils.sorting import TieOrder, get_default_tie_order
from cbirlib._utils.typing import Floats, Integers
from cbirlib.retrieval.encoders import BinSelector
from cbirlib.retrieval.features import FeatureTable
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.neighbours import ExactSearch
from cbirlib.retrieval.stages import (
    Candidates,
    Encoder,
    ExhaustiveSearch,
    FitContext,
    NeighbourSearch,
    QueryBatch,
    Reranker,
    State,
)

SHORTLIST_SIZE = 200
"""The fewest candidates that a search which is not exhaustive passes to a re-ranker."""


class Pipeline:
    """The fitted stages of one method.

    Parameters
    ----------
    method
        Names the stages.
    features
        One table for each part of the method, with one row for each photo.
    labels
        Of shape (n_photos,), for supervised stages.
    tie_order
        The collection's.
    state
        The `state` of an earlier pipeline of the same method and features, to skip fitting.
    """

    def __init__(
        self,
        method: Method,
        features: Sequence[FeatureTable],
        *,
        labels: NDArray[np.str_] | None = None,
        tie_order: TieOrder | None = None,
        state: Mapping[str, NDArray[Any]] | None = None,
    ) -> None:
        tie_order = tie_order or get_default_tie_order(len(features[0]))
        self.context = FitContext(method, list(features), labels, tie_order)
        self._stages: dict[str, Encoder | NeighbourSearch | Reranker] = {}

        def clone_stage(name: str, unfitted: Any) -> Any:
            self._stages[name] = stage = replace(unfitted)
            for key, array in (state or {}).items():
                if key.startswith(f"{name}/"):
                    stage.state[key.removeprefix(f"{name}/")] = array
            return stage

        self.encoders: list[list[Encoder]] = []
        self.encoded: list[FeatureTable] = []
        for part_index, (part, table) in enumerate(zip(method.parts, features, strict=True)):
            self.encoders.append([])
            for number, unfitted in enumerate(part.all_encoders):
                encoder = clone_stage(f"part{part_index}/encoder{number}", unfitted)
                encoder.fit(table, self.context)
                table = encoder.transform(table)
                self.encoders[-1].append(encoder)
            self.encoded.append(table)

        self.search: NeighbourSearch = clone_stage("search", method.search)
        self.search.fit(self.encoded, self.context)
        self._exhaustive = self.search if isinstance(self.search, ExhaustiveSearch) else None

        self.rerankers: tuple[Reranker, ...] = ()
        for number, unfitted_reranker in enumerate(method.rerankers):
            reranker = clone_stage(f"reranker{number}", unfitted_reranker)
            reranker.fit(copy(self))
            self.rerankers += (reranker,)

    @property
    def state(self) -> State:
        """The fitted arrays of all the stages."""
        stages = self._stages.items()
        return {f"{name}/{key}": a for name, stage in stages for key, a in stage.state.items()}

    @property
    def exact_search(self) -> ExactSearch:
        """The search, for callers that weigh or explain the parts' distances."""
        if not isinstance(self.search, ExactSearch):
            raise ValueError(f"The method {self.context.method.name} does not use an exact search.")
        return self.search

    def get_selected_bins(self, part_index: int) -> Integers | slice:
        """Return the bins of one part that are compared, as an index into its features."""
        selectors = (e for e in self.encoders[part_index] if isinstance(e, BinSelector))
        return next((selector.state["bins"] for selector in selectors), slice(None))

    def with_reranker(self, reranker: Reranker) -> Self:
        """Return a pipeline that shares these stages, and ends with one more re-ranker."""
        reranker.fit(self)
        extended = copy(self)
        extended.rerankers += (reranker,)
        return extended

    def encode(self, features: Sequence[FeatureTable]) -> QueryBatch:
        """Make queries from features that are not in the collection, one table for each part."""
        encoded = []
        for table, encoders in zip(features, self.encoders, strict=True):
            for encoder in encoders:
                table = encoder.transform(table)
            encoded.append(table)
        return QueryBatch(list(features), encoded)

    def select(self, positions: Integers) -> QueryBatch:
        """Make queries from the indexed photos at `positions`, of shape (n_queries,)."""
        features = [table[positions] for table in self.context.features]
        parts = zip(features, self.encoded, self.encoders, strict=True)
        encoded = [table[positions] if encoders else rows for rows, table, encoders in parts]
        return QueryBatch(features, encoded, positions)

    def retrieve(self, queries: QueryBatch, k: int | None = None) -> Candidates:
        """Run the search and the re-rankers, for at least `k` candidates or else for all."""
        if self._exhaustive is not None:
            return self.rerank(queries, Candidates(self._exhaustive.compute_distances(queries)))
        k = self.context.photo_count if k is None else k
        k = min(max(k, SHORTLIST_SIZE) if self.rerankers else k, self.context.photo_count)
        return self.rerank(queries, Candidates(*self.search.kneighbors(queries, k)))

    def rerank(self, queries: QueryBatch, candidates: Candidates) -> Candidates:
        """Run the re-rankers alone."""
        for reranker in self.rerankers:
            candidates = reranker.rerank(queries, candidates)
        return candidates

    def kneighbors(
        self, queries: QueryBatch, k: int, *, exclude: Integers | None = None
    ) -> tuple[Floats, Integers]:
        """Return the distances and positions of the results, as `Candidates.select_nearest`."""
        candidates = self.retrieve(queries, k + (0 if exclude is None else exclude.shape[1]))
        return candidates.select_nearest(k, self.context.tie_order, exclude=exclude)

    def compute_distances(self, queries: QueryBatch) -> Floats:
        """Return the distance to every photo, of shape (n_queries, n_photos)."""
        return self.retrieve(queries).to_rows(self.context.photo_count)
