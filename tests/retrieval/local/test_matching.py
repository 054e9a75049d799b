import numpy as np
import PIL.Image
import pytest
from scipy.spatial.distance import cdist

import cbirlib as cbir
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.descriptors.sift import extract_root_sift
from cbirlib.keypoints import transform_points
from cbirlib.retrieval.local.matching import CHANCE_EVIDENCE, MAX_MATCH_DISTANCE, verify_pair


@pytest.fixture(scope="module")
def image():
    return cbir.load_collection("cartons").image(0)


@pytest.fixture(scope="module")
def features(image):
    return extract_root_sift(image)


def test_root_sift_has_the_stated_norm_and_count(features):
    assert features.descriptors.shape == (1000, 128)
    assert np.linalg.norm(features.descriptors, axis=1) == pytest.approx(512, abs=3)


def test_matches_are_the_close_mutual_nearest_neighbours(image, features):
    other = extract_root_sift(image[30:250, 20:300] // 2)
    distances = cdist(features.descriptors, other.descriptors)
    expected = {
        (row, column)
        for row, column in enumerate(distances.argmin(axis=1))
        if distances[row, column] == distances[:, column].min() < MAX_MATCH_DISTANCE
    }
    assert set(map(tuple, verify_pair(features, other).matches)) == expected


@pytest.mark.parametrize(
    "inverse", [[[1.2, 0.9], [-0.9, 1.2], [100, -200]], [[1.3, 0.1], [0.2, 1], [-60, 0]]]
)
def test_verification_recovers_an_affine_warp(image, features, inverse):
    inverse = np.array(inverse)
    warp = PIL.Image.Transform.AFFINE, tuple(inverse.T.ravel()), PIL.Image.Resampling.BICUBIC
    warped = PIL.Image.fromarray(image).transform((348, 348), *warp)
    pair = verify_pair(extract_root_sift(warped), features)
    points = [[100, 100], [250, 100], [170, 250]]
    assert pair.is_verified
    assert transform_points(points, pair.fit_transform()) == pytest.approx(
        transform_points(points, inverse), abs=2
    )


def test_equal_descriptors_at_shuffled_keypoints_are_not_verified(features):
    keypoints = np.random.default_rng(0).permutation(features.keypoints)
    pair = verify_pair(features, LocalFeatures(keypoints, features.descriptors))
    assert len(pair.matches) > 900 and pair.inliers.sum() < 30


def test_unrelated_photos_are_at_chance(starter, features):
    others = [extract_root_sift(starter.image(position)) for position in range(0, 193, 25)]
    assert max(verify_pair(features, other).evidence for other in others) < CHANCE_EVIDENCE


def test_a_blank_photo_has_no_match(features):
    blank = extract_root_sift(np.zeros((1, 1, 3), dtype=np.uint8))
    for pair in (
        verify_pair(blank, features),
        verify_pair(features, blank),
        verify_pair(blank, blank),
    ):
        assert (len(pair.matches), pair.evidence) == (0, 0)
