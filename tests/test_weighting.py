import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from cbirlib.weighting import fit_weights

RNG = np.random.default_rng(0)
RELEVANT = RNG.random((20, 100)) < 0.3
PARTS = np.array([RNG.normal(5, 1, RELEVANT.shape) - shift * RELEVANT for shift in (1.5, 0.5)])


def test_weights_agree_with_logistic_regression():
    similarities = (PARTS.mean(axis=2, keepdims=True) - PARTS).reshape(2, -1).T
    coefficients = LogisticRegression().fit(similarities, RELEVANT.ravel()).coef_[0]
    np.testing.assert_allclose(
        fit_weights(PARTS, RELEVANT), coefficients / coefficients.sum(), atol=0.005
    )


def test_anticorrelated_parts_get_equal_weights():
    assert fit_weights(-PARTS, RELEVANT).tolist() == [0.5, 0.5]


def test_no_relevant_pair_raises():
    with pytest.raises(ValueError, match="both relevant and non-relevant pairs"):
        fit_weights(PARTS, RELEVANT & False)
