import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_distances

import cbirlib as cbir


@pytest.fixture(scope="module")
def vectors(starter):
    """A centre for each class, plus noise."""
    random = np.random.default_rng(0)
    classes = np.unique(starter.labels, return_inverse=True)[1]
    return random.normal(size=(8, 16))[classes] + random.normal(size=(len(starter), 16))


def test_search_by_vector_matches_scikit_learn(starter, vectors):
    query = vectors[3] + 0.5
    hits = cbir.build_index(starter, embeddings=vectors).search(embedding=query.tolist(), n=5)
    expected = cosine_distances([query], vectors)[0]
    assert hits.positions.tolist() == np.argsort(expected)[:5].tolist()
    assert hits.distances == pytest.approx(np.sort(expected)[:5], abs=1e-6)


def test_indexed_photo_is_a_query_but_an_outside_image_is_not(starter, vectors):
    index = cbir.build_index(starter, embeddings=vectors)
    assert index.search(starter.paths[4]).paths == index.search(4).paths
    with pytest.raises(ValueError, match="embedding="):
        index.search(starter.image(4))


def test_index_does_not_share_memory_with_the_callers_array(starter, vectors):
    array = np.asfortranarray(vectors, dtype=np.float32)
    index = cbir.build_index(starter, embeddings=array, distance="l2")
    expected = index.search(0).paths
    array[:] = 0
    assert index.search(0).paths == expected


def test_reranked_embeddings_are_evaluated_saved_and_loaded(starter, vectors, tmp_path):
    plain, index = (cbir.build_index(starter, embeddings=vectors, rerank=r) for r in (False, True))
    assert cbir.evaluate(index).gain_over(cbir.evaluate(plain)).low > 0
    index.save(tmp_path / "index.cbir")
    loaded = cbir.load_index(tmp_path / "index.cbir")
    assert loaded.search(embedding=-vectors[0]).paths == index.search(embedding=-vectors[0]).paths


def test_files_give_the_same_index_as_the_array(starter, vectors, tmp_path):
    order = np.random.default_rng(0).permutation(len(starter))
    np.save(tmp_path / "plain.npy", vectors)
    np.savez_compressed(tmp_path / "labelled.npz", x=vectors, y=starter.labels, ids=order)
    np.savez(tmp_path / "shuffled.npz", x=vectors[order], paths=np.array(starter.files)[order])
    for path in tmp_path.iterdir():
        (features,) = cbir.build_index(starter, embeddings=path).features
        np.testing.assert_array_equal(features, vectors.astype(np.float32))


def test_invalid_embeddings_are_refused(starter, vectors, tmp_path):
    with_nan = np.where(np.arange(len(starter))[:, None] == 7, np.nan, vectors)
    np.savez(tmp_path / "two.npz", first=vectors, second=vectors)
    np.save(tmp_path / "pickled.npy", {"a": 1})
    for embeddings, message in [
        (vectors[1:], "192 rows, but there are 193 photos"),
        (with_nan, rf"NaN or infinity in row 7 \({starter.names[7]}\)"),
        (vectors * 1e300, "NaN or infinity"),
        (vectors[:, 0], r"shape \(n_photos, dimension\)"),
        (tmp_path / "two.npz", "first, second"),
        (tmp_path / "pickled.npy", "without object arrays"),
    ]:
        with pytest.raises(ValueError, match=message):
            cbir.build_index(starter, embeddings=embeddings)


def test_invalid_queries_are_refused(starter, vectors):
    index = cbir.build_index(starter, embeddings=vectors)
    for arguments, message in [
        ({"embedding": vectors[0, :5]}, "5 values for the embedding, but 16"),
        ({"embedding": vectors[0] * np.nan}, "finite"),
        ({"embedding": vectors[:2]}, r"shape \(dimension,\)"),
        ({"text": "a fish"}, "no text encoder"),
        ({"query": 0, "embedding": vectors[0]}, "exactly one"),
        ({}, "exactly one"),
    ]:
        with pytest.raises(ValueError, match=message):
            index.search(**arguments)
