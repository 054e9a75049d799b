"""The re-ranking stage that diffuses scores over the mutual k-NN graph. See `cbirlib.reranking`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cbirlib import reranking
from cbirlib._utils.batching import iterate_batches
from cbirlib._utils.typing import Floats, Integers
from cbirlib.retrieval._kernels import select_smallest
from cbirlib.retrieval.compiled_graph import CompiledGraph
from cbirlib.retrieval.knn_graph import CANDIDATE_COUNT, find_all_neighbours
from cbirlib.retrieval.stages import Candidates, QueryBatch, Stage, fill_unretrieved

if TYPE_CHECKING:
    from cbirlib.retrieval.pipeline import Pipeline

_BATCH_SIZE = 64


@dataclass
class Diffusion(Stage):
    """Re-ranks by diffusion. `neighbours` and `alpha` are as for `reranked`.

    Identical photos share one node, since they would fill each other's neighbour lists. Nodes are
    in order of content hash, so file order has no effect on the graph.

    Fitting takes nearly linear time if the search has a `space` (a `CosineSpace`). Otherwise
    each photo is one query of the earlier stages.
    """

    neighbours: int | None = None
    alpha: float = reranking.ALPHA

    def fit(self, upstream: Pipeline) -> None:
        state, self.graph = self.state, None
        if not state:
            _, state["representatives"], state["nodes"] = np.unique(
                upstream.context.content_hashes, return_index=True, return_inverse=True
            )
        node_count = len(state["representatives"])
        if node_count <= reranking.PINNED_COUNT + 1:  # every photo would keep its rank
            return
        if "neighbours" not in state:
            k = min(self.neighbours or reranking.choose_neighbour_count(node_count), node_count - 1)
            neighbours, state["distances"] = self._find_neighbours(upstream, k)
            state["neighbours"] = neighbours.astype(np.int32)
        self.graph = reranking.neighbour_graph(state["neighbours"], state["distances"])
        self._compiled = compiled = CompiledGraph(self.graph, self.alpha)
        self._slot_photos = state["representatives"][compiled.nodes]
        self._photo_slots = compiled.slots[state["nodes"]]
        if "norms" not in state:
            signs = np.where(upstream.context.content_hashes[self._slot_photos] % 2, 1, -1)
            state["norms"] = compiled.estimate_norms(signs)[compiled.slots]
        self._slot_norms = state["norms"][compiled.nodes]

    def rerank(self, queries: QueryBatch, candidates: Candidates) -> Candidates:
        if self.graph is None:
            return candidates
        compiled, k = self._compiled, self.state["neighbours"].shape[1]
        direct = self._gather_distances(candidates, self._slot_photos)
        count = max(k, reranking.PINNED_COUNT + 1)
        nearest_distances, nearest_nodes = select_smallest(direct, count, compiled.nodes)
        nearest = compiled.slots[nearest_nodes]
        diffused = reranking.compute_diffused_distances(
            direct, nearest, nearest_distances, compiled.spread, self._slot_norms, k
        )
        calibrated = calibrate_distances(diffused, direct, nearest)
        slots = self._photo_slots
        return Candidates(calibrated.take(slots, axis=1), None, diffused.take(slots, axis=1))

    def _gather_distances(self, candidates: Candidates, positions: Integers) -> Floats:
        rows = candidates.to_rows(len(self.state["nodes"])).take(positions, axis=1)
        return fill_unretrieved(rows.astype(np.float32, copy=False))

    def _find_neighbours(self, upstream: Pipeline, k: int) -> tuple[Integers, Floats]:
        representatives = self.state["representatives"]
        space = None if upstream.rerankers else getattr(upstream.search, "space", None)
        if space is not None and len(representatives) > CANDIDATE_COUNT:
            vectors = space.embed(upstream.encoded, representatives)
            neighbours, products = find_all_neighbours(vectors, k)
            return neighbours, space.to_distances(products)
        all_nodes, batches = np.arange(len(representatives)), []
        for nodes in iterate_batches("Finding neighbours", all_nodes, _BATCH_SIZE):
            candidates = upstream.retrieve(upstream.select(representatives[nodes]), k + 1)
            direct = self._gather_distances(candidates, representatives)
            direct[np.arange(len(nodes)), nodes] = np.inf
            batches.append(select_smallest(direct, k, all_nodes))
        distances, neighbours = map(np.concatenate, zip(*batches, strict=True))
        return neighbours, distances


def calibrate_distances(diffused: Floats, direct: Floats, nearest: Integers) -> Floats:
    """Map each row of diffused distances onto the range of its direct distances, keeping its order.

    A diffused distance is relative to its query, so even an unrelated query has results near 0.
    Afterwards the pinned photos, which lead `nearest`, have their direct distance, and the others
    lie between the next direct distance and the largest.
    """
    rows, pinned_count = np.arange(len(direct))[:, None], reranking.PINNED_COUNT
    pinned = rows, nearest[:, :pinned_count]
    calibrated = diffused.copy()
    calibrated[pinned] = np.inf
    low, direct_low = (
        calibrated.min(axis=1, keepdims=True),
        direct[rows, nearest[:, [pinned_count]]],
    )
    span = diffused.max(axis=1, keepdims=True) - low
    calibrated[pinned] = low
    calibrated -= low
    calibrated *= (direct.max(axis=1, keepdims=True) - direct_low) / np.where(span > 0, span, 1)
    calibrated += direct_low
    calibrated[pinned] = direct[pinned]
    return calibrated
