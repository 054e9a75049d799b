import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

import cbirlib as cbir
from cbirlib.feedback import RIDGE_ALPHA, relevance_estimates


@pytest.fixture(scope="module", params=["area-all", "ycbcr+ehd", "ensemble"])
def index(request, starter):
    return cbir.build_index(starter, request.param)


def test_estimates_match_kernel_ridge():
    points = np.random.default_rng(0).random((30, 2))
    distances = np.linalg.norm(points[:5, None] - points, axis=2)
    marks, kernel = [1, 1, 0, 1, 0], np.exp(-distances / distances.mean())
    ridge = KernelRidge(alpha=RIDGE_ALPHA, kernel="precomputed").fit(kernel[:, :5], marks)
    actual = relevance_estimates(distances, distances[:, :5], marks)
    np.testing.assert_allclose(actual, ridge.predict(kernel.T))


def test_mismatched_shapes_raise():
    with pytest.raises(ValueError, match="must have shapes"):
        relevance_estimates(np.ones((2, 5)), np.ones((2, 2)), [True])


def test_relevant_examples_rank_first_and_non_relevant_last(index):
    positions = index.search(0, n=len(index), right=[150, 40, 40], wrong=[3]).positions.tolist()
    assert set(positions[:2]) == {40, 150} and positions[-1] == 3 and 0 not in positions


def test_feedback_ranks_judged_class_higher(index):
    labels, query = index.photos.labels, index.photos.find("n1579")
    galaxies, nebulae = (np.flatnonzero(labels == name)[:6] for name in ("galaxies", "nebulae"))
    actual = [
        (index.search(query, n=16, right=right, wrong=wrong).labels[6:] == "galaxies").sum()
        for right, wrong in [(galaxies, nebulae), (nebulae, galaxies)]
    ]
    assert actual[0] >= actual[1] + 4


def test_external_query_matches_indexed_query(index):
    marks = {"right": [5, 6], "wrong": [100]}
    inside = index.search(0, n=10, count_query=True, **marks)
    assert index.search(index.photos.image(0), n=10, **marks).names == inside.names


def test_invalid_judgements_raise(index):
    with pytest.raises(ValueError, match="both right and wrong"):
        index.search(0, right=[4], wrong=[4])
    for mark in [-1, len(index), "bison"]:
        with pytest.raises(ValueError, match="wrong must be a list of positions from 0 to 192"):
            index.search(0, wrong=[mark])
    with pytest.raises(ValueError, match="wrong as a mask must have shape"):
        index.search(0, wrong=[True])


def test_negative_custom_distance(starter):
    def grey(image):
        return [image.mean()]

    index = cbir.build_index(starter, grey, distance=lambda a, b: abs(a - b).sum() - 5000)
    greys = index.features[0][:, 0]
    order = np.argsort(greys)
    hits = index.search(int(order[96]), n=20, right=order[-5:], wrong=order[90:95])
    assert (greys[hits.positions] > greys[order[120]]).all()
