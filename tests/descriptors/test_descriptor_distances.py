import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cbirlib.descriptors import (
    colour_layout_distance,
    layout_distance_for,
    relative_l1,
    tamura_distance,
    tanimoto,
)

codes = arrays(int, 33, elements=st.integers(0, 7)).filter(np.any)


@given(codes, codes)
def test_tanimoto_matches_the_published_formula(a, b):
    x, y = a / a.sum(), b / b.sum()
    expected = 100 * (1 - x @ y / (x @ x + y @ y - x @ y))
    assert tanimoto(a, b) == pytest.approx(expected, abs=1e-9)


def test_tanimoto_of_empty_histograms():
    assert tanimoto([0, 0], [[0, 0], [1, 2]]).tolist() == pytest.approx([0, 100])
    assert tanimoto([1, 2], [0, 0]) == pytest.approx(100)


def test_relative_l1_matches_hand_worked_value():
    assert relative_l1([0, 1, 2], [1, 3, 2]) == pytest.approx(1 / 2 + 2 / 5)


@given(codes, codes)
def test_layout_distance_uses_mpeg7_weights(a, b):
    weights = np.ones(33)
    weights[[0, 1, 2, 21, 27, 28, 29]] = 2, 2, 2, 2, 4, 2, 2
    channels = np.split(weights * (a - b) ** 2, [21, 27])
    assert colour_layout_distance(a, b) == pytest.approx(sum(c.sum() ** 0.5 for c in channels))


def test_layout_distance_does_not_modify_its_input():
    a, b = np.ones(12), np.zeros((2, 12))
    distances = layout_distance_for(luma=6, chroma=3)(a, b)
    assert distances == pytest.approx([3 + 2 + 8**0.5] * 2)
    assert (a == 1).all()


def test_tamura_distance_counts_directions():
    a, b = np.zeros((2, 18))
    a[2], b[10] = 0.1, 0.1
    assert tamura_distance(a, b) == pytest.approx(5)


@pytest.mark.parametrize("distance", [tanimoto, relative_l1])
def test_negative_values_raise(distance):
    with pytest.raises(ValueError, match="never negative"):
        distance([-1, 0], [1, 0])


@pytest.mark.parametrize("distance", [colour_layout_distance, tamura_distance])
def test_wrong_dimension_raises(distance):
    with pytest.raises(ValueError, match=r"requires the \d+ values .* got 12"):
        distance(np.ones(12), np.ones(12))


def test_the_default_layout_distance_pickles():
    assert pickle.loads(pickle.dumps(colour_layout_distance)) is colour_layout_distance
