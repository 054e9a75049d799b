"""Exact neighbour search: scan every photo, and fuse the distances of the method's parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cbirlib._utils.sampling import get_sample_size
from cbirlib._utils.typing import Floats, Integers
from cbirlib.distances.custom import prepare_scan
from cbirlib.fusion import mean_distance, weighted_sum
from cbirlib.retrieval.features import FeatureTable, is_local
from cbirlib.retrieval.stages import Candidates, FitContext, QueryBatch, Stage


@dataclass
class ExactSearch(Stage):
    """The weighted sum of the parts' distances, each divided by its scale."""

    def fit(self, encoded: list[FeatureTable], context: FitContext) -> None:
        method = context.method
        if any(map(is_local, encoded)):
            raise ValueError(
                f"The method {method.name} gives local features, which a distance between vectors "
                "cannot compare; give its part an encoder that aggregates them."
            )
        self.weights, self._tie_order = method.weights, context.tie_order
        self._scans = [
            prepare_scan(part.metric, table)
            for part, table in zip(method.parts, encoded, strict=True)
        ]
        if self.state:
            return
        self.state["scales"] = np.ones(len(encoded))
        if method.scaled and len(encoded) > 1:
            sample = context.sample(get_sample_size(context.photo_count))
            for number, (scan, table) in enumerate(zip(self._scans, encoded, strict=True)):
                self.scales[number] = mean_distance(scan(table[sample]), positions=sample)

    @property
    def scales(self) -> Floats:
        """The divisor of each part's distance: its mean over the collection, or 1."""
        return self.state["scales"]

    def compute_part_distances(self, queries: QueryBatch) -> list[Floats]:
        """Return each part's unscaled distances, of shape (n_queries, n_photos)."""
        return [scan(rows) for scan, rows in zip(self._scans, queries.encoded, strict=True)]

    def fuse(
        self,
        part_distances: Sequence[Floats],
        weights: Sequence[float] | None = None,
        scales: Sequence[float] | None = None,
    ) -> Floats:
        """Combine the parts' distances, by default with the method's own weights and scales."""
        if weights is None and scales is None and self.weights == [1]:
            return part_distances[0]
        return weighted_sum(
            part_distances,
            weights=self.weights if weights is None else weights,
            scales=self.scales if scales is None else scales,
        )

    def compute_distances(self, queries: QueryBatch) -> Floats:
        return self.fuse(self.compute_part_distances(queries))

    def kneighbors(self, queries: QueryBatch, k: int) -> tuple[Floats, Integers]:
        return Candidates(self.compute_distances(queries)).select_nearest(k, self._tie_order)
