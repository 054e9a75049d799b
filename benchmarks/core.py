"""Search, evaluation and sliders with the papers' methods, against their peers."""

import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import cv2
import faiss
import numpy as np
from sklearn.metrics.pairwise import additive_chi2_kernel

import cbirlib as cbir
from benchmarks.sliders import PEER, draw_with_matplotlib
from benchmarks.timing import Row, measure_best_ms, measure_per_item_ms
from cbirlib._utils.typing import Floats, Integers
from cbirlib.distances import chi_squared
from cbirlib.histograms import region_histograms
from cbirlib.teaching.controls import slider
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.searcher import Searcher, region_index


def run(corel: Path) -> Iterator[Row]:
    photos = cbir.load_collection(corel)
    index = cbir.build_index(photos, "area-all")
    yield from _measure_searches(index)
    yield from _measure_sliders(photos)
    yield _measure_large_search(index)


def _measure_searches(index: cbir.Index) -> Iterator[Row]:
    rows, queries = np.ascontiguousarray(index.features[0]), range(0, len(index), 50)
    row_list = list(rows)

    def scan_with_opencv(query: int) -> list[float]:
        return [cv2.compareHist(rows[query], row, cv2.HISTCMP_CHISQR_ALT) for row in row_list]

    def scan_with_sklearn(query: int) -> Floats:
        return -additive_chi2_kernel(rows[query, None], rows)[0]

    ours, unindexed, opencv, sklearn = measure_per_item_ms(
        queries,
        lambda query: index.search(query, n=20),
        lambda query: chi_squared(rows[query], rows),
        lambda query: np.argsort(scan_with_opencv(query))[1:21],
        lambda query: np.argsort(scan_with_sklearn(query))[1:21],
    )
    peer_ms, peer = min((opencv, "OpenCV"), (sklearn, "scikit-learn"))
    yield Row("Top 20 of 1,000, `area-all`", peer, ours, peer_ms, 10)
    yield Row("`chi_squared` on 1,000 rows, with no index", peer, unindexed, peer_ms, 2)

    def compute_scores() -> tuple[float, ...]:
        report = cbir.evaluate(index)
        return report.precision(20), report.mean_average_precision, report.anmrr

    ours, sklearn = measure_best_ms(
        compute_scores,
        lambda: np.argsort(-additive_chi2_kernel(rows)),
        repeats=3,
        clock=time.process_time,
    )
    yield Row("`evaluate`, `area-all`", "scikit-learn and `argsort`", ours, sklearn, 15)


def _measure_sliders(photos: cbir.Collection) -> Iterator[Row]:
    searcher = Searcher(region_index(photos, region_histograms, "chi_squared"))
    controls = {"weight": slider("Centre", 1, 1, 5), "n": slider("N", 20, 1, 40)}
    Explorer("Weights", lambda weight, n: searcher.panels(0, n, (1, 1, 1, 1, weight)), controls)
    weights, counts = cycle([2, 3, 4, 5, 1]), cycle([21, 20])
    images = [photos.image(position) for position in range(20)]

    weight, n, drawing = measure_best_ms(
        lambda: setattr(controls["weight"], "value", next(weights)),
        lambda: setattr(controls["n"], "value", next(counts)),
        lambda: draw_with_matplotlib(images),
        clock=time.process_time,
    )
    yield Row("A weight slider: gallery and collection's precision", PEER, weight, drawing, 10)
    yield Row("An N slider, the same", PEER, n, drawing, 10)


def _measure_large_search(index: cbir.Index, row_count: int = 100_000) -> Row:
    """Search jittered copies of the real features, which are as sparse as the real ones."""
    rng = np.random.default_rng(0)
    rows = np.ascontiguousarray(index.features[0])[np.arange(row_count) % len(index)]
    rows *= 0.5 + rng.random(rows.shape, dtype=np.float32)
    large = cbir.Index(
        cbir.Collection(Path(), list(map(str, range(row_count)))), index.method, [rows]
    )
    flat, queries = faiss.IndexFlatL2(rows.shape[1]), range(0, 1000, 50)
    flat.add(rows)

    def search_with_faiss(query: int) -> Integers:
        return flat.search(rows[query, None], 21)[1]

    ours, peer = measure_best_ms(
        lambda: [large.search(query, n=20) for query in queries],
        lambda: list(map(search_with_faiss, queries)),
        repeats=3,
        clock=time.process_time,
        per=len(queries),
    )
    return Row("Exact top 20 of 100,000, `area-all`", "faiss `IndexFlatL2`", ours, peer, 2)
