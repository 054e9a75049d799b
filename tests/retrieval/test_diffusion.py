import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cbirlib import build_index, evaluate, reranking
from cbirlib.evaluation.runner import evaluate_distances
from cbirlib.retrieval import compiled_graph
from cbirlib.retrieval.compiled_graph import CompiledGraph
from cbirlib.retrieval.knn_graph import find_all_neighbours
from tests.retrieval.synthetic import make_clustered_vectors, make_collection

LARGE_COUNT = 3001


def build_exact_graph(vectors, k=20):
    distances = cdist(vectors, vectors, "cosine").clip(0).astype(np.float32)
    others = distances + np.diag(np.full(len(vectors), np.inf, dtype=np.float32))
    return distances, reranking.neighbour_graph(*reranking.find_nearest(others, k))


def build_reranked_index(vectors, labels=None):
    return build_index(make_collection(len(vectors), labels), embeddings=vectors, rerank=True)


@pytest.fixture(scope="module")
def large_index():
    return build_reranked_index(*make_clustered_vectors(LARGE_COUNT))


@pytest.mark.parametrize("query_count", [1, 3, 32, 45])
@pytest.mark.parametrize("alpha", [0, 0.5, 0.95])
def test_compiled_spread_matches_numpy(query_count, alpha):
    _, graph = build_exact_graph(make_clustered_vectors(100)[0], k=6)
    compiled = CompiledGraph(graph, alpha)
    start = np.random.default_rng(0).random((100, query_count), dtype=np.float32)
    actual = compiled.spread(start[compiled.nodes])[compiled.slots]
    np.testing.assert_allclose(actual, reranking.spread(graph, start, alpha=alpha), rtol=1e-4)


@pytest.mark.parametrize("alpha", [0.9, 0.95, 0.99, 0.999])
def test_large_graph_solver_is_close_to_the_dense_inverse(monkeypatch, alpha):
    monkeypatch.setattr(compiled_graph, "PROBE_COUNT", 32)
    _, graph = build_exact_graph(make_clustered_vectors(500)[0])
    compiled = CompiledGraph(graph, alpha)
    actual = compiled.spread(np.eye(500, dtype=np.float32)[compiled.nodes])[compiled.slots]
    expected = np.linalg.inv(np.eye(500) - alpha * graph.toarray())
    errors = np.linalg.norm(actual - expected, axis=0) / np.linalg.norm(expected, axis=0)
    assert np.median(errors) < 0.02 and errors.max() < 0.05


@pytest.mark.parametrize(("probe_count", "tolerance"), [(512, 1e-4), (256, (2 * 256) ** -0.5)])
def test_estimated_norms_match_the_dense_solution(monkeypatch, probe_count, tolerance):
    monkeypatch.setattr(compiled_graph, "PROBE_COUNT", probe_count)
    _, graph = build_exact_graph(make_clustered_vectors(500)[0])
    compiled = CompiledGraph(graph, 0.95)
    actual = compiled.estimate_norms(np.random.default_rng(0).choice([-1, 1], 500))[compiled.slots]
    expected = np.linalg.norm(reranking.spread(graph, np.eye(500)), axis=0)
    # The relative standard error of a count sketch of m probes is at most 1 / √(2m).
    assert np.sqrt(np.mean((actual / expected - 1) ** 2)) < tolerance


def test_small_index_matches_the_numpy_definition():
    vectors, _ = make_clustered_vectors(300)
    pipeline = build_reranked_index(vectors).pipeline
    actual = pipeline.retrieve(pipeline.select(np.arange(300))).feedback_distances
    expected = reranking.rerank(*build_exact_graph(vectors), k=20)
    np.testing.assert_allclose(actual, expected, atol=1e-3)


def test_large_index_scores_like_the_exact_graph(large_index):
    distances, graph = build_exact_graph(large_index.features[0])
    expected = evaluate_distances(
        large_index.photos,
        lambda batch: reranking.rerank(distances[batch], graph, k=20),
        queries=np.arange(60),
    )
    actual = evaluate(large_index, queries=np.arange(60))
    assert actual.score("mAP") == pytest.approx(expected.score("mAP"), abs=0.002)


def test_quantised_search_is_exact_for_the_nearest_and_close_for_the_rest(large_index):
    pipeline, vectors = large_index.pipeline, large_index.features[0]
    actual = pipeline.search.compute_distances(pipeline.select(np.arange(50)))
    expected = cdist(vectors[:50], vectors, "cosine")
    np.testing.assert_allclose(np.sort(actual)[:, :21], np.sort(expected)[:, :21], atol=1e-6)
    np.testing.assert_allclose(actual, expected, atol=0.01)


def test_single_query_equals_its_row_in_a_batch(large_index):
    batch = large_index.distance_table(np.arange(40))
    np.testing.assert_allclose(large_index.compute_distances(37), batch[37], rtol=1e-6)


def test_threaded_evaluation_equals_serial(large_index, monkeypatch):
    queries = np.arange(300)
    serial = evaluate(large_index, queries=queries)
    monkeypatch.setattr("cbirlib.evaluation.runner._MIN_THREADED_CELLS", 0)
    np.testing.assert_array_equal(evaluate(large_index, queries=queries).top, serial.top)


def test_file_order_does_not_affect_a_large_index(large_index):
    order = np.random.default_rng(1).permutation(LARGE_COUNT)
    shuffled = build_index(
        large_index.photos.subset(order), embeddings=large_index.features[0][order], rerank=True
    )
    expected = large_index.distance_table(order[:40])[:, order]
    np.testing.assert_array_equal(shuffled.distance_table(np.arange(40)), expected)


def test_copies_tie_at_zero_in_a_large_index():
    vectors, _ = make_clustered_vectors(LARGE_COUNT)
    vectors[-100:], vectors[1] = vectors[0], 0
    index = build_reranked_index(vectors)
    hits = index.search(0, n=101)
    assert set(hits.positions[:100]) == set(range(LARGE_COUNT - 100, LARGE_COUNT))
    assert not hits.distances[:100].any() and hits.distances[100] > 0
    assert np.isfinite(index.compute_distances(1)).all()


@pytest.mark.parametrize("burst_size", [0, 5000])
def test_approximate_neighbours_have_high_recall(burst_size):
    vectors, _ = make_clustered_vectors(8000)
    vectors[:burst_size] = vectors[0] + 0.1 * vectors[:burst_size]
    vectors = np.random.default_rng(0).permutation(vectors)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    neighbours, products = find_all_neighbours(vectors, 20)
    exact = np.argsort(-vectors[:200] @ vectors.T)[:, 1:21]
    assert (neighbours[:200, :, None] == exact[:, None]).any(axis=2).mean() > 0.97
    assert (neighbours != np.arange(8000)[:, None]).all() and neighbours.min() >= 0
    np.testing.assert_allclose(
        products, np.vecdot(vectors[:, None], vectors[neighbours]), atol=1e-5
    )
