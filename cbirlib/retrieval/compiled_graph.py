"""A neighbour graph laid out for the compiled diffusion kernels."""

from math import sqrt
from typing import TYPE_CHECKING

import numpy as np

from cbirlib._utils.typing import Floats
from cbirlib.reranking import compute_step_sizes
from cbirlib.retrieval._kernels import LANE_COUNT, spread_column, spread_lanes

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PROBE_COUNT = 2048
"""The number of diffusions that estimate the norms. Up to this many nodes, they are exact."""

_MIN_SOR_ALPHA = 0.9
_DEGREE_SORT_WINDOW = 512
_MIN_LANE_QUERIES = 4


class CompiledGraph:
    """The graph with its nodes renumbered as *slots*, so that adjacent nodes are close in memory.

    Attributes
    ----------
    nodes, slots
        The node in each slot, and the slot of each node.
    """

    def __init__(self, graph: csr_array, alpha: float) -> None:
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        order = reverse_cuthill_mckee(graph, symmetric_mode=True).astype(int)
        # Consecutive rows of equal degree make the length of the inner loop predictable.
        windows = np.arange(len(order)) // _DEGREE_SORT_WINDOW
        self.nodes = order[np.lexsort((np.diff(graph.indptr)[order], windows))]
        self.slots = np.argsort(self.nodes)
        permuted = graph[self.nodes][:, self.nodes]
        self._arguments = (
            permuted.indptr.astype(np.uint32),
            permuted.indices.astype(np.uint32),
            (alpha * permuted.data).astype(np.float32),
            *_choose_solver(alpha, len(order)),
        )

    def spread(self, start: Floats) -> Floats:
        """Return `reranking.spread` of float32 `start`, of shape (n_slots, n_queries)."""
        is_narrow = start.shape[1] < _MIN_LANE_QUERIES
        kernel, width = (spread_column, 1) if is_narrow else (spread_lanes, LANE_COUNT)
        scores = np.empty_like(start)
        for first in range(0, start.shape[1], width):
            block = start[:, first : first + width]
            padded = np.zeros((len(start), width), dtype=np.float32)
            padded[:, : block.shape[1]] = block
            scores[:, first : first + width] = kernel(*self._arguments, padded)[:, : block.shape[1]]
        return scores

    def estimate_norms(self, signs: Floats) -> Floats:
        """Return the L2 norm of the scores that spread from each slot alone.

        Slots that are PROBE_COUNT apart share one diffusion, each with its own pseudo-random ±1
        from `signs`, so that their cross terms cancel in expectation (a count sketch). The graph
        is symmetric, so the norms of the sketch's rows estimate those of the columns.
        """
        probes = np.arange(len(signs)) % PROBE_COUNT
        squares = np.zeros(len(signs))
        for first in range(0, min(len(signs), PROBE_COUNT), LANE_COUNT):
            slots = np.flatnonzero(probes // LANE_COUNT == first // LANE_COUNT)
            start = np.zeros((len(signs), LANE_COUNT), dtype=np.float32)
            start[slots, probes[slots] - first] = signs[slots]
            scores = spread_lanes(*self._arguments, start)
            squares += np.vecdot(scores, scores)
        return np.sqrt(squares).astype(np.float32)


def _choose_solver(alpha: float, node_count: int) -> tuple[Floats, bool]:
    """Return the kernels' `step_sizes` and `in_place`.

    Updating in place is successive over-relaxation (SOR), which comes within about 2% in half the
    steps. Its error depends on the order of the slots, so small graphs keep the lesson's solver.
    """
    step_sizes = compute_step_sizes(alpha)
    in_place = node_count > PROBE_COUNT and alpha >= _MIN_SOR_ALPHA
    if in_place:
        # Young's factor is optimal for bipartite graphs. k-NN graphs converge faster a little
        # above it, and a short last step damps the overshoot.
        factor = 2 / (1 + sqrt(1 - alpha**2))
        step_sizes = [factor + (2 - factor) / 10] * (len(step_sizes) // 2) + [1.1]
    return np.array(step_sizes, dtype=np.float32), in_place
