"""Ablations and evaluations of the ensemble, feedback and fitted weights.

Taught in lessons 12 and 13. ``python -m cbirlib.studies.beyond [PHOTOS] [--dinov2]`` prints them.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd
import typer

from cbirlib._utils.sampling import sample_indices
from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_integer
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection
from cbirlib.datasets.relevance import Relevance
from cbirlib.evaluation import precision_at
from cbirlib.evaluation.cross_fitting import apply_by_fold
from cbirlib.evaluation.report import Report, compare
from cbirlib.evaluation.runner import evaluate, evaluate_distances, evaluate_rankings
from cbirlib.retrieval.building import build_index
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.methods.beyond import ENSEMBLE_PARTS
from cbirlib.retrieval.registry import fuse
from cbirlib.selection import stratified_folds
from cbirlib.weighting import fit_weights

FUSED_METHODS = ("hsv", "ehd", "lbp", "correlogram")


def remove_reranking(index: Index) -> Index:
    """Return an index of the same photos and features, without re-rankers."""
    return Index(index.photos, replace(index.method, rerankers=()), index.features)


def ablation(index: Index) -> pd.DataFrame:
    """Evaluate an ensemble with each component removed in turn.

    Parameters
    ----------
    index
        Built with the method "ensemble".

    Returns
    -------
    A `compare` table: the ensemble, then one row without each descriptor, whitening and re-ranking.
    """
    method, variants = index.method, {"ensemble": index}
    for number, name in enumerate(ENSEMBLE_PARTS):
        kept = [other for other in range(len(method.parts)) if other != number]
        ablated = replace(method, parts=tuple(method.parts[other] for other in kept))
        features = [index.features[other] for other in kept]
        variants[f"without {name}"] = Index(index.photos, ablated, features)
    unwhitened_distances = ("l2", "chi_squared", "chi_squared", "chi_squared")
    parts = tuple(
        replace(p, distance=name)
        for p, name in zip(method.parts, unwhitened_distances, strict=True)
    )
    variants["without whitening"] = Index(
        index.photos, replace(method, parts=parts), index.features
    )
    variants["without re-ranking"] = remove_reranking(index)
    return compare({name: evaluate(variant) for name, variant in variants.items()})


def evaluate_outside_queries(index: Index, *, seed: int = 0) -> pd.DataFrame:
    """Return P@20 and mAP when each of five folds queries an index of the other four.

    No stage is fitted on a query, and the neighbour graph does not contain it.
    """

    def evaluate_fold(held_out: Integers, training: Integers) -> Report:
        photos = index.photos.subset(training)
        pipeline = Index(photos, index.method, index.pipeline.select(training).features).pipeline

        def search(batch: Integers) -> Integers:
            queries = pipeline.encode(index.pipeline.select(held_out[batch]).features)
            return pipeline.kneighbors(queries, len(photos))[1]

        relevance = Relevance(photos, index.photos.subset(held_out))
        return evaluate_rankings(relevance, search, name=index.method.name)

    reports = [evaluate_fold(*split) for split in _split_folds(index.photos, seed)]
    means = {m: np.concatenate([r.scores(m) for r in reports]).mean() for m in ("P@20", "mAP")}
    return pd.DataFrame(means, [index.method.name])


def simulated_feedback(index: Index, *, shown: int = 20) -> pd.DataFrame:
    """Measure relevance feedback on the residual collection.

    A simulated user marks every result of the first page by its class. The second page excludes
    the first, so ranking the marked photos first gains nothing.

    Parameters
    ----------
    index
        An index of photos with classes or ground truth.
    shown
        The number of results on a page.

    Returns
    -------
    Each query's precision on the second page, in the columns "no feedback" and "feedback".

    Examples
    --------
    >>> from cbirlib import build_index
    >>> simulated_feedback(build_index(method="hsv"), shown=5).shape
    (193, 2)
    """
    shown, relevance = check_integer("shown", shown), Relevance(index.photos)
    queries, rows = np.flatnonzero(relevance.counts), []
    for query in queries[:, None]:
        position = int(query[0])
        first_page, second_page = np.split(index.search(position, 2 * shown).positions, [shown])
        is_relevant = relevance.is_relevant(query, first_page[None])[0]
        right, wrong = first_page[is_relevant].tolist(), first_page[~is_relevant].tolist()
        revised = index.search(position, 2 * shown, right=right, wrong=wrong).positions
        pages = np.array([second_page, revised[~np.isin(revised, first_page)][:shown]])
        rows.append(precision_at(relevance.is_relevant(query.repeat(2), pages), shown))
    return pd.DataFrame(rows, pd.Index(queries, name="query"), ["no feedback", "feedback"])


def fitted_weights(index: Index, *, seed: int = 0) -> pd.DataFrame:
    """Compare a fusion's given weights with cross-fitted ones.

    Parameters
    ----------
    index
        A fusion of photos with classes, with no re-ranking and no bin selection.
    seed
        Assigns the folds.

    Returns
    -------
    A `compare` table with the rows "given" and "fitted". The columns w1, w2, … hold the normalised
    weights; the fitted ones are averaged over the folds.

    Examples
    --------
    >>> from cbirlib import build_index
    >>> fitted_weights(build_index(method="ycbcr+ehd"))["w1"]["given"].item()
    0.5
    """
    pipeline, photos = index.pipeline, index.photos
    search = pipeline.exact_search
    relevance, scales = Relevance(photos), search.scales
    if len(scales) < 2 or index.method.rerankers or index.method.uses_labels:
        raise ValueError(
            "index must be a fusion with no re-ranking and no bin selection, got "
            f"{index.method.name}; make one with fuse."
        )
    folds, fold_weights = np.zeros(len(index), dtype=int), []
    for fold, (held_out, training) in enumerate(_split_folds(photos, seed)):
        is_query = np.random.default_rng(seed).permutation(len(training)) % 4 == 0
        queries, database = training[is_query], training[~is_query]
        queries = queries[sample_indices(len(queries), pairs=100 * len(queries))]
        parts = np.array(search.compute_part_distances(pipeline.select(queries)))[:, :, database]
        is_relevant = relevance.is_relevant(queries, np.tile(database, (len(queries), 1)))
        fold_weights.append(fit_weights(parts / scales[:, None, None], is_relevant))
        folds[held_out] = fold

    def compute_distances(weights: Floats, positions: Integers) -> Floats:
        return search.fuse(
            search.compute_part_distances(pipeline.select(positions)), weights.tolist()
        )

    def compute_cross_fitted_distances(positions: Integers) -> Floats:
        return apply_by_fold(compute_distances, fold_weights, folds, positions)

    table = compare(
        {
            "given": evaluate(index),
            "fitted": evaluate_distances(photos, compute_cross_fitted_distances),
        }
    )
    given_weights = np.divide(index.method.weights, sum(index.method.weights))
    for number, pair in enumerate(
        zip(given_weights, np.mean(fold_weights, axis=0), strict=True), start=1
    ):
        table[f"w{number}"] = list(pair)
    return table.rename_axis("weights")


def generate_tables(
    photos: Collection, *, dinov2: bool = False
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each measurement's title and table. `dinov2` needs the `deep` extra."""
    names = ["ycbcr+ehd", "hsv", "area-all", "ensemble", *["dinov2"] * dinov2]
    indexes = {name: build_index(photos, name) for name in names}
    reports = {}
    for name, index in indexes.items():
        if index.method.rerankers:
            reports[f"{name}, not re-ranked"] = evaluate(remove_reranking(index))
        reports[name] = evaluate(index)
    yield "Every photo as a query", compare(reports)
    yield "Queries outside the index", pd.concat(map(evaluate_outside_queries, indexes.values()))
    yield "What each part adds", ablation(indexes["ensemble"])
    second_pages = {name: simulated_feedback(index).mean() for name, index in indexes.items()}
    yield "Precision of the second 20 results", pd.DataFrame(second_pages).T
    yield (
        f"Weights for {', '.join(FUSED_METHODS)}",
        fitted_weights(build_index(photos, fuse(*FUSED_METHODS))),
    )


def _split_folds(photos: Collection, seed: int) -> Iterator[tuple[Integers, Integers]]:
    """Yield each fold's held-out and training positions. Unlabelled photos are in neither."""
    if photos.labels is None or photos.ground_truth is not None:
        raise ValueError("Stratified folds need photos with classes and no ground truth.")
    labelled = np.flatnonzero(photos.labels != "")
    folds = stratified_folds(photos.labels[labelled], seed=seed)
    for fold in range(folds.max() + 1):
        yield labelled[folds == fold], labelled[folds != fold]


def main(photos: Annotated[str | None, typer.Argument()] = None, dinov2: bool = False) -> None:
    """Measure the ensemble, feedback and fitted weights on PHOTOS, or on the starter photos."""
    try:
        for title, table in generate_tables(load_collection(photos), dinov2=dinov2):
            print(f"{title}\n{table.to_string(float_format='{:.3f}'.format)}\n")
    except (ImportError, OSError, ValueError) as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    typer.run(main)
