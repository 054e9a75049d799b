"""Recall, work and memory of lesson 18's three indexes, over all its queries."""

from functools import cache
from typing import NamedTuple

import faiss
import numpy as np

from cbirlib import quantisation
from cbirlib._utils.sorting import rank_distances
from cbirlib._utils.typing import Floats, Integers
from cbirlib.teaching.lessons.lesson18.dataset import (
    NEIGHBOUR_COUNT,
    get_cells,
    get_codes,
    get_graph,
    load_dataset,
    train_codebooks,
)

PROBE_COUNTS = (1, 2, 4, 8, 16, 32, 64, 128, 256)
BEAM_WIDTHS = (10, 20, 40, 80, 160)
SHORTLIST_SIZES = (10, 20, 50, 100, 200)


class Measurement(NamedTuple):
    """The retrieved indices, and the mean number of full-vector distances for a query."""

    retrieved: Integers
    distance_count: float

    @property
    def recall(self) -> float:
        """Recall at 10 against the exact search."""
        return quantisation.compute_recall(self.retrieved, load_dataset().exact)


@cache
def measure_cells(probes: int) -> Measurement:
    """Measure the inverted file. The distances to the centroids count as work."""
    queries, (centroids, cells) = load_dataset().queries, get_cells()
    probed_cells = faiss.knn(queries, centroids, probes)[1]
    # Masking one distance matrix equals `search_cells`, and takes the same time for any `probes`.
    is_probed = np.zeros((len(queries), len(centroids)), dtype=bool)
    np.put_along_axis(is_probed, probed_cells, True, axis=1)
    retrieved = [
        rank_distances(np.where(mask[cells], distances, np.float32(np.inf)), NEIGHBOUR_COUNT)
        for mask, distances in zip(is_probed, _compute_distance_matrix(), strict=True)
    ]
    scanned_count = np.bincount(cells, minlength=len(centroids))[probed_cells].sum(axis=1).mean()
    return Measurement(np.array(retrieved), len(centroids) + scanned_count)


@cache
def _compute_distance_matrix() -> Floats:
    vectors, queries, _ = load_dataset()
    return faiss.pairwise_distances(queries, vectors)


@cache
def _rank_by_codes(code_size: int) -> Integers:
    # The asymmetric distance equals the distance to the decoded vector.
    decoded = quantisation.decode_vectors(get_codes(code_size), train_codebooks(code_size))
    return faiss.knn(load_dataset().queries, decoded, max(SHORTLIST_SIZES))[1]


def measure_codes(code_size: int, shortlist_size: int = NEIGHBOUR_COUNT) -> Measurement:
    """Measure product quantisation, with its shortlist re-ranked by exact distance."""
    shortlists = _rank_by_codes(code_size)[:, :shortlist_size]
    distances = np.take_along_axis(_compute_distance_matrix(), shortlists, axis=1)
    order = rank_distances(distances, NEIGHBOUR_COUNT)
    return Measurement(np.take_along_axis(shortlists, order, axis=1), shortlist_size)


@cache
def measure_walk(beam_width: int) -> Measurement:
    """Measure beam search from vertex 0. A beam under 10 cannot return 10 neighbours."""
    vectors, queries, _ = load_dataset()
    beams, _, distance_counts = zip(
        *(
            quantisation.walk_graph(query, vectors, get_graph(), 0, beam_width=beam_width)
            for query in queries
        ),
        strict=True,
    )
    return Measurement(np.array(beams)[:, :NEIGHBOUR_COUNT], float(np.mean(distance_counts)))
