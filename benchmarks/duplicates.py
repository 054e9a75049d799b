"""pHash against imagehash, and the accuracy and scaling of `find_duplicates`.

``python -m benchmarks duplicates COREL`` times pHash. ``python -m benchmarks.duplicates`` has the
commands ``accuracy`` and ``scaling``.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import imagehash
import numpy as np
import PIL.Image
import typer

import cbirlib as cbir
from benchmarks.timing import Row, get_peak_bytes, measure_best_ms, use_empty_cache
from cbirlib import hashing
from cbirlib.studies.copies import plant_copies

app = typer.Typer(add_completion=False)


def run(corel: Path) -> Iterator[Row]:
    def hash_with_cbirlib(photos: cbir.Collection) -> None:
        with use_empty_cache():
            cbir.build_index(photos, "phash", jobs=1)

    def hash_with_imagehash(photos: cbir.Collection) -> None:
        for path in photos.paths:
            imagehash.phash(PIL.Image.open(path))

    small = cbir.load_collection(corel).subset(range(0, 1000, 2))
    with TemporaryDirectory() as directory:
        for path in small.paths[::100]:
            PIL.Image.open(path).resize((4000, 3000)).save(Path(directory, path.name), quality=90)
        for work, photos in [("Corel", small), ("12-megapixel", cbir.load_collection(directory))]:
            jobs = (partial(job, photos) for job in (hash_with_cbirlib, hash_with_imagehash))
            our_ms, peer_ms = measure_best_ms(
                *jobs, repeats=7, per=len(photos), clock=time.process_time
            )
            yield Row(f"Index one {work} JPEG, `phash`", "imagehash", our_ms, peer_ms, 2)


@app.command("accuracy")
def print_accuracy(collections: list[str], source_count: int = 100, seed: int = 100) -> None:
    """Plant three copies each of some photos, and score the groups over pairs."""
    print("| Collection | Photos | Precision | Recall | Best F1 of pHash |\n|---|--:|--:|--:|--:|")
    for source in collections:
        with use_empty_cache() as directory:
            originals = cbir.load_collection(source).paths
            plant_copies(originals, directory / "photos", source_count=source_count, seed=seed)
            photos = cbir.load_collection(directory / "photos")
            hashes = [hashing.compute_phash(photos.image(p)) for p in range(len(photos))]
            duplicates = cbir.find_duplicates(photos)
        sources, edits = np.array([name.split("/") for name in photos.names]).T
        groups = duplicates.labels
        for positions in duplicates.positions:
            if len(numbers := set(sources[positions])) > 1:
                print("Merged:", *(originals[int(n)].name for n in numbers), file=sys.stderr)
        is_missed = groups != groups[edits == "original.jpg"][sources.astype(int)]
        print("Missed:", dict(Counter(edits[is_missed].tolist())), file=sys.stderr)
        distances = hashing.compute_hamming_distances(hashes, hashes)
        scores = [
            hashing.score_pairs(hashing.label_groups(distances <= t), sources) for t in range(21)
        ]
        best_f1 = max(2 * p * r / (p + r) for p, r in scores if p + r)
        precision, recall = hashing.score_pairs(groups, sources)
        print(
            f"| {source} | {len(photos):,} | {precision:.3f} | {recall:.3f} | {best_f1:.2f} |",
            flush=True,
        )


@app.command("scaling")
def print_scaling(corel: Path, photo_count: int = 10_000) -> None:
    """Time a tenth of PHOTO_COUNT and all of it: ninths of Corel photos, and 10% copies."""
    cv2.setNumThreads(1)
    paths = cbir.load_collection(corel).paths
    cbir.find_duplicates(cbir.load_collection(corel).subset(range(2)))  # imports are not timed
    print("| Photos | CPU seconds | Peak memory, MB |\n|--:|--:|--:|")
    for count in (photo_count // 10, photo_count):
        with use_empty_cache() as directory:
            originals = list(write_tiles(paths, directory, count - count // 10))
            plant_copies(originals, directory / "photos", source_count=count // 10, copy_count=1)
            start = time.process_time()
            cbir.find_duplicates(directory / "photos", jobs=1)
            seconds = time.process_time() - start
        print(f"| {count:,} | {seconds:.0f} | {get_peak_bytes() / 1e6:,.0f} |", flush=True)


def write_tiles(paths: list[Path], directory: Path, count: int) -> Iterator[Path]:
    """Write `count` ninths of the photos, which do not overlap, and yield their paths."""
    for number, (row, column, path) in enumerate(
        islice(product((1, 0, 2), (1, 0, 2), paths), count)
    ):
        pixels = np.array_split(np.array_split(cbir.read_image(path), 3)[row], 3, axis=1)[column]
        PIL.Image.fromarray(pixels).save(output := directory / f"{number}.bmp")
        yield output


if __name__ == "__main__":
    app()
