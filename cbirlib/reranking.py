"""Re-ranking by diffusion on a k-nearest-neighbour graph. Taught in lesson 12.

Two photos of one class may be far apart, yet joined by a path of photos that are each close to
the next. Diffusion follows such paths. After Zhou, Weston, Gretton, Bousquet and Schölkopf,
"Ranking on data manifolds" (2003).
"""

from collections.abc import Callable
from functools import partial
from math import ceil, log, sqrt
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.normalisation import divide_rows
from cbirlib._utils.sorting import rank_distances
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_range

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NEIGHBOURS = 20
ALPHA = 0.95
MAX_ALPHA = 0.999
AFFINITY_DECAY = 5
DIRECT_EXPONENT = 0.1
PINNED_COUNT = 2
"""The number of nearest photos that keep their ranks: the query or its original, and one more."""


def choose_neighbour_count(node_count: int) -> int:
    """Return the default k: 20, or fewer under 200 nodes, where 20 would join separate clusters.

    Examples
    --------
    >>> choose_neighbour_count(1000), choose_neighbour_count(50)
    (20, 10)
    """
    return min(NEIGHBOURS, ceil(sqrt(2 * node_count)))


def find_nearest(distances: ArrayLike, k: int) -> tuple[Integers, Floats]:
    """Return the indices and values, (n_rows, k), of each row's `k` smallest distances, sorted."""
    matrix = np.asarray(distances)
    indices = rank_distances(matrix, k)
    return indices, np.take_along_axis(matrix, indices, axis=1)


def compute_affinities(distances: Floats) -> Floats:
    """Map each row of sorted distances to weights, from 1 for the first to e⁻⁵ for the last.

    Each row sets its own scale, so dense and sparse regions get the same range of weights.

    Examples
    --------
    >>> compute_affinities(np.array([[1.0, 2, 5], [10, 20, 50]])).round(2)
    array([[1.  , 0.29, 0.01],
           [1.  , 0.29, 0.01]])
    """
    if not distances.min() >= 0:
        raise ValueError(f"Re-ranking needs distances of 0 or more, but got {distances.min():g}.")
    excess = distances - distances[:, :1]
    return np.exp(-AFFINITY_DECAY * divide_rows(excess, excess[:, -1]))


def neighbour_graph(neighbours: Integers, distances: Floats) -> csr_array:
    """Return the mutual k-NN affinity matrix W, normalised as D^-1/2 W D^-1/2.

    Two photos share an edge if each is among the other's neighbours. Its weight is the geometric
    mean of their affinities. Dividing by the degrees D limits the influence of hubs.

    Parameters
    ----------
    neighbours, distances
        Of shape (n_photos, k): each photo's nearest other photos, and its distances to them.

    Returns
    -------
    A symmetric sparse matrix of shape (n_photos, n_photos).

    Examples
    --------
    >>> neighbours, distances = np.array([[1], [0], [1]]), np.array([[1.0], [1.0], [4.0]])
    >>> neighbour_graph(neighbours, distances).toarray()  # 2 lists 1, but 1 does not list 2
    array([[0., 1., 0.],
           [1., 0., 0.],
           [0., 0., 0.]])
    """
    from scipy.sparse import csr_array, diags_array

    count, k = neighbours.shape
    edges = np.arange(count).repeat(k), neighbours.ravel()
    directed = csr_array((compute_affinities(distances).ravel(), edges), shape=(count, count))
    mutual = (directed * directed.T).sqrt()
    degrees = mutual.sum(axis=1)
    normaliser = diags_array(np.where(degrees > 0, degrees, 1) ** -0.5)
    return csr_array(normaliser @ mutual @ normaliser)


def spread(graph: csr_array | Floats, start: ArrayLike, *, alpha: float = ALPHA) -> Floats:
    """Solve ``scores = start + alpha * graph @ scores``, to within about 1%.

    Parameters
    ----------
    graph
        From `neighbour_graph`, of shape (n_photos, n_photos).
    start
        The initial scores, of shape (n_photos,) or (n_photos, n_queries).
    alpha
        The fraction of its score that a photo passes on.

    Returns
    -------
    The diffused scores, with the shape of `start`.

    Examples
    --------
    >>> spread(np.array([[0, 1], [1, 0]]), [3.0, 0.0], alpha=0.5).round(1)
    array([4., 2.])
    """
    start = np.asarray(start)
    previous, scores = 0 * start, start
    # Plain iteration takes 90 steps when alpha is 0.95. Overshooting each step by a step size
    # above 1 (Chebyshev acceleration) gets as close in 17.
    for step_size in compute_step_sizes(alpha):
        updated = start + alpha * (graph @ scores)
        previous, scores = scores, previous + step_size * (updated - previous)
    return scores


def compute_step_sizes(alpha: float) -> list[float]:
    """Return the Chebyshev step size of each iteration of `spread`."""
    alpha = check_range("alpha", alpha, 0, MAX_ALPHA)
    convergence_rate = alpha / (1 + sqrt(1 - alpha**2))
    step_sizes = [2.0]
    for _ in range(ceil(log(0.005) / log(convergence_rate)) - 1 if convergence_rate else 0):
        step_sizes.append(1 / (1 - alpha**2 * step_sizes[-1] / 4))
    return step_sizes[1:]


def rerank(distances: Floats, graph: csr_array | Floats, *, k: int, alpha: float = ALPHA) -> Floats:
    """Return distances that are small between photos whose diffused scores are similar.

    Parameters
    ----------
    distances
        The direct distances, of shape (n_queries, n_photos), with more than two photos.
    graph, alpha
        As for `spread`.
    k
        The number of nearest photos on which a query's scores start.

    Returns
    -------
    Distances of shape (n_queries, n_photos).

    Examples
    --------
    >>> chain = neighbour_graph(np.array([[1], [0], [3], [2]]), np.ones((4, 1)))
    >>> rerank(np.array([[0.0, 2, 1, 1.5]]), chain, k=1).argsort()  # 1 shares an edge with 0
    array([[0, 2, 1, 3]])
    """
    # Column i holds photo i's diffused scores. Diffusion is linear, so this matrix performs it.
    scores = spread(graph, np.eye(graph.shape[0], dtype=graph.dtype), alpha=alpha)
    diffuse, norms = partial(np.matmul, scores), np.linalg.norm(scores, axis=0)
    nearest = find_nearest(distances, max(k, PINNED_COUNT + 1))
    return compute_diffused_distances(distances, *nearest, diffuse, norms, k)


def compute_diffused_distances(
    distances: Floats,
    nearest: Integers,
    nearest_distances: Floats,
    diffuse: Callable[[Floats], Floats],
    norms: Floats,
    k: int,
) -> Floats:
    """Finish `rerank`, given each query's nearest photos and each photo's diffused L2 norm."""
    rows, seeds = np.arange(len(distances))[:, None], nearest[:, :k]
    weights = compute_affinities(nearest_distances[:, :k])
    start = np.zeros(distances.shape[::-1], dtype=distances.dtype)
    start[seeds, rows] = weights

    # The graph is symmetric, so diffusing twice gives the dot product of the query's scores with
    # those of every photo, and the photos' own scores need not be stored.
    products = np.ascontiguousarray(diffuse(diffuse(start)).T)
    query_norms = np.sqrt((weights * products[rows, seeds]).sum(axis=1, keepdims=True))
    cosines = np.minimum(products / query_norms / norms, 0.999)
    # The direct distance orders the photos that diffusion never reaches. NumPy vectorises exp
    # and log on more processors than it does **.
    with np.errstate(divide="ignore"):
        reranked = (1 - cosines) * np.exp(DIRECT_EXPONENT * np.log(distances))

    # A copy must retrieve its original, whatever the graph holds.
    pinned = rows, nearest[:, :PINNED_COUNT]
    reranked[pinned] = np.inf
    fractions = divide_rows(nearest_distances[:, :PINNED_COUNT], nearest_distances[:, PINNED_COUNT])
    reranked[pinned] = fractions * reranked.min(axis=1, keepdims=True)
    return reranked
