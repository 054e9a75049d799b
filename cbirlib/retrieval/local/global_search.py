"""The first stage of the method `instance`: a scan of its global parts."""

from dataclasses import dataclass

import numpy as np

from cbirlib._utils.typing import Floats, Integers
from cbirlib.distances.custom import prepare_scan
from cbirlib.retrieval.features import FeatureTable, is_local
from cbirlib.retrieval.stages import Candidates, FitContext, QueryBatch, Stage


@dataclass
class GlobalPartsSearch(Stage):
    """The weighted mean of the global parts' distances. A re-ranker uses the local part."""

    def fit(self, encoded: list[FeatureTable], context: FitContext) -> None:
        self._tie_order = context.tie_order
        parts = {i: part for i, part in enumerate(context.method.parts) if not is_local(encoded[i])}
        total_weight = sum(part.weight for part in parts.values())
        self._terms = [
            (i, part.weight / total_weight, prepare_scan(part.metric, encoded[i]))
            for i, part in parts.items()
        ]

    def compute_distances(self, queries: QueryBatch) -> Floats:
        terms = [weight * scan(queries.encoded[i]) for i, weight, scan in self._terms]
        return np.sum(terms, axis=0)

    def kneighbors(self, queries: QueryBatch, k: int) -> tuple[Floats, Integers]:
        return Candidates(self.compute_distances(queries)).select_nearest(k, self._tie_order)
