import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cbirlib import distances
from cbirlib.contributions import bin_contributions

DISTANCES = {name: getattr(distances, name) for name in distances.__all__ if name.islower()}
histograms = arrays(float, 80, elements=st.integers(0, 50).map(lambda count: count / 50))


@pytest.mark.parametrize("distance", DISTANCES.values(), ids=DISTANCES)
@given(a=histograms, b=histograms)
def test_contributions_sum_to_the_distance_and_are_non_negative_and_symmetric(distance, a, b):
    contributions = bin_contributions(a, b, distance)
    assert contributions.shape == a.shape and contributions.min() >= 0
    assert contributions.sum() == pytest.approx(distance(a, b), rel=1e-12, abs=1e-15)
    assert contributions == pytest.approx(bin_contributions(b, a, distance), abs=1e-9)


@pytest.mark.parametrize(
    ("distance", "expected"),
    [
        (distances.l1, [0.5, 0.5, 0]),
        (distances.l2, [0.5**1.5, 0.5**1.5, 0]),
        (distances.cosine, [(1 - 0.5**0.5) ** 2 / 2, 0.25, 0]),
        (distances.intersection, [0.25, 0.25, 0]),
        (distances.chi_squared, [1 / 12, 1 / 4, 0]),
        (distances.bhattacharyya, [0.34657 * 0.08579 / 0.58579, 0.34657 * 0.5 / 0.58579, 0]),
    ],
)
def test_hand_worked_values(distance, expected):
    assert bin_contributions([0.5, 0.5, 0], [1, 0, 0], distance) == pytest.approx(
        expected, abs=1e-5
    )


def test_mean_bin_contributes_only_to_local_bins_of_the_same_sign():
    # Sub-images 0 and 1 differ by +0.8 and -0.4. They share a row, a corner and the global bin.
    a, b = np.zeros(80), np.zeros(80)
    a[0], b[5] = 0.8, 0.4
    contributions = bin_contributions(a, b, distances.mpeg7_edge)
    assert contributions[[0, 5]] == pytest.approx([0.8 + 0.2 + 0.1 + 0.1 + 5 * 0.025, 0.4 + 0.1])
    assert np.count_nonzero(contributions) == 2

    local, semi = np.hypot(0.8, 0.4), np.sqrt(0.2**2 + 3 * 0.1**2)
    expected = [0.64 / local + 0.025 + 0.06 / semi, 0.16 / local + 0.01 / semi]
    assert bin_contributions(a, b, distances.modified_euclidean)[[0, 5]] == pytest.approx(expected)


def test_invalid_arguments_raise():
    with pytest.raises(ValueError, match=r"distance must be one of .* got 'max'"):
        bin_contributions([1], [2], max)
    with pytest.raises(ValueError, match="same shape"):
        bin_contributions([1, 2], [[1, 2]], distances.l1)
    with pytest.raises(ValueError, match="never negative"):
        bin_contributions([1, -2], [1, 2], distances.bhattacharyya)
