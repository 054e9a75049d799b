"""The search before diffusion: a scan of 8-bit codes, with exact distances for the nearest."""

from dataclasses import dataclass

import numpy as np

from cbirlib._utils.normalisation import divide_rows
from cbirlib._utils.typing import Floats
from cbirlib.retrieval._kernels import multiply_codes, select_smallest
from cbirlib.retrieval.cosine_space import CosineSpace, is_cosine
from cbirlib.retrieval.features import FeatureTable
from cbirlib.retrieval.neighbours import ExactSearch
from cbirlib.retrieval.stages import FitContext, QueryBatch

MAX_EXACT_PHOTO_COUNT = 2048
REFINED_COUNT = 48
"""The number of nearest photos whose distances are computed again in float32."""

_MAX_DIMENSION = 16_384  # beyond it, exact float32 sums leave too few bits for the query
_BLOCK_ROWS = 512
_MIN_MATRIX_PRODUCT_QUERIES = 4


@dataclass
class QuantisedSearch(ExactSearch):
    """`ExactSearch`, reading a quarter of the bytes if the collection is large and uses cosines.

    Diffusion needs exact distances only to the nearest photos. It raises the others to the power
    0.1, which makes their quantisation error negligible.
    """

    def fit(self, encoded: list[FeatureTable], context: FitContext) -> None:
        super().fit(encoded, context)
        self.space: CosineSpace | None = None
        if context.photo_count <= MAX_EXACT_PHOTO_COUNT or not context.method.rerankers:
            return
        dimension = sum(table.shape[1] for table in encoded)
        if dimension <= _MAX_DIMENSION and all(map(is_cosine, context.method.parts)):
            self.space = CosineSpace(self.weights / self.scales)
            self._vectors = self.space.embed(encoded)
            self._quantise_vectors()

    def _quantise_vectors(self) -> None:
        """Code each dimension over its own range, so that a dominant one costs no precision."""
        vectors = self._vectors
        low, high = vectors.min(axis=0), vectors.max(axis=0)
        self._offsets, self._steps = (high + low) / 2, (high - low) / 254
        self._codes = np.empty(vectors.shape, dtype=np.int8)
        for start in range(0, len(vectors), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            steps = divide_rows((vectors[rows] - self._offsets).T, self._steps).T
            self._codes[rows] = np.rint(steps).clip(-127, 127)

    def compute_distances(self, queries: QueryBatch) -> Floats:
        if self.space is None:
            return super().compute_distances(queries)
        vectors = self.space.embed(queries.encoded)
        distances = self.space.to_distances(self._estimate_products(vectors))
        _, tie_ranks = select_smallest(distances, REFINED_COUNT, self._tie_order.ranks)
        nearest = self._tie_order.positions[tie_ranks]
        products = [
            np.vecdot(self._vectors[rows], v) for rows, v in zip(nearest, vectors, strict=True)
        ]
        np.put_along_axis(distances, nearest, self.space.to_distances(np.array(products)), axis=1)
        return distances

    def _estimate_products(self, vectors: Floats) -> Floats:
        # With this L1 norm, every partial sum is an integer below 2²⁴, which float32 holds
        # exactly. Both branches therefore give the same bits, wherever a row or a query stands.
        scaled = vectors * self._steps
        l1_norm = 2**24 // 127 - scaled.shape[1]
        units = np.maximum(abs(scaled).sum(axis=1) / l1_norm, abs(scaled).max(axis=1) / 32_000)
        integers = np.rint(divide_rows(scaled, units))
        products = np.empty((len(vectors), len(self._codes)), dtype=np.float32)
        if len(vectors) < _MIN_MATRIX_PRODUCT_QUERIES:
            for query, row in zip(integers.astype(np.int16), products, strict=True):
                multiply_codes(query, self._codes, row)
        else:
            for start in range(0, len(self._codes), _BLOCK_ROWS):
                rows = slice(start, start + _BLOCK_ROWS)
                products[:, rows] = integers @ self._codes[rows].astype(np.float32).T
        products *= units[:, None]
        products += np.vecdot(vectors, self._offsets)[:, None]
        return products
