import numpy as np
import pytest
from scipy.cluster.vq import vq
from scipy.sparse import csc_array
from sklearn.metrics.pairwise import cosine_similarity

from cbirlib import visual_words


def test_assignment_agrees_with_scipy_across_batches():
    random = np.random.default_rng(0)
    descriptors, vocabulary = random.random((5000, 3)), random.random((20, 3))
    assert (
        visual_words.assign_words(descriptors, vocabulary) == vq(descriptors, vocabulary)[0]
    ).all()


def test_k_means_converges_to_the_means_of_its_clusters():
    descriptors = np.random.default_rng(0).random((300, 2))
    vocabulary = visual_words.fit_vocabulary(descriptors, 5, iterations=60)
    words = vq(descriptors, vocabulary)[0]
    means = [descriptors[words == word].mean(axis=0) for word in range(5)]
    assert vocabulary == pytest.approx(np.array(means))


def test_a_vocabulary_may_be_larger_than_its_sample():
    vocabulary = visual_words.fit_vocabulary([[1], [9]], 5)
    assert vocabulary.shape == (5, 1) and set(vocabulary.ravel()) == {1, 9}


def test_the_inverted_file_gives_the_cosine_of_the_weighted_counts():
    counts = np.random.default_rng(0).poisson(0.4, (12, 30))
    idf = visual_words.compute_idf((counts > 0).sum(axis=0), len(counts))
    vectors = visual_words.compute_tf_idf(counts, idf)
    actual = visual_words.score_inverted_file(vectors[3], csc_array(vectors))
    assert actual == pytest.approx(cosine_similarity(counts * idf)[3])


def test_vlad_ignores_a_repeated_descriptor_and_accepts_none():
    vocabulary, descriptors = [[0, 0], [10, 0]], [[1, 2], [9, 3]]
    once = visual_words.compute_vlad(descriptors, vocabulary)
    assert visual_words.compute_vlad(descriptors + [[1, 2]] * 9, vocabulary) == pytest.approx(once)
    assert visual_words.compute_vlad(np.empty((0, 2)), vocabulary).tolist() == [0] * 4
