"""Approximate nearest-neighbour search in NumPy. Taught in lesson 18.

An inverted file (IVF) compares a query with the vectors of a few k-means cells. Product
quantisation (PQ) stores each vector in a few bytes. A graph walk follows edges towards the query.
After Jégou, Douze and Schmid, "Product quantization for nearest neighbor search" (2011), and
Malkov and Yashunin's paper on hierarchical navigable small world graphs (2016).

These are the readable definitions. ``build_index(..., approximate=True)`` uses faiss.
"""

from bisect import insort

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Integers


def compute_squared_distances(query: Floats, vectors: Floats) -> Floats:
    """Return the squared L2 distance from one query to each vector.

    Parameters
    ----------
    query, vectors
        Arrays of shape (dimension,) and (vector_count, dimension).

    Returns
    -------
    Distances of shape (vector_count,).

    Examples
    --------
    >>> compute_squared_distances(np.array([1.0, 1]), np.array([[1.0, 2], [4, 5]]))
    array([ 1., 25.])
    """
    differences = vectors - query
    return np.einsum("...i,...i->...", differences, differences)


def compute_recall(retrieved: ArrayLike, exact: ArrayLike) -> float:
    """Return the fraction of the exact nearest neighbours that a search retrieved.

    Parameters
    ----------
    retrieved, exact
        Vector indices of shape (query_count, k). The order within a row is ignored.

    Returns
    -------
    Recall at k, averaged over the queries.

    Examples
    --------
    >>> compute_recall([[7, 3], [5, 0]], [[3, 7], [5, 9]])
    0.75
    """
    is_match = np.asarray(exact)[:, :, None] == np.asarray(retrieved)[:, None, :]
    return float(is_match.any(axis=2).mean())


def search_cells(
    query: Floats, vectors: Floats, centroids: Floats, cells: Integers, *, probes: int, k: int
) -> Integers:
    """Search an inverted file: scan only the cells of the `probes` nearest centroids.

    Parameters
    ----------
    query, vectors, centroids
        Arrays of shape (dimension,), (vector_count, dimension) and (cell_count, dimension).
    cells
        The index of each vector's nearest centroid, of shape (vector_count,).
    probes, k
        The number of cells to scan, and of neighbours to return.

    Returns
    -------
    At most `k` indices into `vectors`, nearest first.

    Examples
    --------
    >>> vectors, centroids = np.array([[0.0], [4], [6], [10]]), np.array([[2.0], [8]])
    >>> search_cells(np.array([4.5]), vectors, centroids, np.array([0, 0, 1, 1]), probes=1, k=2)
    array([1, 0])
    """
    probed_cells = np.argsort(compute_squared_distances(query, centroids))[:probes]
    candidates = np.flatnonzero(np.isin(cells, probed_cells))
    return candidates[np.argsort(compute_squared_distances(query, vectors[candidates]))[:k]]


def encode_vectors(vectors: Floats, codebooks: Floats) -> Integers:
    """Replace each subvector by the index of the nearest centroid in its own codebook.

    Parameters
    ----------
    vectors
        Shape (vector_count, dimension).
    codebooks
        Shape (subvector_count, centroid_count, dimension / subvector_count).

    Returns
    -------
    Codes of shape (vector_count, subvector_count), one byte each for up to 256 centroids.

    Examples
    --------
    >>> encode_vectors(np.array([[9.0, 2]]), np.array([[[0.0], [10]], [[1], [5]]]))
    array([[1, 0]], dtype=uint8)
    """
    subvectors = np.split(vectors, len(codebooks), axis=1)
    # |x - c|² = |x|² - 2 x·c + |c|², and the first term is the same for every centroid c.
    codes = [
        ((codebook**2).sum(axis=1) - 2 * subvector @ codebook.T).argmin(axis=1)
        for subvector, codebook in zip(subvectors, codebooks, strict=True)
    ]
    return np.stack(codes, axis=1).astype(np.min_scalar_type(codebooks.shape[1] - 1))


def decode_vectors(codes: Integers, codebooks: Floats) -> Floats:
    """Reconstruct vectors by concatenating the centroids that their codes select.

    Parameters
    ----------
    codes, codebooks
        As returned by and passed to `encode_vectors`.

    Returns
    -------
    Vectors of shape (vector_count, dimension).

    Examples
    --------
    >>> decode_vectors(np.array([[1, 0]]), np.array([[[0.0], [10]], [[1], [5]]]))
    array([[10.,  1.]])
    """
    return codebooks[np.arange(len(codebooks)), codes].reshape(len(codes), -1)


def compute_asymmetric_distances(query: Floats, codes: Integers, codebooks: Floats) -> Floats:
    """Return the squared L2 distances from a query to encoded vectors, by table lookup.

    Parameters
    ----------
    query
        Shape (dimension,). It is not quantised.
    codes, codebooks
        As returned by and passed to `encode_vectors`.

    Returns
    -------
    Distances of shape (vector_count,).

    Examples
    --------
    >>> codebooks = np.array([[[0.0], [10]], [[1], [5]]])
    >>> compute_asymmetric_distances(np.array([8.0, 4]), np.array([[1, 0], [0, 1]]), codebooks)
    array([13., 65.])
    """
    table = compute_squared_distances(query.reshape(len(codebooks), 1, -1), codebooks)
    return table[np.arange(len(codebooks)), codes].sum(axis=1)


def walk_graph(
    query: Floats, vectors: Floats, neighbours: Integers, start: int, *, beam_width: int = 1
) -> tuple[list[int], list[int], int]:
    """Search a neighbour graph by beam search. With `beam_width` 1 this is a greedy walk.

    Parameters
    ----------
    query, vectors
        Arrays of shape (dimension,) and (vector_count, dimension).
    neighbours
        Each vector's adjacent vertices, of shape (vector_count, degree), padded with -1.
    start, beam_width
        The entry vertex, and the number of nearest vertices that are kept as candidates.

    Returns
    -------
    The `beam_width` nearest vertices found, nearest first; the expanded vertices, in order; and
    the number of distances computed.

    Examples
    --------
    >>> chain = np.array([[1, -1], [0, 2], [1, 3], [2, -1]])
    >>> walk_graph(np.array([2.2]), np.array([[0.0], [1], [2], [3]]), chain, 0)
    ([2], [0, 1, 2], 4)
    """
    beam = [(float(compute_squared_distances(query, vectors[start])), start)]
    visited = {start}
    expanded: dict[int, None] = {}
    while (vertex := next((v for _, v in beam if v not in expanded), None)) is not None:
        expanded[vertex] = None
        unvisited = [v for v in neighbours[vertex].tolist() if v >= 0 and v not in visited]
        visited.update(unvisited)
        distances = compute_squared_distances(query, vectors[unvisited])
        for candidate in zip(distances.tolist(), unvisited, strict=True):
            insort(beam, candidate)
        del beam[beam_width:]
    return [vertex for _, vertex in beam], list(expanded), len(visited)
