"""The figures of lesson 00."""

import numpy as np

from cbirlib._utils.typing import Floats, Image
from cbirlib.descriptors.shared import repeat_to_min_side
from cbirlib.distances import l1
from cbirlib.teaching.examples import starter_photo
from cbirlib.teaching.panels import Html, Picture, show


def compute_thumbnail(image: Image) -> Floats:
    """Return the lesson's descriptor, of shape (4, 4, 3), for an image of any size."""
    image = repeat_to_min_side(image, 4)
    height, width = image.shape[0] // 4, image.shape[1] // 4
    return image[: 4 * height, : 4 * width].reshape(4, height, 4, width, 3).mean(axis=(1, 3)) / 255


def shrunken(*names: str) -> Html:
    """Some starter photos, each beside its thumbnail."""
    pictures = []
    for name in names:
        image = starter_photo(name)
        pictures += [Picture(image, name, 148), Picture(compute_thumbnail(image), "4 × 4", 104)]
    return show(pictures)


def mirrored(image: Image) -> Html:
    """A photo and its mirror image, their thumbnails, and the distance between those."""
    thumbnail = compute_thumbnail(image)
    distance = l1(thumbnail.ravel(), np.fliplr(thumbnail).ravel())
    return show(
        [
            Picture(image, "the photo", 190),
            Picture(thumbnail, "its thumbnail", 130),
            Picture(np.fliplr(image), "mirrored", 190),
            Picture(np.fliplr(thumbnail), "its thumbnail", 130),
        ],
        f"L1 distance between the thumbnails: {distance:.1f}",
    )
