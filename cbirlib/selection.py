"""Feature selection: keeping the bins that discriminate between classes. Taught in lesson 07."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Integers
from cbirlib._utils.validation import check_integer, check_range

KEEP = 0.35
FOLDS = 5


def bin_scores(features: ArrayLike, labels: ArrayLike) -> Floats:
    """Compute each bin's chi-squared score: how unevenly its total is spread over the classes.

    Parameters
    ----------
    features
        One histogram per image, of shape (image_count, bin_count).
    labels
        Each image's class, of shape (image_count,).

    Returns
    -------
    Scores of shape (bin_count,). A bin that is always empty scores minus infinity.

    Examples
    --------
    >>> bin_scores([[4, 1, 0], [0, 1, 0]], ["cat", "dog"])
    array([  4.,   0., -inf])
    """
    from sklearn.feature_selection import chi2  # slow to import, and most searches never need it

    if len(np.unique(labels)) < 2:
        raise ValueError("Bin selection requires labels of at least two classes; pass keep=1.")
    with np.errstate(invalid="ignore"):
        scores, _ = chi2(np.asarray(features, dtype=float), labels)
    return np.where(np.isnan(scores), -np.inf, scores)


def best_bins(features: ArrayLike, labels: ArrayLike, *, keep: float = KEEP) -> Integers:
    """Select the bins with the highest `bin_scores`.

    Parameters
    ----------
    features
        One histogram per image, of shape (image_count, bin_count).
    labels
        Each image's class, of shape (image_count,).
    keep
        The fraction of the bins to keep, in [0, 1].

    Returns
    -------
    Sorted bin indices, of shape (round(keep * bin_count),), and at least one.

    Examples
    --------
    >>> best_bins([[0, 1, 4, 2], [0, 1, 0, 0]], ["cat", "dog"], keep=0.5)
    array([2, 3])
    """
    keep = check_range("keep", keep, 0, 1)
    scores = bin_scores(features, labels)
    bin_count = max(1, round(keep * len(scores)))
    return np.sort(np.argsort(-scores, kind="stable")[:bin_count])


def stratified_folds(labels: ArrayLike, *, folds: int = FOLDS, seed: int = 0) -> Integers:
    """Assign images to cross-validation folds with similar class proportions.

    Parameters
    ----------
    labels
        Each image's class, of shape (image_count,).
    folds
        The number of folds. It is reduced to the size of the largest class.
    seed
        The seed of the shuffle.

    Returns
    -------
    Each image's fold index, of shape (image_count,).

    Examples
    --------
    >>> np.bincount(stratified_folds(["cat"] * 10 + ["dog"] * 5))
    array([3, 3, 3, 3, 3])
    """
    from sklearn.model_selection import StratifiedKFold

    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if sizes.max() < 2:
        raise ValueError("Cross-validation requires a class with at least two photos.")
    fold_count = min(check_integer("folds", folds, low=2), sizes.max())
    splits = StratifiedKFold(fold_count, shuffle=True, random_state=seed).split(classes, classes)
    fold_indices = np.empty(len(classes), dtype=int)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a class may miss a fold
        for fold, (_, held_out) in enumerate(splits):
            fold_indices[held_out] = fold
    return fold_indices
