"""The exercises of lesson 18, and their usual mistakes."""

from functools import partial

import numpy as np

from cbirlib import quantisation
from cbirlib._utils.typing import Floats, Integers
from cbirlib.quantisation import compute_squared_distances
from cbirlib.teaching.exercises import Arguments, Exercise


def probe_cells(
    query: Floats, vectors: Floats, centroids: Floats, cells: Integers, probes: int, k: int
) -> Integers:
    return quantisation.search_cells(query, vectors, centroids, cells, probes=probes, k=k)


def _index_candidates(
    query: Floats, vectors: Floats, centroids: Floats, cells: Integers, probes: int, k: int
) -> Integers:
    candidates = probe_cells(query, vectors, centroids, cells, probes, len(vectors))
    return np.searchsorted(np.sort(candidates), candidates[:k])


def _make_cell_input(random: np.random.Generator) -> Arguments:
    vectors, centroids = random.normal(size=(60, 4)), random.normal(size=(8, 4))
    cells = compute_squared_distances(vectors[:, None], centroids).argmin(axis=1)
    query = vectors[0] + random.normal(scale=0.01, size=4)
    return query, vectors, centroids, cells, int(random.integers(1, 4)), int(random.integers(4, 9))


_LINE = (
    np.array([[9.0], [0], [6], [3], [20]]),
    np.array([[1.5], [7.5], [20]]),
    np.array([1, 0, 1, 0, 2]),
)

PROBE_CELLS = Exercise(
    "probe_cells",
    probe_cells,
    examples=[(np.array([4.0]), *_LINE, 1, 2), (np.array([4.0]), *_LINE, 2, 2)],
    random_input=_make_cell_input,
    mistakes={
        "These index your candidates. Turn them into rows of `vectors`: `candidates[order]`.": (
            _index_candidates
        ),
        "You scan only the nearest cell. Scan the cells of the `probes` nearest centroids.": (
            lambda query, vectors, centroids, cells, probes, k: probe_cells(
                query, vectors, centroids, cells, 1, k
            )
        ),
        "That is the exact search: you scan every cell. Keep only the probed cells' vectors.": (
            lambda query, vectors, centroids, cells, probes, k: probe_cells(
                query, vectors, centroids, cells, len(centroids), k
            )
        ),
        "You return every candidate. Keep the first `k`.": (
            lambda query, vectors, centroids, cells, probes, k: probe_cells(
                query, vectors, centroids, cells, probes, len(vectors)
            )
        ),
        "The candidates are in row order. Sort them by their distance to the query.": (
            lambda query, vectors, centroids, cells, probes, k: np.sort(
                probe_cells(query, vectors, centroids, cells, probes, len(vectors))
            )[:k]
        ),
    },
    praise="That is an inverted file's whole search.",
)


def look_up_distances(query: Floats, codes: Integers, codebooks: Floats) -> Floats:
    return quantisation.compute_asymmetric_distances(query, codes, codebooks)


def _quantise_query(query: Floats, codes: Integers, codebooks: Floats) -> Floats:
    decoded = quantisation.decode_vectors(
        quantisation.encode_vectors(query[None], codebooks), codebooks
    )
    return look_up_distances(decoded[0], codes, codebooks)


def _sum_roots(query: Floats, codes: Integers, codebooks: Floats) -> Floats:
    table = np.linalg.norm(codebooks - query.reshape(len(codebooks), 1, -1), axis=2)
    return table[np.arange(len(codebooks)), codes].sum(axis=1)


def _make_code_input(random: np.random.Generator) -> Arguments:
    code_size, centroid_count, width = random.integers(2, 6, 3)
    return (
        random.normal(size=code_size * width),
        random.integers(0, centroid_count, (7, code_size)),
        random.normal(size=(code_size, centroid_count, width)),
    )


LOOK_UP_DISTANCES = Exercise(
    "look_up_distances",
    look_up_distances,
    examples=[
        (
            np.array([1.0, 0, 5, 3]),
            np.array([[0, 1], [1, 0], [1, 1]]),
            np.array([[[0.0, 0], [4, 4]], [[1, 1], [5, 5]]]),
        )
    ],
    random_input=_make_code_input,
    mistakes={
        "You take a square root at the end. Return the squared distances.": (
            lambda query, codes, codebooks: np.sqrt(look_up_distances(query, codes, codebooks))
        ),
        "Your table holds plain distances. Only squared distances add up across subvectors.": (
            _sum_roots
        ),
        "You quantise the query too, which adds error. Build the table from the query itself.": (
            _quantise_query
        ),
        "You use the first codebook for every subvector. Subvector `j` has `codebooks[j]`.": (
            lambda query, codes, codebooks: look_up_distances(
                query, codes, codebooks[[0] * len(codebooks)]
            )
        ),
        "You average over the subvectors. Add them up.": (
            lambda query, codes, codebooks: (
                look_up_distances(query, codes, codebooks) / len(codebooks)
            )
        ),
    },
    praise="However many codes there are, the table is computed only once.",
)


def walk_greedily(query: Floats, vectors: Floats, neighbours: Integers, start: int) -> int:
    return quantisation.walk_graph(query, vectors, neighbours, start)[0][0]


def _walk_wrongly(
    query: Floats, vectors: Floats, neighbours: Integers, start: int, *, mistake: str
) -> int:
    distances = compute_squared_distances(query, vectors)
    is_closer = np.less_equal if mistake == "tie" else np.less
    while closer := [v for v in neighbours[start] if is_closer(distances[v], distances[start])]:
        start = closer[0] if mistake == "first" else min(closer, key=lambda v: distances[v])
        if mistake == "one step":
            break
    if mistake == "extra step":
        return neighbours[start][distances[neighbours[start]].argmin()]
    return start


def _make_graph_input(random: np.random.Generator) -> Arguments:
    vectors = random.random((40, 2))
    neighbours = np.argsort(compute_squared_distances(vectors[:, None], vectors))[:, 1:5]
    return random.random(2), vectors, neighbours, int(random.integers(40))


_CHAIN = np.array([[0.0], [2], [4], [6], [8]]), np.array([[1, 2], [0, 2], [1, 3], [2, 4], [2, 3]])
_FORK = np.array([[0.0], [3], [7], [9], [1]]), np.array([[1, 2], [0, 4], [0, 4], [1, 2], [0, 1]])
_TIE = np.array([[3.0], [7], [6], [0]]), np.array([[1, 3], [2, 3], [1, 3], [0, 1]])

WALK_GREEDILY = Exercise(
    "walk_greedily",
    walk_greedily,
    examples=[
        (np.array([6.4]), *_CHAIN, 0),
        (np.array([10.0]), *_FORK, 0),
        (np.array([5.0]), *_TIE, 0),
    ],
    random_input=_make_graph_input,
    mistakes={
        "You stop after one step. Repeat until no neighbour is closer.": (
            partial(_walk_wrongly, mistake="one step")
        ),
        "You move to the first neighbour that is closer. Move to the closest of them.": (
            partial(_walk_wrongly, mistake="first")
        ),
        "You move to a neighbour that is only as close, which can loop for ever. Stop at a tie.": (
            partial(_walk_wrongly, mistake="tie")
        ),
        "You return the last vertex's best neighbour, which is further away. Return the vertex.": (
            partial(_walk_wrongly, mistake="extra step")
        ),
        "That is the exact search. A walk sees only its own vertex's neighbours, and can stick.": (
            lambda query, vectors, neighbours, start: compute_squared_distances(
                query, vectors
            ).argmin()
        ),
    },
    praise="The second example ends in a local minimum: vertex 3 is closer, but out of reach.",
)


def choose_probes(cell_ranks: Integers, target_recall: float) -> int:
    recalls = np.bincount(cell_ranks.ravel()).cumsum() / cell_ranks.size
    return int(np.argmax(recalls >= target_recall)) + 1


CHOOSE_PROBES = Exercise(
    "choose_probes",
    choose_probes,
    examples=[
        (np.array([[0, 0, 1, 5], [0, 1, 2, 0]]), 0.8),
        (np.array([[0, 0, 1, 5], [0, 1, 2, 0]]), 0.75),
        (np.array([[0, 0], [0, 3]]), 1.0),
    ],
    random_input=lambda random: (random.geometric(0.2, (7, 11)) - 1, random.uniform(0.6, 0.95)),
    mistakes={
        "That is a rank, which counts from 0. Reaching the cell of rank 2 takes 3 probes.": (
            lambda cell_ranks, target_recall: choose_probes(cell_ranks, target_recall) - 1
        ),
        "That many probes find every neighbour. Stop as soon as the target is reached.": (
            lambda cell_ranks, target_recall: cell_ranks.max() + 1
        ),
        "You make every single query reach the target. Only the mean recall has to.": (
            lambda cell_ranks, target_recall: max(
                choose_probes(row, target_recall) for row in cell_ranks
            )
        ),
    },
    praise="One exact search of a sample has tuned the index, with no labels.",
)

EXERCISES = (PROBE_CELLS, LOOK_UP_DISTANCES, WALK_GREEDILY, CHOOSE_PROBES)
