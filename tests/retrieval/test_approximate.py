import numpy as np
import pytest
from scipy.spatial.distance import cdist

from cbirlib import Index, build_index, evaluate, fuse, load_index, make_method
from cbirlib.quantisation import compute_recall
from tests.retrieval.synthetic import make_clustered_vectors, make_collection

pytest.importorskip("faiss")

COUNT = 4000
VECTORS, LABELS = make_clustered_vectors(COUNT + 100)
QUERIES = VECTORS[COUNT:]


def build_approximate_index(vectors=VECTORS[:COUNT], **options):
    photos = make_collection(len(vectors), LABELS[: len(vectors)])
    return build_index(photos, embeddings=vectors, approximate=True, **options)


@pytest.mark.parametrize(("distance", "metric"), [("l2", "euclidean"), ("cosine", "cosine")])
def test_recall_and_distances_match_scipy(distance, metric):
    index, expected = (
        build_approximate_index(distance=distance),
        cdist(QUERIES, VECTORS[:COUNT], metric),
    )
    results = [index.search(embedding=query) for query in QUERIES]
    recall = compute_recall([hits.positions for hits in results], expected.argsort()[:, :10])
    assert recall >= 0.95
    assert index.measure_recall() == pytest.approx(recall, abs=0.025)
    assert index.pipeline.search.faiss_index.nprobe < index.pipeline.search.faiss_index.nlist / 3
    for hits, row in zip(results, expected, strict=True):
        np.testing.assert_allclose(hits.distances, row[hits.positions], atol=1e-5)


def test_measure_recall_detects_too_few_probes():
    index = build_approximate_index()
    index.pipeline.search.faiss_index.nprobe = 1
    assert 0.2 < index.measure_recall() < 0.8


def test_long_result_lists_are_complete():
    index = build_approximate_index()
    assert len(index.search(0, n=1500)) == 1500
    assert len(index.search(0, n=10**6)) == COUNT - 1


@pytest.mark.parametrize("rerank", [False, True])
def test_saved_index_gives_the_same_results_without_training(tmp_path, monkeypatch, rerank):
    index = build_approximate_index(rerank=rerank)
    index.save(tmp_path / "index")
    monkeypatch.delattr("faiss.Kmeans")
    loaded = load_index(tmp_path / "index")
    for query in QUERIES[:10]:
        expected = index.search(embedding=query).positions
        np.testing.assert_array_equal(loaded.search(embedding=query).positions, expected)


def test_file_order_does_not_affect_results():
    index, order = build_approximate_index(), np.random.default_rng(0).permutation(COUNT)
    shuffled = build_index(index.photos.subset(order), embeddings=VECTORS[order], approximate=True)
    for query in QUERIES:
        expected = index.search(embedding=query).positions
        np.testing.assert_array_equal(order[shuffled.search(embedding=query).positions], expected)


@pytest.mark.parametrize("vectors", [VECTORS[:1], VECTORS[:2], np.ones((2500, 4))], ids=len)
def test_degenerate_collections(vectors):
    index = build_approximate_index(vectors)
    assert len(index.search(embedding=vectors[0])) == min(10, len(vectors))
    assert index.measure_recall() == 1


def test_small_ensemble_scores_like_the_exact_one(starter):
    scores = [
        evaluate(build_index(starter, approximate=flag)).score("mAP") for flag in (True, False)
    ]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_fused_l2_and_cosine_parts_get_their_exact_distances():
    method = fuse(make_method("hsv", distance="l2"), make_method("ehd", distance="cosine"))
    photos, features = make_collection(COUNT), [VECTORS[:COUNT, :12], VECTORS[:COUNT, 12:]]
    index = Index(photos, make_method(method, approximate=True), features)
    hits, expected = index.search(5), Index(photos, method, features).compute_distances(5)
    np.testing.assert_allclose(hits.distances, expected[hits.positions], rtol=1e-4)
    assert index.measure_recall() >= 0.95


def test_user_method_is_approximate_after_loading(tmp_path, starter):
    method = make_method(lambda image: image.mean(axis=(0, 1)), distance="l2")
    build_index(starter.subset(range(9)), method, approximate=True).save(tmp_path / "index")
    assert load_index(tmp_path / "index", method=method).pipeline.search.faiss_index.ntotal == 9


def test_other_distances_raise_with_the_alternatives():
    with pytest.raises(ValueError, match=r"hsv uses \w+\. Pass distance='cosine'"):
        make_method("hsv", approximate=True)
