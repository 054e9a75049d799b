"""The default method on up to 100,000 photos: ``python -m benchmarks.scale COREL``.

The 10,000 photos are crops of Corel-1K. The 100,000 are feature rows alone: each is one crop's,
blended with up to 40% of another of its class, with 5% of multiplicative noise in every value.
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import faiss
import numpy as np
from threadpoolctl import threadpool_limits

import cbirlib as cbir
from benchmarks.approximate import make_placeholder_collection
from benchmarks.ensemble import make_crops
from benchmarks.timing import get_peak_bytes, measure_best_ms
from cbirlib._utils.typing import Floats, Integers
from cbirlib.retrieval import compiled_graph, quantised_search

LARGE_COUNT = 100_000


def fit_ensemble(features: Sequence[Floats], labels: Integers) -> tuple[cbir.Index, float]:
    """Return an index of the features, which bypasses the cache, and the CPU seconds to fit it."""
    photos, start = make_placeholder_collection(len(labels), labels), time.process_time()
    return cbir.Index(photos, cbir.make_method("ensemble"), features), time.process_time() - start


def derive_features(features: Sequence[Floats], labels: Integers) -> tuple[list[Floats], Integers]:
    rng = np.random.default_rng(0)
    first = np.arange(LARGE_COUNT) % len(labels)
    second = np.empty_like(first)
    for label in np.unique(labels):
        rows = labels[first] == label
        second[rows] = rng.choice(np.flatnonzero(labels == label), rows.sum())
    blend = rng.uniform(0, 0.4, (LARGE_COUNT, 1))
    tables = [np.empty((LARGE_COUNT, table.shape[1]), dtype=np.float32) for table in features]
    for table, derived in zip(features, tables, strict=True):
        for rows in np.array_split(np.arange(LARGE_COUNT), 100):
            mixed = (1 - blend[rows]) * table[first[rows]] + blend[rows] * table[second[rows]]
            derived[rows] = mixed * rng.uniform(0.95, 1.05, mixed.shape)
    return tables, labels[first]


def report_growth(features: Sequence[Floats], labels: Integers) -> None:
    order = np.random.default_rng(0).permutation(len(labels))
    for count in (900, 9000, 1000, 10_000):
        sample = [table[order[:count]] for table in features], labels[order[:count]]
        print(f"Fit {count:,}: {min(fit_ensemble(*sample)[1] for _ in range(2)):.2f} CPU seconds")


def report_accuracy(features: Sequence[Floats], labels: Integers) -> None:
    queries = np.arange(0, len(labels), 5)
    score = cbir.evaluate(fit_ensemble(features, labels)[0], queries=queries).score("mAP")
    with (
        patch.object(quantised_search, "MAX_EXACT_PHOTO_COUNT", len(labels)),
        patch.object(compiled_graph, "PROBE_COUNT", len(labels)),
    ):
        exact = cbir.evaluate(fit_ensemble(features, labels)[0], queries=queries).score("mAP")
    print(f"mAP of {len(queries):,} queries: {score:.4f}; with no approximation: {exact:.4f}")


def report_large(features: Sequence[Floats], labels: Integers) -> None:
    index, seconds = fit_ensemble(*derive_features(features, labels))
    peak_gb = get_peak_bytes() / 1e9
    print(f"Fit {len(index):,}: {seconds:.1f} CPU seconds; peak memory {peak_gb:.1f} GB")
    vectors = np.hstack(index.pipeline.encoded).copy(order="C")
    flat = faiss.IndexFlatIP(vectors.shape[1])
    flat.add(vectors)
    our_ms, flat_ms = measure_best_ms(
        lambda: index.search(0, n=20), lambda: flat.search(vectors[:1], 20), clock=time.process_time
    )
    print(f"Top 20: {our_ms:.0f} ms; faiss's flat scan: {flat_ms:.0f} ms")


def main(corel: Path) -> None:
    with make_crops(corel, 10_000) as photos:
        features = cbir.build_index(photos, "ensemble", rerank=False).features
    assert photos.labels is not None
    labels = np.unique(photos.labels, return_inverse=True)[1]
    with threadpool_limits(1):
        for report in (report_growth, report_accuracy, report_large):
            report(features, labels)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
