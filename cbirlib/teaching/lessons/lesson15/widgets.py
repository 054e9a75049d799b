"""The widgets of lesson 15."""

from typing import Any

from cbirlib._utils.typing import Image
from cbirlib.datasets.collection import Collection
from cbirlib.keypoints import find_inliers
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, slider, steps, tick
from cbirlib.teaching.explain.match_drawing import INLIER_COLOUR, OUTLIER_COLOUR
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson15.figures import make_pair_picture
from cbirlib.teaching.lessons.lesson15.pairs import (
    YOGHURT,
    YOGHURT_AGAIN,
    extract_features,
    match_points,
)

ITERATION_CHOICES = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]


def explore_ratio(photos: Collection) -> Explorer:
    """Return a widget that draws the matches which pass the ratio test."""

    def draw(photos: Collection, left: Any, right: Any, max_ratio: float) -> list[Any]:
        images = _load_pair(photos, left, right)
        a, b = map(extract_features, images)
        source, target = match_points(a, b, max_ratio)
        caption = (
            f"{len(source):,} of the {len(a.keypoints):,} keypoints on the left keep their match"
        )
        return [make_pair_picture(images, {OUTLIER_COLOUR: (source, target)}, caption)]

    return Explorer("The ratio test", draw, _make_pair_controls(photos, max_ratio=1.0))


def explore_ransac(photos: Collection) -> Explorer:
    """Return a widget that draws RANSAC's inliers and outliers."""

    def draw(
        photos: Collection,
        left: Any,
        right: Any,
        max_ratio: float,
        show_outliers: bool,
        **options: Any,
    ) -> list[Any]:
        images = _load_pair(photos, left, right)
        source, target = match_points(
            extract_features(images[0]), extract_features(images[1]), max_ratio
        )
        inliers = find_inliers(source, target, **options)
        lines = {OUTLIER_COLOUR: (source[~inliers], target[~inliers])} if show_outliers else {}
        lines[INLIER_COLOUR] = source[inliers], target[inliers]
        caption = f"{len(source):,} matches, of which {inliers.sum()} are inliers (yellow)"
        return [make_pair_picture(images, lines, caption)]

    controls = _make_pair_controls(photos, max_ratio=0.8) | {
        "threshold": slider("Threshold (px)", 5, 1, 60),
        "iterations": steps("Iterations", ITERATION_CHOICES, 100),
        "show_outliers": tick("Show the outliers", True),
    }
    return Explorer("RANSAC", draw, controls)


def _make_pair_controls(photos: Collection, max_ratio: float) -> dict[str, Any]:
    collection = CollectionMenu(photos, "cartons")
    return {
        "photos": collection,
        "max_ratio": slider("Max ratio", max_ratio, 0.3, 1.0, 0.05),
        "left": PhotoPicker(collection, YOGHURT, label="Left photo", upload=True),
        "right": PhotoPicker(collection, YOGHURT_AGAIN, label="Right photo", upload=True),
    }


def _load_pair(photos: Collection, left: Any, right: Any) -> tuple[Image, Image]:
    """Return the pixels of two pickers' values, each a position or an upload."""
    first, second = (photos.image(v) if isinstance(v, int) else v for v in (left, right))
    return first, second
