"""Bhandi and Sumithra Devi's future work: tuned regions, and added texture and shape."""

from functools import partial

import numpy as np
import pandas as pd

from cbirlib._utils.typing import Floats, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.relevance import Relevance
from cbirlib.distances import chi_squared
from cbirlib.evaluation.report import Report
from cbirlib.evaluation.runner import evaluate, evaluate_distances, rank_others
from cbirlib.fusion import weighted_sum
from cbirlib.histograms import region_histograms
from cbirlib.regions import REGION_NAMES, area_coefficients
from cbirlib.retrieval.building import build_indexes
from cbirlib.retrieval.extraction import extract_features
from cbirlib.retrieval.registry import fuse, make_method
from cbirlib.selection import stratified_folds
from cbirlib.studies.bhandi import NS

BORDERS = (1 / 16, 1 / 8, 3 / 16, 1 / 4, 1 / 3)


def with_texture_and_shape(photos: Collection) -> dict[str, Report]:
    """Evaluate method 3 fused with texture (LBP), with shape (EHD), and with both.

    Parameters
    ----------
    photos
        A collection with classes.

    Returns
    -------
    Three reports, by title.
    """
    area, texture, shape = map(make_method, ("area", "lbp", "ehd"))
    methods = [fuse(area, texture), fuse(area, shape), fuse(area, texture, shape)]
    titles = [f"method 3 + {added}" for added in ("texture", "shape", "texture + shape")]
    return dict(zip(titles, map(evaluate, build_indexes(photos, methods)), strict=True))


def tuned_regions(photos: Collection, *, seed: int = 0) -> tuple[Report, pd.DataFrame]:
    """Cross-fit the border and the five region weights, keeping all bins.

    Parameters
    ----------
    photos
        A collection with classes.
    seed
        Assigns the folds.

    Returns
    -------
    The report, and a table of the border and weights that each fold was scored with.
    """
    photos, tables = extract_features(
        photos, [partial(region_histograms, border=b) for b in BORDERS]
    )
    if photos.labels is None:
        raise ValueError("tuned_regions needs class labels, and photos has none.")
    relevance, folds = Relevance(photos), stratified_folds(photos.labels, seed=seed)
    best_score = np.full(folds.max() + 1, -1.0)
    fold_settings = np.empty((len(best_score), 6))
    distances = np.empty((len(photos), len(photos)), dtype=np.float32)
    for border, table in zip(BORDERS, tables, strict=True):
        # Chi-squared is linear in a region's weight, so weights can scale the distances.
        regions = [np.asfortranarray(region) for region in np.hsplit(table, 5)]
        parts = np.array([chi_squared.prepare(region)(region) for region in regions])
        for fold in range(len(best_score)):
            training = np.flatnonzero((folds != fold) & (photos.labels != ""))
            initial_weights = area_coefficients(border=border)
            score, weights = _optimise_weights(
                parts[:, training][:, :, training], training, relevance, initial_weights
            )
            if score > best_score[fold]:
                best_score[fold], fold_settings[fold] = score, (border, *weights)
                distances[folds == fold] = weighted_sum([*parts[:, folds == fold]], weights=weights)
    index = pd.RangeIndex(1, len(best_score) + 1, name="fold")
    choices = pd.DataFrame(fold_settings, index, ["border", *REGION_NAMES["pinwheel"]])
    return evaluate_distances(photos, distances, name="tuned regions"), choices


def _optimise_weights(
    parts: Floats, training: Integers, relevance: Relevance, weights: Floats
) -> tuple[float, Floats]:
    """Run one pass of coordinate ascent on mean precision, halving or doubling each weight."""
    parts = np.ascontiguousarray(parts)

    def compute_precision(weights: Floats) -> float:
        fused = np.tensordot(weights.astype(np.float32), parts, axes=1)
        hits = relevance.is_relevant(
            training, training[rank_others(fused, np.arange(len(training)), max(NS))]
        )
        return float(np.mean([hits[:, :n].sum(axis=1) / n for n in NS]))

    best_score = compute_precision(weights)
    for region in (4, 0, 2, 1, 3):  # the centre matters most, so it goes first
        for factor in (0.5, 2):
            candidate = weights * np.where(np.arange(5) == region, factor, 1)
            if (score := compute_precision(candidate)) > best_score:
                best_score, weights = score, candidate
                break
    return best_score, weights / weights.sum()
