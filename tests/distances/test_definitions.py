import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial import distance as scipy_distance
from sklearn.metrics.pairwise import additive_chi2_kernel

from cbirlib import distances
from cbirlib.edges import extended_bins

DISTANCES = {name: getattr(distances, name) for name in distances.__all__ if name.islower()}
each_distance = pytest.mark.parametrize("name", DISTANCES)
histograms = arrays(float, 80, elements=st.integers(0, 9).map(float)).filter(np.any)


def compute_reference(name, a, b):
    p, q = a / a.sum(), b / b.sum()
    differences = np.split(extended_bins(a) - extended_bins(b), [80, 85])
    return {
        "l1": scipy_distance.cityblock(a, b),
        "l2": scipy_distance.euclidean(a, b),
        "cosine": scipy_distance.cosine(a, b),
        "intersection": scipy_distance.cityblock(p, q) / 2,
        "chi_squared": -additive_chi2_kernel([a], [b])[0, 0] / 2,
        "bhattacharyya": -np.log(np.sqrt(p * q).sum()),
        "modified_euclidean": sum(map(np.linalg.norm, differences)),
        "mpeg7_edge": np.dot([1, 5, 1], [np.abs(scale).sum() for scale in differences]),
    }[name]


def make_sparse_rows(row_count):
    random = np.random.default_rng(0)
    return random.random((row_count, 80)) * (random.random((row_count, 80)) < 0.4)


@each_distance
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-12), (np.float32, 1e-4)])
def test_matches_scipy_and_scikit_learn(name, order, dtype, tolerance):
    rows = make_sparse_rows(20)
    actual = DISTANCES[name](rows[0].astype(dtype), rows.astype(dtype, order=order))
    assert actual == pytest.approx(
        [compute_reference(name, rows[0], row) for row in rows], abs=tolerance
    )


@each_distance
@given(a=histograms, b=histograms)
def test_symmetric_never_negative_and_zero_to_itself(name, a, b):
    distance = DISTANCES[name]
    assert distance(a, b) == pytest.approx(distance(b, a), abs=1e-12) and distance(a, b) >= 0
    assert distance(a, a) == pytest.approx(0, abs=1e-12)


@each_distance
def test_identical_rows_tie_exactly_at_any_index(name):
    rows, copies = make_sparse_rows(5003).astype(np.float32, order="F"), [0, 7, 4095, 4096, 5002]
    rows[copies] = rows[3]
    for query in rows[3], rows[9]:
        assert len(set(DISTANCES[name](query, rows)[[3, *copies]])) == 1


def test_chi_squared_of_a_copy_is_exactly_zero():
    rows = make_sparse_rows(50).astype(np.float32, order="F")
    assert not np.diag(distances.chi_squared.prepare(rows)(rows)).any()


def test_hand_worked_values():
    assert distances.chi_squared([0.5, 0.5, 0], [1, 0, 0]) == pytest.approx(1 / 3)
    assert distances.chi_squared([0, 0], [0, 0]) == 0
    assert distances.bhattacharyya([1, 0], [0, 1]) == pytest.approx(-np.log(1e-12))
    assert distances.bhattacharyya([2, 6], [1, 3]) == pytest.approx(0)
    assert distances.l1(np.uint8([0, 200]), np.uint8([200, 0])) == 400


@pytest.mark.parametrize("name", ["chi_squared", "bhattacharyya", "intersection"])
def test_negative_values_raise(name):
    for a, b in ([1, -1], [1, 1]), ([1, 1], [[1, 1], [1, -1]]):
        with pytest.raises(ValueError, match="never negative"):
            DISTANCES[name](a, b)


@each_distance
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_wrong_shapes_and_nan_raise(name):
    with pytest.raises(ValueError, match=r"shapes \(80,\) and \(2, 79\)"):
        DISTANCES[name](np.ones(80), np.ones((2, 79)))
    with pytest.raises(ValueError, match=r"(?i)nan"):
        DISTANCES[name](np.ones(80), np.r_[np.nan, np.ones(79)])


def test_distance_pickles_by_name():
    assert pickle.loads(pickle.dumps(distances.l1)) is distances.l1
