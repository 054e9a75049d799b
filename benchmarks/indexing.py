"""Indexing from files: against decoding alone, on two cores, from the cache, and phone photos."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import cv2
import joblib
import numpy as np
import PIL.Image

import cbirlib as cbir
from benchmarks.timing import Row, measure_best_ms

PHONE_PHOTO_COUNT = 8


def run(corel: Path) -> Iterator[Row]:
    cv2.setNumThreads(1)
    paths = cbir.load_collection(corel).paths
    with tempfile.TemporaryDirectory() as temporary_directory:

        def build_index(
            directory: Path, method: str = "area-all", *, jobs: int = 1, cache: str | None = None
        ) -> None:
            with (
                mock.patch.dict(
                    os.environ, CBIRLIB_CACHE=cache or tempfile.mkdtemp(dir=temporary_directory)
                ),
                joblib.parallel_config(n_jobs=jobs),
            ):
                cbir.build_index(cbir.load_collection(directory), method)

        def decode() -> None:
            for path in paths:
                with PIL.Image.open(path) as picture:
                    np.asarray(picture)

        decoding, first, two_cores, again = measure_best_ms(
            decode,
            lambda: build_index(corel),
            lambda: build_index(corel, jobs=2),
            lambda: build_index(corel, cache=temporary_directory),
        )
        work = "Index Corel-1K, area-all"
        yield Row(f"{work}, empty cache", "Pillow, decoding alone", first, decoding, 1 / 1.5)
        yield Row(f"{work}, two cores", "one thread", two_cores, first, 1.7)
        yield Row(f"{work}, nothing changed", "the first run", again, first, 10)

        one_core, two_cores = measure_best_ms(
            lambda: build_index(corel, "ensemble"),
            lambda: build_index(corel, "ensemble", jobs=2),
            repeats=3,
        )
        yield Row("Index Corel-1K, ensemble, two cores", "one thread", two_cores, one_core, 1.7)

        phone = _write_phone_photos(paths, Path(temporary_directory) / "phone")
        ours, theirs = measure_best_ms(
            lambda: build_index(phone),
            lambda: [_compute_opencv_histogram(path) for path in phone.iterdir()],
            repeats=5,
            per=PHONE_PHOTO_COUNT,
        )
        yield Row("Index a 12-megapixel JPEG", "OpenCV, full decode", ours, theirs, 3)


def _write_phone_photos(paths: list[Path], directory: Path) -> Path:
    """Enlarged photos with sensor noise, which makes files of about 3 MB, as a phone does."""
    directory.mkdir()
    noise = np.random.default_rng(0).normal(0, 4, (3024, 4032, 1)).astype(np.float32)
    for path in paths[:: len(paths) // PHONE_PHOTO_COUNT]:
        large = PIL.Image.fromarray(cbir.read_image(path)).resize((4032, 3024))
        pixels = (np.asarray(large) + noise).clip(0, 255).astype(np.uint8)
        PIL.Image.fromarray(pixels).save(directory / path.name, quality=90)
    return directory


def _compute_opencv_histogram(path: Path) -> object:
    hsv = cv2.cvtColor(np.asarray(cv2.imread(str(path))), cv2.COLOR_BGR2HSV)
    return cv2.calcHist([hsv], [0, 1, 2], None, [8, 12, 3], [0, 180, 0, 256, 0, 256])
