import imagehash
import numpy as np
import PIL.Image
import pytest
import scipy.fft
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import pair_confusion_matrix

import cbirlib as cbir
from cbirlib import hashing

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("hash_size", [4, 8, 16])
def test_phash_equals_imagehash(starter, hash_size):
    images = [starter.image(position) for position in range(0, len(starter), 8)]
    images += [np.full((30, 40, 3), level, np.uint8) for level in (0, 255)] + [images[0][:9, :7]]
    for image in images:
        expected = imagehash.phash(PIL.Image.fromarray(image), hash_size).hash.ravel()
        np.testing.assert_array_equal(hashing.compute_phash(image, hash_size=hash_size), expected)


def test_low_frequencies_equal_scipy_dct():
    grey = np.random.default_rng(0).random((3, 12, 12))
    expected = scipy.fft.dctn(grey, axes=(1, 2))[:, :5, :5] / 4
    np.testing.assert_allclose(hashing.compute_low_frequencies(grey, 5), expected, atol=1e-6)


def test_hash_size_is_checked():
    with pytest.raises(ValueError, match="hash_size"):
        hashing.compute_phash(np.zeros((8, 8, 3)), hash_size=1)


@given(seeds, st.integers(1, 70))
def test_hamming_distances_count_unequal_bits(seed, bit_count):
    bits = np.random.default_rng(seed).random((7, bit_count)) < 0.5
    expected = [[sum(a != b) for b in bits[3:]] for a in bits[:3]]
    assert hashing.compute_hamming_distances(bits[:3], bits[3:]).tolist() == expected


def test_groups_follow_chains_of_links():
    is_linked = np.zeros((6, 6), dtype=bool)
    is_linked[[5, 3, 2], [3, 1, 4]] = True
    assert hashing.label_groups(is_linked | is_linked.T).tolist() == [0, 1, 2, 1, 2, 1]


@given(seeds)
def test_pair_scores_equal_scikit_learn(seed):
    groups, sources = np.random.default_rng(seed).integers(0, 4, (2, 20))
    (_, false), (missed, correct) = pair_confusion_matrix(sources, groups)
    expected = correct / (correct + false), correct / (correct + missed)
    assert hashing.score_pairs(groups, sources) == pytest.approx(expected)


def test_phash_index_gives_hamming_distances_after_saving(starter, tmp_path):
    cbir.build_index(starter.subset(range(20)), "phash").save(tmp_path / "hashes.cbir")
    hits = cbir.load_index(tmp_path / "hashes.cbir").search(0, n=5)
    query, *results = (imagehash.phash(PIL.Image.open(p)) for p in [starter.paths[0], *hits.paths])
    assert hits.distances.tolist() == [query - result for result in results]
