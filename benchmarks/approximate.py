"""`approximate=True` on a million SIFT descriptors, against faiss alone.

``python -m benchmarks.approximate PHOTOS`` extracts them from the directory PHOTOS, such as UCID,
and also prints the recall and the build time. ``python -m benchmarks`` uses 200,000 of Corel-1K.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import faiss
import numpy as np
from threadpoolctl import threadpool_limits

import cbirlib as cbir
from benchmarks.timing import Row, measure_best_ms
from cbirlib._utils.typing import Floats, Integers
from cbirlib.quantisation import compute_recall

QUERY_COUNT = 1000
SINGLE_QUERY_COUNT = 20


def run(corel: Path) -> Iterator[Row]:
    vectors, queries = extract_sift(corel, 200_000)
    yield from compare_searches(build_approximate_index(vectors), queries, flat_target=10)


def extract_sift(directory: Path, count: int) -> tuple[Floats, Floats]:
    """Return `count` descriptors, and queries from other photos than those."""
    photos, sift = cbir.load_collection(directory), cv2.SIFT.create()
    tables, total = [], 0
    for position in range(len(photos)):
        grey = cv2.cvtColor(photos.image(position), cv2.COLOR_RGB2GRAY)
        if (descriptors := sift.detectAndCompute(grey, None)[1]) is not None:
            tables.append(descriptors)
            total += len(descriptors)
        if total >= count + 60 * QUERY_COUNT:
            return split_descriptors(np.concatenate(tables), count)
    raise SystemExit(f"{directory} has only {total:,} SIFT descriptors.")


def split_descriptors(descriptors: Floats, count: int) -> tuple[Floats, Floats]:
    queries = np.random.default_rng(0).permutation(descriptors[-50 * QUERY_COUNT :])
    return descriptors[:count], queries[:QUERY_COUNT]


def make_placeholder_collection(count: int, labels: Integers | None = None) -> cbir.Collection:
    """Return a collection whose files do not exist, for an index of given vectors."""
    names = [f"{number}.jpg" for number in range(count)]
    return cbir.Collection(Path("missing"), names, None if labels is None else labels.astype(str))


def build_approximate_index(vectors: Floats) -> cbir.Index:
    photos = make_placeholder_collection(len(vectors))
    return cbir.build_index(photos, embeddings=vectors, distance="l2", approximate=True)


def compare_searches(index: cbir.Index, queries: Floats, *, flat_target: float) -> Iterator[Row]:
    flat, pipeline = faiss.IndexFlatL2(queries.shape[1]), index.pipeline
    flat.add(index.features[0])
    singles, work = queries[:SINGLE_QUERY_COUNT], f"Top 10 of {len(index):,} SIFT, approximate"
    our_ms, flat_ms = measure_best_ms(
        lambda: [index.search(embedding=query) for query in singles],
        lambda: [flat.search(query[None], 10) for query in singles],
        per=len(singles),
        repeats=3,
        clock=time.process_time,
    )
    yield Row(work, "faiss `IndexFlatL2`", our_ms, flat_ms, flat_target)
    our_ms, faiss_ms = measure_best_ms(
        lambda: pipeline.kneighbors(pipeline.encode([queries]), 10),
        lambda: pipeline.search.faiss_index.search(queries, 10),  # type: ignore[attr-defined]
        repeats=3,
        clock=time.process_time,
    )
    yield Row(
        f"{work}, {len(queries):,} queries", "The same faiss index", our_ms, faiss_ms, 1 / 1.2
    )


def report(vectors: Floats, queries: Floats) -> None:
    start = time.process_time()
    index = build_approximate_index(vectors)
    print(f"Build: {time.process_time() - start:.0f} CPU seconds")
    retrieved = index.pipeline.kneighbors(index.pipeline.encode([queries]), 10)[1]
    exact = faiss.knn(queries, vectors, 10)[1]
    print(f"Recall at 10, queries from other photos: {compute_recall(retrieved, exact):.3f}")
    print(f"Recall at 10, from measure_recall: {index.measure_recall():.3f}")
    for row in compare_searches(index, queries, flat_target=20):
        print(f"{row.work}: {row.our_ms:.2f} ms; {row.peer}: {row.peer_ms:.2f} ms")


if __name__ == "__main__":
    with threadpool_limits(1):
        report(*extract_sift(Path(sys.argv[1]), 1_000_000))
