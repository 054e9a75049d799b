import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from cbirlib.descriptors import auto_correlogram
from cbirlib.descriptors.correlogram import compute_match_probabilities


@given(
    colours=arrays(
        int, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.integers(0, 2)
    ),
    radius=st.integers(1, 10),
    count=st.sampled_from([3, 255, 256, 2**16]),
)
def test_matches_brute_force_pair_counts(colours, radius, count):
    expected = np.zeros(count)
    for colour in np.unique(colours):
        places = np.argwhere(colours == colour)
        steps = np.abs(places[:, None] - places).max(axis=-1)
        expected[colour] = (steps == radius).sum() / (8 * radius * len(places))
    np.testing.assert_allclose(
        compute_match_probabilities(colours, count, radii=[radius])[:, 0], expected
    )


def test_the_largest_ring_is_counted_in_full():
    side, radius = 200, 63
    within = [sum(side - abs(step) for step in range(-r, r + 1)) ** 2 for r in (radius, radius - 1)]
    chance = compute_match_probabilities(np.zeros((side, side), dtype=int), 1, radii=[radius])
    assert chance.item() == pytest.approx((within[0] - within[1]) / (8 * radius * side**2))


def test_invariant_to_rotation_and_flip(noise):
    image = noise(20, 30) // 128 * 255
    for moved in (np.rot90(image), image[:, ::-1]):
        np.testing.assert_array_equal(auto_correlogram(moved), auto_correlogram(image))


@pytest.mark.parametrize("colours", [[[0, 2]], [[-1]], [[0.5]], [0, 1], [[]]])
def test_invalid_colour_indices_raise(colours):
    with pytest.raises(ValueError, match="integers from 0 to 1"):
        compute_match_probabilities(colours, 2)
