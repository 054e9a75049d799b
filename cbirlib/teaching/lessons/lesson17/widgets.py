"""The widgets of lesson 17."""

from functools import cache
from typing import Any

import numpy as np

from cbirlib import hashing
from cbirlib._utils.typing import Booleans, Image
from cbirlib.datasets.collection import Collection
from cbirlib.descriptors.copy_features import extract_copy_keypoints
from cbirlib.retrieval.copies.keypoint_pairs import align_keypoints
from cbirlib.retrieval.copies.registration import BLOCK_SIDE, PreparedPhoto, register_photos
from cbirlib.retrieval.copies.verification import GRID_SIDES, weigh_evidence
from cbirlib.retrieval.duplicates import Duplicates
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider
from cbirlib.teaching.examples import load_built_in, starter_photo
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson17.copies import (
    ADJUSTABLE_EDITS,
    CARTON_VIEWS,
    apply_edits,
    load_planted,
    measure_recall_by_kind,
)
from cbirlib.teaching.panels import Meters, Picture
from cbirlib.teaching.plots import Plot

MAX_THRESHOLD = 30
_BLUE, _ORANGE = np.array([0, 114, 178]), np.array([230, 159, 0])


def edit_explorer(photos: Collection) -> Explorer:
    """Edit a photo, and see which bits of its hash change."""

    def draw(photos: Collection, photo: int, edit: str, amount: int) -> list[Any]:
        image = photos.image(photo)
        edited = ADJUSTABLE_EDITS[edit](image, amount / 100)
        bits = hashing.compute_phash(edited)
        is_changed = bits != hashing.compute_phash(image)
        grid = np.where(is_changed[:, None], _ORANGE, 60 + 170 * bits[:, None]).astype(np.uint8)
        return [
            [
                Picture(image, "the photo", 220),
                Picture(edited, "the copy", 220),
                Picture(grid.reshape(8, 8, 3), "its hash; changed bits in orange", 165),
            ],
            f"Hamming distance: {is_changed.sum()} of 64 bits",
        ]

    collection = CollectionMenu(photos, "starter")
    controls = {
        "photos": collection,
        "photo": PhotoPicker(collection, "horse", label="Photo"),
        "edit": menu("Edit", list(ADJUSTABLE_EDITS)),
        "amount": slider("Amount in %", 50, 0, 100, 5),
    }
    return Explorer("Edit a photo", draw, controls)


def threshold_explorer() -> Explorer:
    """Group the planted copies at a threshold, and see precision and recall."""
    photos = load_planted()
    hashes = [hashing.compute_phash(photos.image(position)) for position in range(len(photos))]
    distances = hashing.compute_hamming_distances(hashes, hashes)
    thresholds = range(MAX_THRESHOLD + 1)
    groups = [hashing.label_groups(distances <= threshold) for threshold in thresholds]
    scores = np.array([hashing.score_pairs(g, np.asarray(photos.labels)) for g in groups])

    def draw(threshold: int) -> list[Any]:
        alt = "Precision and recall over pairs, against the threshold."
        plot = Plot(alt, "threshold in bits", "score", y_limits=(0, 1.05))
        plot.add_line(thresholds, scores[:, 0], label="precision")
        plot.add_line(thresholds, scores[:, 1], label="recall", dashed=True).add_marker(threshold)
        largest = np.flatnonzero(groups[threshold] == np.bincount(groups[threshold]).argmax())
        return [
            plot,
            "Precision {:.2f}, recall {:.2f}. The share of each kind of copy that is in its "
            "original's group:".format(*scores[threshold]),
            Meters(measure_recall_by_kind(groups[threshold])),
            f"Photos in the largest group: {len(largest)}. Under each is its edit and its source.",
            Duplicates(photos, []).make_tiles(largest[:12].tolist()),
        ]

    controls = {"threshold": slider("Threshold", 4, 0, MAX_THRESHOLD)}
    return Explorer("Choose a threshold", draw, controls)


def verification_explorer() -> Explorer:
    """Align a pair of photos by their keypoints, and see which blocks agree."""
    views = [load_built_in("cartons").image(position) for position in CARTON_VIEWS]
    horse = starter_photo("horse")
    pairs = {
        "cropped and captioned": (views[0], apply_edits(views[0], "crop", "sepia", "meme")),
        "turned and recompressed": (horse, apply_edits(horse, "tilt", "JPEG 20 to 60")),
        "same carton, moved": (views[0], views[1]),
        "same shelf, carton turned": (views[2], views[3]),
        "same caption": (apply_edits(views[0], "meme"), apply_edits(views[2], "meme")),
    }
    draw = cache(lambda pair: _draw_verification(*pairs[pair]))
    return Explorer("Compare the pixels", draw, {"pair": menu("Pair", list(pairs))})


def _draw_verification(first: Image, second: Image) -> list[Any]:
    pictures = [Picture(first, "first", 210), Picture(second, "second", 210)]
    features = map(extract_copy_keypoints, (first, second))
    prepared = PreparedPhoto.from_image(first), PreparedPhoto.from_image(second)
    transform = next(align_keypoints(*features, is_mirrored=False), None)
    if transform is None:
        return [pictures, "Too few keypoints match: not copies."]
    registration = register_photos(*prepared, transform, GRID_SIDES[0])
    if registration is None:
        return [pictures, "RANSAC finds a transform, but most blocks then conflict: not copies."]
    evidence = weigh_evidence(registration)
    overlay = np.mean(registration.planes, axis=0)[..., :1].repeat(3, axis=2)
    _tint_blocks(overlay, evidence.is_agreeing, _BLUE)
    _tint_blocks(overlay, evidence.is_conflicting, _ORANGE)
    return [
        [*pictures, Picture(overlay.astype(np.uint8), "blue agrees, orange conflicts", 210)],
        f"{evidence.agreement:.0%} of the blocks agree, and perspective moves them by "
        f"{registration.distortion:.3f} pixels: {'copies' if evidence.is_copy else 'not copies'}.",
    ]


def _tint_blocks(image: Any, is_tinted: Booleans, colour: Any) -> None:
    blocks = is_tinted.reshape(len(image) // BLOCK_SIDE, -1)
    mask = blocks.repeat(BLOCK_SIDE, axis=0).repeat(BLOCK_SIDE, axis=1)
    image[mask] = (image[mask] + colour) / 2
