"""Descriptors against OpenCV, scikit-image, LIRE and the cost of decoding a JPEG.

LIRE runs on Java, so it is not timed here. Its time for each descriptor is known as a multiple
of Pillow's time to decode the same JPEG, and that decode is timed beside ours.
"""

from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import PIL.Image
from skimage.color import rgb2hsv
from skimage.feature import local_binary_pattern

import cbirlib as cbir
from benchmarks.timing import Row, measure_per_item_ms
from cbirlib import descriptors
from cbirlib._utils.typing import Floats, Image
from cbirlib.edges import edge_histogram
from cbirlib.histograms import area_histogram

# Each descriptor, LIRE's time in decodes, and the target ratio.
LIRE: list[tuple[Callable[[Image], object], float, float]] = [
    (edge_histogram, 1, 2),
    (descriptors.colour_layout, 1.1, 2),
    (descriptors.cedd_histogram, 1.5, 2),
    (descriptors.scalable_colour, 2.2, 2),
    (descriptors.fcth_histogram, 3.6, 2),
    (descriptors.jcd_histogram, 4.8, 2),
    (descriptors.auto_correlogram, 43, 10),
    (descriptors.tamura_features, 124, 10),
]


class Sample(NamedTuple):
    jpeg: bytes
    image: Image


def run(corel: Path) -> Iterator[Row]:
    paths = cbir.load_collection(corel).paths[::25]
    samples = [Sample(path.read_bytes(), cbir.read_image(path)) for path in paths]
    images = [sample.image for sample in samples]

    def measure_with_decode(describe: Callable[[Image], object]) -> list[float]:
        return measure_per_item_ms(
            samples,
            lambda sample: describe(sample.image),
            lambda sample: PIL.Image.open(BytesIO(sample.jpeg)).load(),
        )

    parts = cbir.make_method("ensemble").parts
    our_ms, decode_ms = measure_with_decode(lambda image: [p.descriptor(image) for p in parts])
    yield Row("The four descriptors of `ensemble`", "2 JPEG decodes", our_ms, 2 * decode_ms, 1)

    for peer, compute_peer, repeats, target in [
        ("OpenCV", compute_opencv_histogram, 7, 2),
        ("scikit-image and `histogramdd`", compute_skimage_histogram, 3, 100),
    ]:
        our_ms, peer_ms = measure_per_item_ms(images, area_histogram, compute_peer, repeats=repeats)
        yield Row("`area_histogram`", peer, our_ms, peer_ms, target)

    for describe, decode_count, target_ratio in LIRE:
        our_ms, decode_ms = measure_with_decode(describe)
        peer = f"LIRE, as {decode_count:g} JPEG decodes"
        yield Row(f"`{describe.__name__}`", peer, our_ms, decode_count * decode_ms, target_ratio)

    our_ms, peer_ms = measure_per_item_ms(
        images[::2], descriptors.lbp_histogram, compute_skimage_lbp, repeats=3
    )
    yield Row("`lbp_histogram`", "scikit-image", our_ms, peer_ms, 5)


def slice_pinwheel(pixels: Any) -> Iterator[tuple[Any, float]]:
    """Yield each region of the pinwheel partition with its area coefficient."""
    h, w = len(pixels) // 8, pixels.shape[1] // 8
    parts = pixels[:h, :-w], pixels[:-h, -w:], pixels[-h:, w:], pixels[h:, :w], pixels[h:-h, w:-w]
    return zip(parts, [7 / 64] * 4 + [9 / 16], strict=True)


def compute_opencv_histogram(image: Image) -> Floats:
    ranges = [0, 180, 0, 256, 0, 256]
    return np.concatenate(
        [
            cv2.calcHist([part], [0, 1, 2], None, [8, 12, 3], ranges).ravel() * (3 * a / part.size)
            for part, a in slice_pinwheel(cv2.cvtColor(image, cv2.COLOR_RGB2HSV))
        ]
    )


def compute_skimage_histogram(image: Image) -> Floats:
    return np.concatenate(
        [
            np.histogramdd(part.reshape(-1, 3), (8, 12, 3), [(0, 1)] * 3)[0] * (3 * a / part.size)
            for part, a in slice_pinwheel(rgb2hsv(image))
        ]
    )


def compute_skimage_lbp(image: Image) -> Floats:
    """Compute the three scales of `lbp_histogram`, downsampled in the same way."""
    grey = PIL.Image.fromarray(image).convert("L")
    maps = [local_binary_pattern(np.asarray(grey.reduce(step)), 8, 1) for step in (1, 2, 4)]
    counts = [np.bincount(codes.astype(np.uint8).ravel(), minlength=256) for codes in maps]
    return np.concatenate([count / count.sum() for count in counts]) / 3
