import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbirlib import reranking


def compute_distance_matrix(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


def build_graph(matrix, k):
    others = matrix + np.diag(np.full(len(matrix), np.inf))
    return reranking.neighbour_graph(*reranking.find_nearest(others, k))


def rerank_queries(queries, matrix, k, alpha=0.95):
    return reranking.rerank(queries, build_graph(matrix, k), k=k, alpha=alpha)


def make_distance_matrix(seed, count=40):
    return compute_distance_matrix(np.random.default_rng(seed).random((count, 3)))


def test_graph_matches_hand_computed_weights():
    # A, B, C and D choose (B, C), (A, C), (B, D) and (C, B): a first choice weighs 1, a second e⁻⁵.
    ab, bc, cd = 1, np.exp(-2.5), np.exp(-2.5)
    a, b, c, d = ab, ab + bc, bc + cd, cd
    upper = np.diag([ab / np.sqrt(a * b), bc / np.sqrt(b * c), cd / np.sqrt(c * d)], k=1)
    graph = build_graph(compute_distance_matrix(np.array([[0.0], [2], [5], [9]])), 2)
    np.testing.assert_allclose(graph.toarray(), upper + upper.T)


@given(st.integers(0, 1000), st.integers(1, 39))
def test_graph_is_sparse_and_symmetric_with_spectral_radius_at_most_one(seed, k):
    graph = build_graph(make_distance_matrix(seed), k).toarray()
    np.testing.assert_allclose(graph, graph.T)
    assert np.count_nonzero(graph, axis=1).max() <= k and not graph.diagonal().any()
    assert np.abs(np.linalg.eigvalsh(graph)).max() <= 1 + 1e-9


@pytest.mark.parametrize("alpha", [0, 0.01, 0.5, 0.8, 0.95, 0.99, 0.999])
def test_spread_is_within_one_per_cent_of_the_exact_answer(alpha):
    graph = build_graph(make_distance_matrix(0), 6)
    exact = np.linalg.inv(np.eye(40) - alpha * graph.toarray())
    error = reranking.spread(graph, np.eye(40), alpha=alpha) - exact
    assert (np.linalg.norm(error, axis=0) <= 0.0105 * np.linalg.norm(exact, axis=0)).all()


def test_rerank_agrees_with_a_dense_inverse():
    matrix, k = make_distance_matrix(1), 8
    scores = np.linalg.inv(np.eye(40) - 0.95 * build_graph(matrix, k).toarray())
    order = np.argsort(matrix[5])
    query_scores = np.exp(-5 * matrix[5, order[:k]] / matrix[5, order[k - 1]]) @ scores[order[:k]]
    cosines = scores @ query_scores / np.linalg.norm(scores, axis=1) / np.linalg.norm(query_scores)
    expected = (1 - cosines) * matrix[5] ** 0.1
    actual = rerank_queries(matrix[[5]], matrix, k)[0]
    np.testing.assert_allclose(actual[order[2:]], expected[order[2:]], atol=0.01)


def test_rerank_follows_a_curved_manifold():
    angles = np.linspace(0, np.pi, 30)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    matrix = compute_distance_matrix(np.vstack([arc, [1, 0.4] - arc]))
    assert (np.argsort(matrix[0])[:15] >= 30).any()
    assert (np.argsort(rerank_queries(matrix[[0]], matrix, 6)[0])[:15] < 30).all()


@given(st.integers(0, 1000), st.integers(1, 20), st.floats(0, 0.999))
def test_two_nearest_keep_their_ranks(seed, k, alpha):
    matrix = make_distance_matrix(seed, 50)
    queries = matrix[35:, :40]  # five of the graph's own photos, and ten from outside
    result = rerank_queries(queries, matrix[:40, :40], k, alpha)
    assert np.isfinite(result).all() and result.min() >= 0
    np.testing.assert_array_equal(result.argsort()[:, :2], queries.argsort()[:, :2])


def test_ranking_is_invariant_to_distance_scale():
    matrix = make_distance_matrix(2)
    orders = [rerank_queries(matrix * unit, matrix * unit, 8).argsort() for unit in (1, 1000)]
    np.testing.assert_array_equal(*orders)


def test_invalid_arguments_raise():
    with pytest.raises(ValueError, match="distances of 0 or more"):
        reranking.rerank(np.array([[0.5, -1, 2]]), np.zeros((3, 3)), k=2)
    with pytest.raises(ValueError, match="alpha must be"):
        reranking.spread(np.eye(2), [1, 0], alpha=1)
