"""Approximate neighbour search on a faiss inverted file. Taught in lesson 18."""

from dataclasses import dataclass, replace
from importlib.util import find_spec
from math import ceil, isqrt
from typing import Any

import numpy as np

from cbirlib._utils.batching import iterate_batches
from cbirlib._utils.typing import Floats, Integers
from cbirlib.distances import l2
from cbirlib.retrieval.cosine_space import CosineSpace, is_cosine
from cbirlib.retrieval.features import FeatureTable, is_local
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.neighbours import ExactSearch
from cbirlib.retrieval.pipeline import Pipeline
from cbirlib.retrieval.stages import FitContext, QueryBatch, Stage

MIN_PHOTO_COUNT = 2048
"""A smaller collection gets one cell, which makes the search exact."""
TARGET_RECALL = 0.97
"""The recall at 10 that the number of probes must reach on a sample of the collection."""

_CALIBRATION_QUERY_COUNT = 1024
_CALIBRATION_K = 10
_TRAINING_ROWS_PER_CELL = 40
_KMEANS_ITERATIONS = 8
_ADD_BATCH_SIZE = 16_384
_RECALL_BATCH_SIZE = 25
_SHORTLIST_FACTOR = 8


def make_approximate(method: Method) -> Method:
    """Return the method with a `FaissSearch`, or raise ValueError if faiss cannot serve it."""
    if not isinstance(method.search, ExactSearch | FaissSearch):
        raise ValueError(
            f"approximate=True replaces an exact search, but the method {method.name} has a "
            "search of its own; leave approximate out."
        )
    for part in method.parts:
        if not (is_cosine(part) or part.metric is l2):
            name = getattr(part.distance, "__name__", part.distance)
            raise ValueError(
                f"approximate=True requires the distance l2, cosine, whitened or whitened_roots, "
                f"but the method {method.name} uses {name}. Pass distance='cosine', or for "
                "histograms distance='whitened_roots'; or use a method such as ensemble."
            )
    if find_spec("faiss") is None:
        raise ModuleNotFoundError(
            "approximate=True requires faiss; run python -m pip install faiss-cpu, or on Windows "
            "use WSL."
        )
    return replace(method, search=FaissSearch())


@dataclass
class FaissSearch(Stage):
    """An inverted file of full vectors, with about 2√n cells and a calibrated number of probes.

    Attributes
    ----------
    faiss_index
        The `faiss.IndexIVFFlat`, whose ids are the photos' positions.
    """

    def fit(self, encoded: list[FeatureTable], context: FitContext) -> None:
        import faiss
        from faiss.contrib.ivf_tools import add_preassigned

        method, state = context.method, self.state
        if "scales" not in state:
            state["scales"] = np.ones(1)
            if len(encoded) > 1 or is_local(encoded[0]):
                (exact := ExactSearch()).fit(encoded, context)
                state["scales"] = exact.scales
        self._parts, self._encoded = method.parts, encoded
        self._factors = method.weights / state["scales"]
        self.space = CosineSpace(self._factors) if all(map(is_cosine, method.parts)) else None
        self._metric = faiss.METRIC_L2 if self.space is None else faiss.METRIC_INNER_PRODUCT
        vectors = self._embed(encoded)

        if "centroids" not in state:
            state["centroids"] = self._train_centroids(vectors, context)
        quantiser = faiss.IndexFlat(vectors.shape[1], self._metric)
        quantiser.add(state["centroids"])
        if "cells" not in state:
            state["cells"] = quantiser.assign(vectors, 1).ravel().astype(np.int32)
            state["probes"] = np.array(self._calibrate_probes(vectors, quantiser, context))
        elif state["cells"].min() < 0 or state["cells"].max() >= quantiser.ntotal:
            raise ValueError("The stored cell numbers do not match the stored centroids.")

        index = faiss.IndexIVFFlat(quantiser, vectors.shape[1], quantiser.ntotal, self._metric)
        index.nprobe = int(state["probes"])
        # Insertion order decides which of several tied photos faiss returns.
        order = context.tie_order.positions
        for rows in np.array_split(order, len(order) // _ADD_BATCH_SIZE + 1):
            add_preassigned(index, vectors[rows], state["cells"][rows].astype(np.int64), rows)
        self.faiss_index = index

    def kneighbors(self, queries: QueryBatch, k: int) -> tuple[Floats, Integers]:
        import faiss

        index, is_mixed = self.faiss_index, self.space is None and len(self._parts) > 1
        count = min(k * _SHORTLIST_FACTOR, index.ntotal) if is_mixed else k
        vectors = self._embed(queries.encoded)
        # A long result list needs more cells than the first ten results do.
        probes = min(max(index.nprobe, ceil(4 * count * index.nlist / index.ntotal)), index.nlist)
        parameters = faiss.SearchParametersIVF()
        parameters.nprobe = probes
        scores, positions = index.search(vectors, count, params=parameters)
        if is_mixed:
            return self._rescore(queries, positions, k)
        space, weight = self.space, float(self._factors[0])
        distances = weight * np.sqrt(scores) if space is None else space.to_distances(scores)
        distances[positions < 0] = np.inf
        return distances, positions

    def _embed(self, tables: list[Floats]) -> Floats:
        if self.space is not None:
            return self.space.embed(tables)
        if len(tables) == 1:
            return np.ascontiguousarray(tables[0], dtype=np.float32)
        # A sum of L2 distances is not itself Euclidean, so these vectors only give a shortlist.
        return np.hstack(
            [
                float(factor)
                * (CosineSpace(np.ones(1)).embed([table]) if is_cosine(part) else table)
                for part, factor, table in zip(self._parts, self._factors, tables, strict=True)
            ]
        )

    def _rescore(
        self, queries: QueryBatch, shortlists: Integers, k: int
    ) -> tuple[Floats, Integers]:
        distances = np.where(shortlists < 0, np.inf, 0).astype(np.float32)
        for number, (part, table) in enumerate(zip(self._parts, self._encoded, strict=True)):
            for row, query in enumerate(queries.encoded[number]):
                distances[row] += self._factors[number] * part.metric(query, table[shortlists[row]])
        order = np.argsort(distances, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(distances, order, 1), np.take_along_axis(shortlists, order, 1)

    def _train_centroids(self, vectors: Floats, context: FitContext) -> Floats:
        import faiss

        if len(vectors) < MIN_PHOTO_COUNT:
            return np.zeros((1, vectors.shape[1]), dtype=np.float32)
        cell_count = min(2 * isqrt(len(vectors)), len(vectors) // _TRAINING_ROWS_PER_CELL)
        kmeans = faiss.Kmeans(
            vectors.shape[1], cell_count, niter=_KMEANS_ITERATIONS, spherical=self.space is not None
        )
        kmeans.train(vectors[context.sample(_TRAINING_ROWS_PER_CELL * cell_count)])
        return np.asarray(kmeans.centroids)

    def _calibrate_probes(self, vectors: Floats, quantiser: Any, context: FitContext) -> int:
        """Return the fewest probes that reach the cells of TARGET_RECALL of the true neighbours."""
        import faiss

        if quantiser.ntotal == 1:
            return 1
        # The end of the sample order did not train the centroids, which would flatter the recall.
        queries = vectors[context.sample(len(vectors))[-_CALIBRATION_QUERY_COUNT:]]
        exact = faiss.knn(queries, vectors, _CALIBRATION_K + 1, self._metric)[1][:, 1:]
        cell_ranks = quantiser.assign(queries, quantiser.ntotal).argsort(axis=1)
        neighbour_ranks = np.take_along_axis(cell_ranks, self.state["cells"][exact], axis=1)
        probes = int(np.quantile(neighbour_ranks, TARGET_RECALL, method="inverted_cdf")) + 1
        # In bursts of near-duplicates one probe serves the sample, but not an outside query.
        return max(probes, isqrt(quantiser.ntotal))


def measure_recall(pipeline: Pipeline, k: int, query_count: int) -> float:
    """Compare the pipeline's search with an exact one, for a sample of the indexed photos."""
    context, search = pipeline.context, pipeline.search
    if not isinstance(search, FaissSearch) or context.photo_count == 1:
        return 1.0
    exact = ExactSearch()
    exact.state["scales"] = search.state["scales"]
    exact.fit(pipeline.encoded, context)
    # A sample by name is independent of the one by content, which calibrated the probes.
    sample, recalls = context.tie_order.positions[:query_count], []
    k = min(k, context.photo_count - 1)
    for positions in iterate_batches("Measuring recall", sample, _RECALL_BATCH_SIZE):
        queries = pipeline.select(positions)
        distances, retrieved = (
            exact.compute_distances(queries),
            search.kneighbors(queries, k + 1)[1],
        )
        rows = np.arange(len(positions))[:, None]
        distances[rows, positions[:, None]] = np.inf
        # Comparing distances counts a photo that ties with the k-th nearest as a hit.
        thresholds = np.partition(distances, k - 1, axis=1)[:, [k - 1]]
        is_hit = (distances[rows, retrieved] <= thresholds) & (retrieved >= 0)
        recalls.append(np.minimum(is_hit.sum(axis=1), k) / k)
    return float(np.concatenate(recalls).mean())
