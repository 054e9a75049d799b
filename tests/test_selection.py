import numpy as np
import pytest
from scipy.stats import chisquare

from cbirlib import selection

FEATURES = np.random.default_rng(0).random((30, 1440))
LABELS = np.repeat(["a", "b", "c"], [5, 10, 15])


def test_scores_are_pearsons_chi_squared():
    observed = np.array([FEATURES[name == LABELS].sum(axis=0) for name in "abc"])
    expected = np.outer([5 / 30, 10 / 30, 15 / 30], FEATURES.sum(axis=0))
    assert selection.bin_scores(FEATURES, LABELS) == pytest.approx(chisquare(observed, expected)[0])


def test_best_bins_keeps_the_discriminative_fraction():
    features = np.ones((30, 10))
    features[LABELS == "a", 2], features[LABELS == "c", 7] = 9, 0
    assert selection.best_bins(features, LABELS, keep=0.2).tolist() == [2, 7]


def test_empty_bins_rank_below_constant_ones():
    features = np.tile([0, 1, 0, 1], (30, 1))
    assert selection.best_bins(features, LABELS, keep=0.5).tolist() == [1, 3]


def test_folds_are_stratified_and_seeded():
    folds = selection.stratified_folds(LABELS)
    assert all(sorted(LABELS[folds == fold]) == list("abbccc") for fold in range(5))
    assert (folds == selection.stratified_folds(LABELS)).all()
    assert (folds != selection.stratified_folds(LABELS, seed=1)).any()


def test_tiny_classes_get_fewer_folds():
    assert set(selection.stratified_folds(list("aabbc"))) == {0, 1}


def test_one_class_raises():
    with pytest.raises(ValueError, match="at least two classes"):
        selection.best_bins(FEATURES, ["a"] * 30)
