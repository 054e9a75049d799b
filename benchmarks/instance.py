"""Instance search against OpenCV's SIFT, matcher and RANSAC, on the built-in cartons.

``python -m benchmarks.instance`` has the commands ``peers``, for other photos, and ``scaling``.
"""

import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import typer
from threadpoolctl import threadpool_limits

import cbirlib as cbir
from benchmarks.ensemble import make_crops
from benchmarks.table import print_rows
from benchmarks.timing import Row, get_peak_bytes, measure_per_item_ms, use_empty_cache
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.descriptors.sift import MAX_KEYPOINTS
from cbirlib.retrieval.local.matching import verify_pair

app = typer.Typer(add_completion=False)


def run(corel: Path) -> Iterator[Row]:
    yield from measure_collection(cbir.load_collection("cartons"))


def measure_collection(photos: cbir.Collection) -> Iterator[Row]:
    """Time the build, an outside query and the verification of one pair."""
    sift, paths = cv2.SIFT.create(MAX_KEYPOINTS), photos.paths[:: len(photos) // 20]

    def extract_with_opencv(path: Path) -> object:
        return sift.detectAndCompute(np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)), None)

    time_build(photos.subset(range(8)))  # compiles the kernels
    start = time.process_time()
    for path in photos.paths[::2]:  # half before the build and half after, to share its load
        extract_with_opencv(path)
    index, seconds = time_build(photos)
    for path in photos.paths[1::2]:
        extract_with_opencv(path)
    peer_ms = 1000 * (time.process_time() - start - seconds) / len(photos)
    peer = "OpenCV's SIFT extraction alone"
    work = f"Build an `instance` index of {len(photos):,} files, for each"
    yield Row(work, peer, 1000 * seconds / len(photos), peer_ms, 1 / 2)

    our_ms, peer_ms = measure_per_item_ms(
        paths, lambda path: index.search(path.read_bytes()), extract_with_opencv, repeats=3
    )
    yield Row(f"One outside query of {len(photos):,}, verified", peer, our_ms, peer_ms, 1 / 3)

    features = index.features[-1]
    for work, step in ("consecutive photos", 1), ("unrelated photos", 50):
        pairs = [(features[first], features[first + step]) for first in range(0, 240, 24)]
        our_ms, peer_ms = measure_per_item_ms(
            pairs, lambda pair: verify_pair(*pair), _verify_with_opencv
        )
        yield Row(f"Verify one pair, {work}", "`knnMatch` and `findHomography`", our_ms, peer_ms, 3)


def time_build(photos: cbir.Collection) -> tuple[cbir.Index, float]:
    """Return an `instance` index, built with an empty cache, and the CPU seconds that it took."""
    with use_empty_cache():
        start = time.process_time()
        return cbir.build_index(photos, "instance", jobs=1), time.process_time() - start


def _verify_with_opencv(pair: tuple[LocalFeatures, LocalFeatures]) -> object:
    query, train = pair
    a, b = (each.descriptors.astype(np.float32) for each in pair)
    neighbours = cv2.BFMatcher().knnMatch(a, b, k=2)
    matches = [first for first, second in neighbours if first.distance < 0.8 * second.distance]
    source = query.keypoints[[match.queryIdx for match in matches], :2]
    target = train.keypoints[[match.trainIdx for match in matches], :2]
    return cv2.findHomography(source, target, cv2.RANSAC, 5.0) if len(matches) >= 4 else None


@app.command("peers")
def print_peers(photos: str) -> None:
    """Compare with OpenCV on a collection of at least 300 photos."""
    print_rows(measure_collection(cbir.load_collection(photos)))


@app.command("scaling")
def print_scaling(corel: Path, photo_count: int = 10_000) -> None:
    """Index a tenth of PHOTO_COUNT crops of Corel photos, and then all of it."""
    cv2.setNumThreads(1)
    time_build(cbir.load_collection("cartons").subset(range(8)))  # compiles the kernels
    print("| Photos | CPU seconds | Peak memory, MB |\n|--:|--:|--:|")
    for count in (photo_count // 10, photo_count):
        with make_crops(corel, count) as crops, threadpool_limits(1):
            seconds = time_build(crops)[1]
        print(f"| {count:,} | {seconds:.0f} | {get_peak_bytes() / 1e6:,.0f} |", flush=True)


if __name__ == "__main__":
    app()
