import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from cbirlib import fusion
from cbirlib._utils.sampling import sample_indices


def test_the_mean_is_over_pairs_of_different_photos():
    pairs = pdist(np.random.default_rng(0).random((1500, 2)))
    table, sample = squareform(pairs), sample_indices(1500)
    assert fusion.mean_distance(table) == pytest.approx(pairs.mean())
    assert len(sample) < 1500 and (sample == sample_indices(1500)).all()
    sampled = fusion.mean_distance(table[sample], positions=sample)
    assert sampled == pytest.approx(pairs.mean(), rel=0.02)


@pytest.mark.parametrize("table", [[[0.0]], np.zeros((3, 3)), np.full((3, 3), 1e-7)])
def test_one_photo_or_only_copies_give_a_scale_of_one(table):
    assert fusion.mean_distance(table) == 1


def test_adding_leaves_its_inputs_alone():
    colour, edges = np.array([1.0, 2.0]), np.array([10.0, 30.0])
    assert fusion.weighted_sum([colour, edges], weights=(1, 2), scales=(1, 10)).tolist() == [3, 8]
    assert colour.tolist() == [1, 2]
