"""Measure retrieval with distorted copies of a collection's photos as queries. Lesson 10."""

from collections.abc import Mapping, Sequence
from itertools import product
from zlib import crc32

import joblib
import numpy as np
import pandas as pd

from cbirlib._utils.progress import create_progress_bar
from cbirlib._utils.sorting import rank_distances
from cbirlib._utils.typing import Floats, Image
from cbirlib._utils.validation import check_integer, check_range, get_option
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.relevance import Relevance
from cbirlib.distortions import DISTORTIONS, distort
from cbirlib.evaluation import precision_at
from cbirlib.evaluation.cross_fitting import fit_fold_pipelines
from cbirlib.retrieval.features import FeatureRow, stack_rows
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.workers import MAX_THREADS, extract_row, is_library_descriptor

STRENGTHS = (0, 0.25, 0.5, 0.75, 1)

type Distortion = tuple[str, float]
"""The name of a distortion, and its strength."""


def run_trials(
    indexes: Sequence[Index] | Mapping[str, Index],
    *,
    kinds: Sequence[str] = tuple(DISTORTIONS),
    strengths: Sequence[float] = STRENGTHS,
    queries: int = 100,
    n: int = 10,
    seed: int = 0,
) -> pd.DataFrame:
    """Distort sampled photos, and query every index with the same distorted copies.

    Parameters
    ----------
    indexes
        Indexes of one collection. Pass a dictionary to choose the methods' names.
    kinds, strengths
        Names from `DISTORTIONS`, and strengths in [0, 1]. Every combination is applied.
    queries
        The maximum number of photos to sample.
    n
        The cut-off for `precision`.
    seed
        Seeds the sample, the distortions and the folds.

    Returns
    -------
    One row for each search. `rank` is the original's rank, from 1, and `found` is whether that
    is 1. With labels or ground truth, `precision` is that of the first `n`
    results, leaving the original out, so at strength 0 it is the ordinary precision at `n`.

    Examples
    --------
    >>> from cbirlib import build_index
    >>> trials = run_trials([build_index(method="hsv")], kinds=["flip"], strengths=[1], queries=5)
    >>> trials["rank"].tolist()
    [1, 1, 1, 1, 1]
    """
    named_indexes = _name_indexes(indexes)
    photos, n = next(iter(named_indexes.values())).photos, check_integer("n", n)
    names = {name: name for name in DISTORTIONS}
    kinds = [
        get_option("distortion", k, names) for k in ([kinds] if isinstance(kinds, str) else kinds)
    ]
    distortions = list(product(kinds, [check_range("strength", s, 0, 1) for s in strengths]))
    if not distortions:
        raise ValueError("kinds and strengths must each have at least one entry.")
    is_judged = photos.labels is not None or photos.ground_truth is not None
    relevance = Relevance(photos) if is_judged else None
    if relevance is not None and not relevance.counts.any():
        relevance = None
    eligible = np.arange(len(photos)) if relevance is None else np.flatnonzero(relevance.counts)
    sampled = np.sort(
        np.random.default_rng(seed).permutation(eligible)[: check_integer("queries", queries)]
    )
    pipelines = {
        name: fit_fold_pipelines(index, seed=seed) for name, index in named_indexes.items()
    }

    def search(query: int) -> list[tuple[object, ...]]:
        rows: list[tuple[object, ...]] = []
        for name, features in _extract_distorted_features(
            photos, query, distortions, named_indexes, seed
        ).items():
            folds, fold_pipelines = pipelines[name]  # fitted without the query's label
            pipeline = fold_pipelines[folds[query]]
            distances = pipeline.compute_distances(pipeline.encode(features))
            results = rank_distances(distances, tie_order=photos.tie_order)
            ranks = (results == query).argmax(axis=1) + 1
            precision = np.full(len(distortions), np.nan)
            if relevance is not None:
                others = results[results != query].reshape(len(distortions), -1)[:, :n]
                precision = precision_at(
                    relevance.is_relevant(np.full(len(distortions), query), others), n
                )
            outcomes = zip(distortions, ranks, ranks == 1, precision, strict=True)
            rows += [(*distortion, name, query, *scores) for distortion, *scores in outcomes]
        return rows

    # Pillow and our descriptors release the GIL. A student's function may not be safe in threads.
    is_thread_safe = all(
        is_library_descriptor(d)
        for index in named_indexes.values()
        for d in index.method.descriptors
    )
    jobs = min(joblib.cpu_count(), MAX_THREADS) if is_thread_safe else 1
    parallel = joblib.Parallel(jobs, backend="threading", return_as="generator")
    query_rows = parallel(map(joblib.delayed(search), sampled.tolist()))
    progress = create_progress_bar("Distorting", len(sampled), query_rows)
    columns = ["distortion", "strength", "method", "query", "rank", "found", "precision"]
    trials = pd.DataFrame([row for rows in progress for row in rows], columns=columns)
    return trials.drop(columns="precision") if relevance is None else trials


def summary(trials: pd.DataFrame, measure: str = "found") -> pd.DataFrame:
    """Average trials over their queries.

    Parameters
    ----------
    trials
        From `run_trials`.
    measure
        "found" or "precision".

    Returns
    -------
    One row for each (distortion, strength), and one column for each method.
    """
    measure = get_option("measure", measure, {m: m for m in ("found", "precision") if m in trials})
    return trials.pivot_table(measure, ["distortion", "strength"], "method", sort=False)


def _name_indexes(indexes: Sequence[Index] | Mapping[str, Index]) -> dict[str, Index]:
    index_list = list(indexes.values()) if isinstance(indexes, Mapping) else indexes
    if not (isinstance(index_list, Sequence) and index_list) or not all(
        isinstance(index, Index) for index in index_list
    ):
        raise TypeError(f"indexes must be a list of indexes from build_index, got {indexes!r:.60}.")
    names = list(indexes) if isinstance(indexes, Mapping) else [i.method.name for i in index_list]
    if len(set(names)) < len(names):
        raise ValueError("indexes has duplicate method names; pass a dictionary with unique keys.")
    if any(index.photos.files != index_list[0].photos.files for index in index_list):
        raise ValueError("indexes hold different photos; build them from one collection.")
    return dict(zip(names, index_list, strict=True))


def _extract_distorted_features(
    photos: Collection,
    query: int,
    distortions: list[Distortion],
    indexes: dict[str, Index],
    seed: int,
) -> dict[str, list[Floats]]:
    """Return, for each method, one feature table per part with a row for each distortion."""
    image, query_seed = photos.image(query), crc32(f"{seed} {query}".encode())

    def extract_rows(distorted: Image) -> dict[str, list[FeatureRow]]:
        return {
            name: [
                extract_row(distorted, part, photos.names[query])
                for part in index.method.descriptors
            ]
            for name, index in indexes.items()
        }

    stored = {name: [part[query] for part in index.features] for name, index in indexes.items()}
    variants = [
        extract_rows(distort(image, kind, strength, seed=query_seed)) if strength else stored
        for kind, strength in distortions
    ]
    return {
        name: [stack_rows(part) for part in zip(*(row[name] for row in variants), strict=True)]
        for name in indexes
    }
