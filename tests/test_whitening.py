import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from cbirlib.whitening import (
    VARIANCE_REGULARISER,
    apply_whitening,
    compute_principal_components,
    fit_whitening,
)


def test_whitening_matches_the_inverse_root_of_the_covariance_matrix():
    random = np.random.default_rng(0)
    features = random.random((60, 12)) @ random.random((12, 12))
    variances, axes = np.linalg.eigh(np.cov(features.T))
    matrix = axes / np.sqrt(variances / variances.sum() + VARIANCE_REGULARISER + 1 / 60) @ axes.T
    expected = normalize((features - features.mean(axis=0)) @ matrix)
    np.testing.assert_allclose(apply_whitening(features, *fit_whitening(features)), expected)


@pytest.mark.parametrize("shape", [(80, 50), (50, 80)])
def test_principal_components_match_scikit_learn(shape):
    features = np.random.default_rng(0).random(shape)
    components, variance_ratios = compute_principal_components(features - features.mean(axis=0))
    expected = PCA(len(components), svd_solver="full").fit(features)
    np.testing.assert_allclose(variance_ratios, expected.explained_variance_ratio_)
    np.testing.assert_allclose(abs(components), abs(expected.components_), atol=1e-8)
