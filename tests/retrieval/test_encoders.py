from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_distances

import cbirlib as cbir
from cbirlib.descriptors.covariance import covariance_descriptor
from cbirlib.whitening import apply_whitening, fit_whitening


def index_vectors(vectors, distance):
    photos = cbir.Collection(Path(), [f"{row}.jpg" for row in range(len(vectors))])
    return cbir.build_index(photos, embeddings=vectors, distance=distance)


def test_whitened_roots_normalises_histograms_and_takes_their_roots():
    counts = np.random.default_rng(0).integers(0, 9, (20, 8))
    roots = np.sqrt(counts / counts.sum(axis=1, keepdims=True))
    actual = index_vectors(counts * np.arange(1, 21)[:, None], "whitened_roots").distance_table()
    np.testing.assert_allclose(actual, index_vectors(roots, "whitened").distance_table(), atol=1e-5)
    with pytest.raises(ValueError, match="negative"):
        index_vectors(-counts, "whitened_roots")


@pytest.mark.parametrize("distance", ["whitened", "whitened_roots"])
@pytest.mark.parametrize("count", [3, 37, 1100])
def test_identical_rows_get_identical_distances(distance, count):
    vectors = np.random.default_rng(0).random((count, 101), dtype=np.float32)
    vectors[-1] = vectors[0]
    table = index_vectors(vectors, distance).distance_table([0, 1])
    assert table[0, 0] == table[0, -1] == 0 and table[1, 0] == table[1, -1]


def test_whitened_is_the_cosine_distance_after_whitening(starter):
    index = cbir.build_index(starter, covariance_descriptor, distance="whitened")
    (features,) = index.features
    expected = cosine_distances(apply_whitening(features, *fit_whitening(features)))
    np.testing.assert_allclose(index.distance_table(), expected, atol=1e-5)
