"""The re-ranking stage that learns from marked results. See `cbirlib.feedback`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from cbirlib._utils.typing import Floats
from cbirlib._utils.validation import check_positions
from cbirlib.feedback import relevance_estimates
from cbirlib.retrieval.stages import Candidates, QueryBatch, State, fill_unretrieved

if TYPE_CHECKING:
    from cbirlib.retrieval.pipeline import Pipeline


class Feedback:
    """Ranks the photos at `right` first, those at `wrong` last, and the rest by likeness to them.

    It is fitted for one search, so it has no state to save.
    """

    def __init__(self, right: Iterable[int], wrong: Iterable[int]) -> None:
        self.right, self.wrong = sorted(set(right)), sorted(set(wrong))
        self.state: State = {}

    def fit(self, upstream: Pipeline) -> None:
        self._photo_count = upstream.context.photo_count
        for name, positions in ("right", self.right), ("wrong", self.wrong):
            check_positions(name, positions, self._photo_count)
        if both := set(self.right) & set(self.wrong):
            raise ValueError(f"Photo {min(both)} is marked both right and wrong; choose one.")
        self._marked = np.array(self.right + self.wrong, dtype=int)
        if len(self._marked):
            self._marked_rows = self._get_rows(upstream.retrieve(upstream.select(self._marked)))

    def rerank(self, queries: QueryBatch, candidates: Candidates) -> Candidates:
        if not len(self._marked):
            return candidates
        return Candidates(np.array([self._revise(row) for row in self._get_rows(candidates)]))

    def _get_rows(self, candidates: Candidates) -> Floats:
        if candidates.feedback_distances is not None:
            return candidates.feedback_distances
        return fill_unretrieved(candidates.to_rows(self._photo_count))

    def _revise(self, distances: Floats) -> Floats:
        rows = np.vstack([distances, self._marked_rows])
        # The query need not be in the collection, so its row has to serve as its column too.
        between = rows[:, self._marked]
        between = np.column_stack([[between.min(), *between[0]], between])
        estimates = relevance_estimates(rows, between, np.arange(len(rows)) <= len(self.right))
        revised = np.exp(-estimates).astype(np.float32)
        revised[self.right], revised[self.wrong] = 0, revised.max() + 1
        return revised
