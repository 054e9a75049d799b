"""Run every query against a collection, and score the ranked lists. Taught in lesson 06."""

from collections.abc import Callable
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.batching import iterate_batches, map_in_threads
from cbirlib._utils.sorting import TieOrder, get_default_tie_order
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_integer, check_positions
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.embeddings import EmbeddingSource, read_embeddings
from cbirlib.datasets.loading import load_collection, load_ground_truth
from cbirlib.datasets.relevance import Relevance
from cbirlib.distances import Distance
from cbirlib.evaluation.cross_fitting import apply_by_fold, fit_fold_pipelines
from cbirlib.evaluation.report import MAX_STORED_RESULTS, MIN_STORED_DEPTH, Report
from cbirlib.retrieval.approximate import FaissSearch
from cbirlib.retrieval.diffusion import Diffusion
from cbirlib.retrieval.extraction import extract_features
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.neighbours import ExactSearch
from cbirlib.retrieval.pipeline import Pipeline
from cbirlib.retrieval.query import check_dimensions
from cbirlib.retrieval.stages import Candidates

_BATCH_CELLS = 250_000  # distances that fit in the CPU cache
_MAX_BATCH_CELLS = 5_000_000
_MATRIX_BATCH_SIZE = 128
_MIN_THREADED_CELLS = 4_000_000


def evaluate(
    index: Index,
    *,
    queries: ArrayLike | Collection | PathLike[str] | None = None,
    ground_truth: str | PathLike[str] | None = None,
    query_embeddings: EmbeddingSource | None = None,
    count_query: bool = False,
    depth: int | None = None,
    seed: int = 0,
) -> Report:
    """Score an index, by default with every photo as a query in turn.

    A relevant photo that is unreadable or not retrieved is a miss. If the method selects bins on
    labels, each indexed query is scored with bins selected on the other four of five folds.

    Parameters
    ----------
    index
        From `build_index` or `load_index`.
    queries
        Some of the index's photos, as positions or as a boolean mask of shape (n_photos,); or
        outside queries, as a second collection or its path.
    ground_truth
        A file of TREC qrels, which may be graded, or in UCID's format. By default the
        collection's own ground truth is used, and otherwise equal class names mean relevant.
    query_embeddings
        The vectors of outside queries, of shape (n_queries, dimension), or a .npy or .npz file.
    count_query
        Count an indexed query among its own results and relevant photos, as many papers do.
    depth
        The length of each ranked list; by default, the whole collection.
    seed
        Assigns the folds.

    Returns
    -------
    A report. Queries with no relevant photo are not scored, and are counted in its `left_out`.

    Examples
    --------
    >>> from cbirlib import build_index
    >>> round(evaluate(build_index(method="hsv")).mean_average_precision, 2)
    0.43
    """
    if not isinstance(index, Index):
        raise TypeError(f"index must come from build_index, got {type(index).__name__}.")
    photos, positions, query_photos = index.photos, None, None
    if isinstance(queries, Collection | str | PathLike):
        query_photos = queries if isinstance(queries, Collection) else load_collection(queries)
    elif query_embeddings is not None:
        raise ValueError("query_embeddings needs queries, the collection that they describe.")
    else:
        positions = queries
    judgements = (
        None if ground_truth is None else load_ground_truth(ground_truth, photos, query_photos)
    )
    relevance = Relevance(photos, query_photos, judgements)
    k = len(photos) if depth is None else check_integer("depth", depth)

    if query_photos is not None:
        if query_embeddings is None:
            readable, features = extract_features(query_photos, index.method.descriptors)
            if readable is not query_photos:  # skipping a query shifts the later positions
                relevance = Relevance(photos, readable, judgements)
        else:
            features = [read_embeddings(query_embeddings, query_photos)]
        check_dimensions(index.pipeline, features, "each query")

    def search(pipeline: Pipeline, batch: Integers) -> Integers:
        if query_photos is None:
            encoded = pipeline.select(batch)
        else:
            encoded = pipeline.encode([table[batch] for table in features])
        exclude = None if count_query else relevance.own_positions[batch, None]
        return pipeline.kneighbors(encoded, k, exclude=exclude)[1]

    own_positions = relevance.own_positions
    folds, pipelines = np.zeros(len(own_positions), dtype=int), [index.pipeline]
    if (own_positions >= 0).any():
        photo_folds, fold_pipelines = fit_fold_pipelines(index, seed=seed)
        if len(fold_pipelines) > 1:
            folds = np.where(own_positions >= 0, photo_folds[own_positions] + 1, 0)
            pipelines += fold_pipelines
    return evaluate_rankings(
        relevance,
        lambda batch: apply_by_fold(search, pipelines, folds, batch),
        name=index.method.name,
        queries=positions,
        count_query=count_query,
        is_thread_safe=_is_thread_safe(index.method),
    )


def evaluate_distances(
    photos: Collection,
    distances: Floats | Callable[[Integers], Floats],
    *,
    name: str = "distances",
    queries: ArrayLike | None = None,
    count_query: bool = False,
) -> Report:
    """Score distances that you computed yourself.

    Parameters
    ----------
    photos
        A collection with labels or ground truth.
    distances
        A matrix of shape (n_photos, n_photos), or a function from positions to their rows.
        Infinity means that the photo was not retrieved.
    name
        What the report calls the method.
    queries, count_query
        As for `evaluate`, with queries from `photos` alone.

    Returns
    -------
    A report.

    Examples
    --------
    >>> photos = load_collection()
    >>> evaluate_distances(photos, photos.labels[:, None] != photos.labels).score("mAP")
    1.0
    """
    if not callable(distances) and np.shape(distances) != (len(photos), len(photos)):
        raise ValueError(
            f"distances must have shape ({len(photos)}, {len(photos)}), got {np.shape(distances)}."
        )
    get_rows = distances if callable(distances) else np.asarray(distances).__getitem__
    return evaluate_rankings(
        Relevance(photos),
        lambda batch: rank_others(
            get_rows(batch), None if count_query else batch, tie_order=photos.tie_order
        ),
        name=name,
        queries=queries,
        count_query=count_query,
    )


def evaluate_rankings(
    relevance: Relevance,
    search: Callable[[Integers], Integers],
    *,
    name: str,
    queries: ArrayLike | None = None,
    count_query: bool = False,
    is_thread_safe: bool = False,
) -> Report:
    """Score ranked lists, wherever they come from.

    Parameters
    ----------
    relevance
        The task's photos, queries and judgements.
    search
        A function from queries' positions, of shape (n_queries,), to their results, of shape
        (n_queries, depth): positions in the collection, best first, padded with -1.
    name, queries, count_query
        As for `evaluate_distances`. Unless `count_query`, `search` must leave each query out.
    is_thread_safe
        Whether `search` may run on several batches at once.

    Returns
    -------
    A report.
    """
    scored, left_out = select_queries(relevance, queries)
    photo_count = len(relevance.photos)
    has_grades = relevance.ground_truth is not None
    is_always_excluded = not count_query and (relevance.own_positions[scored] >= 0).all()

    def score_batch(batch: Integers) -> tuple[Integers, Integers, Integers, int]:
        results = search(batch)[:, : max(1, photo_count - is_always_excluded)]
        result_grades, depth = relevance.get_grades(batch, results), results.shape[1]
        stored_depth = depth if depth * len(scored) <= MAX_STORED_RESULTS else MIN_STORED_DEPTH
        hit_grades = result_grades[result_grades > 0] if has_grades else np.empty(0, dtype=int)
        top = results[:, :stored_depth].astype(np.int32)
        return np.packbits(result_grades, axis=1), hit_grades, top, depth

    batches = iterate_batches("Scoring", scored, _choose_batch_size(photo_count))
    is_large = len(scored) * photo_count >= _MIN_THREADED_CELLS
    scores = (map_in_threads if is_thread_safe and is_large else map)(score_batch, batches)
    hits, grades, top, depths = zip(*scores, strict=True)
    return Report(
        name=name,
        relevance=relevance,
        queries=scored,
        left_out=left_out,
        count_query=count_query,
        depth=depths[-1],
        top=np.concatenate(top),
        packed_hits=np.concatenate(hits),
        hit_grades=np.concatenate(grades) if has_grades else None,
    )


def _is_thread_safe(method: Method) -> bool:
    """Return whether the method has only stages that keep no per-query state, and no user code."""
    return (
        isinstance(method.search, ExactSearch | FaissSearch)
        and all(isinstance(stage, Diffusion) for stage in method.rerankers)
        and all(isinstance(part.metric, Distance) for part in method.parts)
    )


def _choose_batch_size(photo_count: int) -> int:
    """Return enough queries to fill diffusion's SIMD lanes, unless that takes too much memory."""
    if photo_count * _MATRIX_BATCH_SIZE <= _MAX_BATCH_CELLS:
        return max(_MATRIX_BATCH_SIZE, _BATCH_CELLS // photo_count)
    return 32 if photo_count * 32 <= _MAX_BATCH_CELLS else 16


def select_queries(relevance: Relevance, queries: ArrayLike | None = None) -> tuple[Integers, int]:
    """Return the positions of the queries that can be scored, and the number of the others."""
    photos, query_photos = relevance.photos, relevance.query_photos
    if relevance.ground_truth is None and len(classes := photos.count_classes()) == 1:
        raise ValueError(
            f"Scoring needs at least two classes, but the photos in {photos.root} have only the "
            f"class {next(iter(classes))!r}; give the directory of class subdirectories, or labels."
        )
    if queries is not None:
        requested = check_positions("queries", queries, len(query_photos))
        if len(np.unique(requested)) < len(requested):
            raise ValueError("queries repeats a position; give each once, or a mask of dtype bool.")
    else:
        requested = relevance.queries if query_photos is photos else np.arange(len(query_photos))
    scored = requested[relevance.counts[requested] > 0]
    if not len(scored):
        raise ValueError(
            "No query has a relevant photo; a class needs at least two photos, and outside "
            "queries need the collection's class names, or ground truth."
        )
    return scored, len(requested) - len(scored)


def rank_others(
    distances: ArrayLike,
    queries: Integers | None,
    n: int | None = None,
    *,
    tie_order: TieOrder | None = None,
) -> Integers:
    """Rank a collection by rows of distances, leaving each query out of its own results.

    Parameters
    ----------
    distances
        Of shape (n_queries, n_photos).
    queries
        Each row's own position, of shape (n_queries,), or None to leave nothing out.
    n
        The number of results; by default, all.
    tie_order
        The collection's.

    Returns
    -------
    Positions of shape (n_queries, n), nearest first, with -1 for a photo at infinity.
    """
    rows = np.asarray(distances)
    rows = rows.astype(np.result_type(rows, np.float32), copy=False)
    tie_order = tie_order or get_default_tie_order(rows.shape[-1])
    if rows.shape[1:] != (photo_count := len(tie_order.positions),):
        raise ValueError(f"distances must have {photo_count} columns, got shape {rows.shape}.")
    if not rows.min() > -np.inf:
        raise ValueError("distances must be numbers, but some are NaN or minus infinity.")
    exclude = None if queries is None else queries[:, None]
    k = min(photo_count if n is None else n, photo_count - (queries is not None))
    return Candidates(rows).select_nearest(k, tie_order, exclude=exclude)[1]
