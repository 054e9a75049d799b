import cv2
import numpy as np
import pytest

from cbirlib.keypoints import (
    compute_corner_response,
    compute_squared_distances,
    find_inliers,
    fit_affine,
    match_descriptors,
    transform_points,
)


def test_corner_response_peaks_at_the_corners_of_a_square():
    image = np.zeros((40, 40))
    image[10:30, 10:30] = 1
    response = compute_corner_response(image)
    peaks = np.argwhere(np.isclose(response, response.max()))
    corners = np.array([[10, 10], [10, 29], [29, 10], [29, 29]])
    assert np.abs(peaks - corners).max() <= 1


def test_squared_distances_of_uint8_descriptors_are_exact():
    query, train = np.random.default_rng(0).integers(0, 120, (2, 50, 128), dtype=np.uint8)
    expected = ((query[:, None].astype(int) - train) ** 2).sum(axis=2)
    assert (compute_squared_distances(query, train) == expected).all()


def test_ratio_test_agrees_with_opencv():
    query, train = np.random.default_rng(0).random((2, 200, 4), dtype=np.float32)
    neighbours = cv2.BFMatcher().knnMatch(query, train, 2)
    expected = [[a.queryIdx, a.trainIdx] for a, b in neighbours if a.distance < 0.7 * b.distance]
    assert match_descriptors(query, train, max_ratio=0.7).tolist() == expected


@pytest.mark.parametrize(("query_count", "train_count"), [(0, 5), (5, 0), (5, 1)])
def test_too_few_descriptors_give_no_match(query_count, train_count):
    matches = match_descriptors(np.ones((query_count, 8)), np.ones((train_count, 8)))
    assert matches.shape == (0, 2)


@pytest.mark.parametrize("seed", range(3))
def test_ransac_recovers_a_transform_among_outliers(seed):
    random = np.random.default_rng(seed)
    matrix = np.array([[0.5, 0.3], [-0.2, 0.7], [40, 10]])
    source = random.uniform(0, 300, (60, 2))
    target = transform_points(source, matrix)
    target[20:] += random.choice([-1, 1], (40, 2)) * random.uniform(20, 200, (40, 2))
    inliers = find_inliers(source, target, seed=seed)
    assert np.flatnonzero(inliers).tolist() == list(range(20))
    assert fit_affine(source[inliers], target[inliers]) == pytest.approx(matrix)


def test_ransac_needs_three_matches():
    assert find_inliers(np.eye(2), np.eye(2)).tolist() == [False, False]
