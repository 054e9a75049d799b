"""The exercises of lesson 08, and their usual mistakes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cbirlib._utils.typing import Floats, Integers
from cbirlib.distances import Distance, bhattacharyya, l2, modified_euclidean
from cbirlib.fusion import PAPER_DIVISOR, mean_distance
from cbirlib.teaching.exercises import Arguments, Exercise


def fused_ranking(colour: Floats, edges: Floats, w1: float, w2: float) -> Integers:
    return np.argsort(w1 * colour + w2 * edges)


FUSED_RANKING = Exercise(
    "fused_ranking",
    fused_ranking,
    examples=[
        (np.array([0.1, 0.9, 0.3]), np.array([0.8, 0.1, 0.3]), 1, 1),
        (np.array([0.1, 0.9, 0.3]), np.array([0.8, 0.1, 0.3]), 1, 4),
    ],
    random_input=lambda random: (*random.random((2, 9)), *random.uniform(0.2, 3, 2).tolist()),
    mistakes={
        "These are the sums. Return the positions that would sort them: `np.argsort`.": (
            lambda colour, edges, w1, w2: w1 * colour + w2 * edges
        ),
        "These are the sorted sums. Return the photos' positions: `np.argsort`, not `np.sort`.": (
            lambda colour, edges, w1, w2: np.sort(w1 * colour + w2 * edges)
        ),
        "The farthest photo comes first. These are distances, so the smallest sum is the best.": (
            lambda colour, edges, w1, w2: fused_ranking(colour, edges, w1, w2)[::-1]
        ),
        "That is each photo's rank. Return which photo is at each rank: one `np.argsort`.": (
            lambda colour, edges, w1, w2: np.argsort(fused_ranking(colour, edges, w1, w2))
        ),
        "The weights are missing. Multiply each distance by its own weight before you add.": (
            lambda colour, edges, w1, w2: fused_ranking(colour, edges, 1, 1)
        ),
        "The weights are swapped: `w1` goes with colour, and `w2` with edges.": (
            lambda colour, edges, w1, w2: fused_ranking(colour, edges, w2, w1)
        ),
    },
    praise="That is all there is to fusion, once the distances are fit to be added.",
)


def scale_by_mean(table: Floats) -> Floats:
    return table / mean_distance(table)


def _generate_matrix(random: np.random.Generator) -> Arguments:
    points = random.random((random.integers(4, 9), 3)) * random.uniform(0.5, 20)
    return (np.linalg.norm(points[:, None] - points, axis=-1),)


SCALE_BY_MEAN = Exercise(
    "scale_by_mean",
    scale_by_mean,
    examples=[
        (np.array([[0.0, 2, 4], [2, 0, 6], [4, 6, 0]]),),
        (np.array([[0.0, 0, 3], [0, 0, 3], [3, 3, 0]]),),
    ],
    random_input=_generate_matrix,
    mistakes={
        "Your mean includes the diagonal, where each photo meets itself. Leave those zeros out.": (
            lambda table: table / table.mean()
        ),
        "Two different photos can be 0 apart, and that pair counts. Leave out only the diagonal.": (
            lambda table: table / table[table > 0].mean()
        ),
        "That is the right mean. Divide the matrix by it, and return the result.": mean_distance,
        "You divide by the sum and then by the count. Put brackets round the mean: sum / count.": (
            lambda table: table / table.sum() / (table.size - len(table))
        ),
        "Each row has its own divisor. Use one mean for the whole matrix.": (
            lambda table: table / table.sum(axis=1, keepdims=True) * (len(table) - 1)
        ),
        "You divide by the largest distance, which one odd pair decides. Divide by the mean.": (
            lambda table: table / table.max()
        ),
    },
    praise="A distance of 1 now means an average pair, whatever the descriptor.",
)


def second_paper(
    colour_rows: Floats,
    edge_rows: Floats,
    *,
    edge_distance: Distance = modified_euclidean,
    combine: Callable[[Floats, Floats], Floats] = lambda c, e: scale_by_mean(c) + scale_by_mean(e),
) -> Floats:
    colour = np.array([bhattacharyya(row, colour_rows) for row in colour_rows])
    return combine(colour, np.array([edge_distance(row, edge_rows) for row in edge_rows]))


def _generate_features(random: np.random.Generator, count: int = 0) -> Arguments:
    count = count or int(random.integers(4, 8))
    return random.dirichlet(np.full(128, 0.3), count), random.random((count, 80)) / 5


SECOND_PAPER = Exercise(
    "second_paper",
    second_paper,
    examples=[_generate_features(np.random.default_rng(8), 3)],
    random_input=_generate_features,
    mistakes={
        "Step 5 is missing. Divide each matrix by its own mean before you add them.": (
            partial(second_paper, combine=np.add)
        ),
        "You scale the sum. By then the larger distance has had its way: scale first, then add.": (
            partial(second_paper, combine=lambda c, e: scale_by_mean(c + e))
        ),
        "Your means include the diagonal. Leave it out, as in exercise 2.": (
            partial(second_paper, combine=lambda c, e: c / c.mean() + e / e.mean())
        ),
        "That is the divisor as the paper prints it. Divide each matrix by its mean instead.": (
            partial(second_paper, combine=lambda c, e: c + e / PAPER_DIVISOR)
        ),
        "That is the average of the two. It ranks the same, but here return their sum.": (
            lambda colour, edges: second_paper(colour, edges) / 2
        ),
        "Plain L2 sees only the 80 local bins. Use `distances.modified_euclidean` for the edges.": (
            partial(second_paper, edge_distance=l2)
        ),
    },
    praise="With your histograms and distances from lessons 03 to 05, that is the whole system.",
    may_use=("bhattacharyya", "modified_euclidean", "l2", "mean_distance", "extended_bins"),
)


def _compute_ranks(rows: Floats) -> Integers:
    return np.argsort(np.argsort(rows, axis=1), axis=1) + 1


def reciprocal_rank_fusion(rows: Floats, k: float) -> Floats:
    return (1 / (k + _compute_ranks(rows))).sum(axis=0)


RECIPROCAL_RANK_FUSION = Exercise(
    "reciprocal_rank_fusion",
    reciprocal_rank_fusion,
    examples=[(np.array([[0.1, 0.9, 0.3], [800, 100, 300]]), 1)],
    random_input=lambda random: (
        random.random((random.integers(2, 5), 7)),
        int(random.choice([1, 10, 60])),
    ),
    mistakes={
        "One `argsort` says which photo has each rank. You need the rank that each photo has.": (
            lambda rows, k: (1 / (k + 1 + np.argsort(rows, axis=1))).sum(axis=0)
        ),
        "Your ranks start at 0. The nearest photo has rank 1.": (
            lambda rows, k: reciprocal_rank_fusion(rows, k - 1)
        ),
        "Your rank 1 is the farthest photo. It should be the one with the smallest distance.": (
            lambda rows, k: reciprocal_rank_fusion(-rows, k)
        ),
        "You rank down the columns. Each row is one method's distances: use `axis=1`.": (
            lambda rows, k: (1 / (k + _compute_ranks(rows.T))).sum(axis=1)
        ),
        "You add the ranks and then take 1 over the total. Take each 1 / (k + rank) first.": (
            lambda rows, k: 1 / (k + _compute_ranks(rows).sum(axis=0))
        ),
        "You use the distances themselves. Turn each row into ranks first.": (
            lambda rows, k: (1 / (k + rows)).sum(axis=0)
        ),
    },
    praise="No change of units can upset this one.",
)

EXERCISES = (FUSED_RANKING, SCALE_BY_MEAN, SECOND_PAPER, RECIPROCAL_RANK_FUSION)
