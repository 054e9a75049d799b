"""The ensemble at 10,000 photos: one query against scikit-learn, and the cost of building.

``python -m benchmarks.ensemble COREL`` also prints the build's time and the memory used.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import PIL.Image
from sklearn.metrics.pairwise import additive_chi2_kernel

import cbirlib as cbir
from benchmarks.timing import Row, get_peak_bytes, measure_best_ms


def run(corel: Path) -> Iterator[Row]:
    with make_crops(corel, 10_000) as photos:
        yield from _measure_queries(cbir.build_index(photos, "ensemble"), corel)


def _measure_queries(index: cbir.Index, corel: Path) -> Iterator[Row]:
    histograms = np.ascontiguousarray(cbir.build_index(index.photos, "area-all").features[0])
    image = cbir.read_image(corel / "0.jpg")
    indexed_ms, external_ms, peer = measure_best_ms(
        lambda: index.search(0, n=20),
        lambda: index.search(image, n=20),
        lambda: additive_chi2_kernel(histograms[:1], histograms),
        repeats=15,
    )
    work, scan = f"Top 20 of {len(index):,}, ensemble", "scikit-learn's scan of 1440 bins"
    yield Row(f"{work}, an indexed photo", scan, indexed_ms, peer, 1)
    yield Row(f"{work}, a new photo, described too", scan, external_ms, peer, 1)


@contextmanager
def make_crops(corel: Path, count: int) -> Iterator[cbir.Collection]:
    """A collection of `count` different crops, spread evenly over Corel's photos and classes."""
    photos, rng = cbir.load_collection(corel), np.random.default_rng(0)
    assert photos.labels is not None
    with tempfile.TemporaryDirectory() as directory:
        for crop_index in range(count):
            position = crop_index * len(photos) // count
            photo = PIL.Image.fromarray(photos.image(position))
            corners = rng.uniform(0, 0.25, (2, 2)) + np.array([[0], [0.75]])
            file = Path(directory, photos.labels[position], f"{crop_index}.jpg")
            file.parent.mkdir(exist_ok=True)
            photo.crop(tuple((corners * photo.size).ravel().tolist())).save(file, quality=90)
        yield cbir.load_collection(directory)


@contextmanager
def _print_elapsed(work: str) -> Iterator[None]:
    start, cpu_start = time.perf_counter(), time.process_time()
    yield
    elapsed, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    print(f"{work}: {elapsed:.1f} s ({cpu_seconds:.1f} CPU seconds)")


def main(corel: Path) -> None:
    with make_crops(corel, 10_000) as photos, tempfile.TemporaryDirectory() as temporary_directory:
        with _print_elapsed(f"Build from {len(photos):,} files"):
            index = cbir.build_index(photos, "ensemble")
        index.save(file := Path(temporary_directory, "index"))
        with _print_elapsed("Load"):
            cbir.load_index(file)
        with _print_elapsed("Evaluate"):
            cbir.evaluate(index)
        print(f"Peak memory of the process: {get_peak_bytes() / 1e6:.0f} MB")
        for row in _measure_queries(index, corel):
            print(f"{row.work}: {row.our_ms:.1f} ms; {row.peer}: {row.peer_ms:.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
