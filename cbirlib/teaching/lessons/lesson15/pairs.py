"""The photos of lesson 15, and their matches."""

from functools import cache, lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

from cbirlib._utils.typing import Booleans, Floats, Image
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.descriptors.sift import extract_root_sift
from cbirlib.keypoints import (
    compute_squared_distances,
    find_inliers,
    fit_affine,
    match_descriptors,
    transform_points,
)
from cbirlib.teaching.examples import load_built_in

YOGHURT = "arla-natural-yoghurt-08"
YOGHURT_AGAIN = "arla-natural-yoghurt-07"
COMPARED_CARTONS = (
    "alpro-fresh-soy-milk",
    "arla-natural-yoghurt",
    "bravo-apple-juice",
    "god-morgon-orange-juice",
    "oatly-oat-milk",
    "tropicana-apple-juice",
)
COMPARED_VIEWS = (4, 5, 10)


@cache
def load_photo(name: str, collection: str = "cartons") -> Image:
    """Return a photo of a built-in collection."""
    photos = load_built_in(collection)
    return photos.image(photos.find(name))


def extract_features(image: Image) -> LocalFeatures:
    """Return `extract_root_sift` of the image, cached by its pixels."""
    return _extract_from_bytes(image.tobytes(), image.shape)


@lru_cache(maxsize=16)
def _extract_from_bytes(pixels: bytes, shape: tuple[int, ...]) -> LocalFeatures:
    return extract_root_sift(np.frombuffer(pixels, np.uint8).reshape(shape))


def match_points(
    a: LocalFeatures, b: LocalFeatures, max_ratio: float = 0.8
) -> tuple[Floats, Floats]:
    """Return the two ends (x, y) of the matches that pass the ratio test."""
    matches = match_descriptors(a.descriptors, b.descriptors, max_ratio=max_ratio)
    return a.keypoints[matches[:, 0], :2], b.keypoints[matches[:, 1], :2]


def count_inliers(
    first: Image, second: Image, max_ratio: float = 0.8, **options: int
) -> tuple[int, int]:
    """Return the number of matches between two photos, and the number of inliers among them."""
    source, target = match_points(extract_features(first), extract_features(second), max_ratio)
    return len(source), int(find_inliers(source, target, **options).sum())


def label_nearest_neighbours() -> tuple[Floats, Booleans]:
    """Return each YOGHURT keypoint's distance ratio, and whether its nearest neighbour is right.

    A right match lands within 5 pixels of where the carton's own transform sends it.
    """
    a, b = (extract_features(load_photo(name)) for name in (YOGHURT, YOGHURT_AGAIN))
    source, target = match_points(a, b)
    inliers = find_inliers(source, target)
    expected = transform_points(a.keypoints[:, :2], fit_affine(source[inliers], target[inliers]))
    distances = np.sqrt(compute_squared_distances(a.descriptors, b.descriptors))
    errors = np.linalg.norm(b.keypoints[distances.argmin(axis=1), :2] - expected, axis=1)
    distances.sort(axis=1)
    return distances[:, 0] / distances[:, 1], errors < 5


@cache
def count_all_pairs() -> pd.DataFrame:
    """Return the matches and inliers of every pair among three photos each of six cartons."""
    names = [f"{carton}-{view:02}" for carton in COMPARED_CARTONS for view in COMPARED_VIEWS]
    features = {name: extract_root_sift(load_photo(name)) for name in names}
    rows = []
    for first, second in combinations(names, 2):
        source, target = match_points(features[first], features[second])
        inlier_count = find_inliers(source, target, iterations=200).sum()
        rows.append((first[:-3] == second[:-3], len(source), inlier_count))
    return pd.DataFrame(rows, columns=["is_same", "matches", "inliers"])
