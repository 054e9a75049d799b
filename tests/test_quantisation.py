import numpy as np
import pytest

from cbirlib import quantisation

faiss = pytest.importorskip("faiss")


@pytest.fixture(scope="module")
def vectors():
    return np.random.default_rng(0).normal(size=(1000, 8)).astype(np.float32)


@pytest.fixture(scope="module")
def queries():
    return np.random.default_rng(1).normal(size=(20, 8)).astype(np.float32)


@pytest.mark.parametrize("probes", [1, 3, 16])
def test_search_cells_matches_faiss_inverted_file(vectors, queries, probes):
    index = faiss.index_factory(8, "IVF16,Flat")
    index.train(vectors)
    index.add(vectors)
    index.nprobe = probes
    centroids, cells = index.quantizer.reconstruct_n(), index.quantizer.assign(vectors, 1).ravel()
    actual = [
        quantisation.search_cells(query, vectors, centroids, cells, probes=probes, k=5)
        for query in queries
    ]
    np.testing.assert_array_equal(actual, index.search(queries, 5)[1])


def test_product_quantisation_matches_faiss(vectors, queries):
    index = faiss.IndexPQ(8, 4, 4)
    index.train(vectors)
    index.add(vectors)
    codebooks = faiss.vector_to_array(index.pq.centroids).reshape(4, 16, 2)
    codes = quantisation.encode_vectors(vectors, codebooks)
    assert codes.dtype == np.uint8
    np.testing.assert_allclose(quantisation.decode_vectors(codes, codebooks), index.reconstruct_n())
    for query, expected in zip(queries, index.search(queries, len(vectors))[0], strict=True):
        actual = quantisation.compute_asymmetric_distances(query, codes, codebooks)
        np.testing.assert_allclose(np.sort(actual), expected, rtol=1e-4)


def test_beam_search_escapes_a_local_minimum():
    points = np.array([[5.0], [2], [9]])
    chain = np.array([[1, -1], [0, 2], [1, -1]])
    query = np.array([10.0])
    assert quantisation.walk_graph(query, points, chain, 0) == ([0], [0], 2)
    assert quantisation.walk_graph(query, points, chain, 0, beam_width=2) == ([2, 0], [0, 1, 2], 3)


def test_unbounded_beam_sorts_a_connected_graph(vectors, queries):
    ring = (np.arange(50)[:, None] + [-1, 1]) % 50
    beam, _, _ = quantisation.walk_graph(queries[0], vectors[:50], ring, 7, beam_width=50)
    assert beam == np.linalg.norm(vectors[:50] - queries[0], axis=1).argsort().tolist()


def test_recall_ignores_order_and_padding():
    assert quantisation.compute_recall([[3, 1, -1], [6, 5, 4]], [[1, 2, 3], [4, 5, 6]]) == 5 / 6
