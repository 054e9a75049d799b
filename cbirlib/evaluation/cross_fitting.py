"""Cross-fitting: whatever is fitted on labels never sees the label of the query that it serves."""

from collections.abc import Callable, Sequence

import numpy as np

from cbirlib._utils.typing import Floats, Integers
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.pipeline import Pipeline
from cbirlib.selection import stratified_folds


def fit_fold_pipelines(index: Index, *, seed: int = 0) -> tuple[Integers, list[Pipeline]]:
    """Return each photo's fold, and for each fold a pipeline fitted without that fold's labels.

    A method that fits nothing on labels has one fold.
    """
    labels = index.photos.labels
    if not index.method.uses_labels or labels is None:
        return np.zeros(len(index), dtype=int), [index.pipeline]
    folds = stratified_folds(labels, seed=seed)
    return folds, [
        Pipeline(
            index.method,
            index.features,
            labels=np.where(folds == fold, "", labels),
            tie_order=index.photos.tie_order,
        )
        for fold in range(folds.max() + 1)
    ]


def apply_by_fold[Model, Rows: (Floats, Integers)](
    function: Callable[[Model, Integers], Rows],
    models: Sequence[Model],
    folds: Integers,
    positions: Integers,
) -> Rows:
    """Return ``function(model, positions)`` with each position given to its own fold's model.

    Parameters
    ----------
    function
        Returns one row for each position.
    models
        For each fold, what was fitted on the other folds.
    folds
        Each photo's fold, of shape (n_photos,).
    positions
        The queries, of shape (n_queries,).

    Examples
    --------
    >>> apply_by_fold(np.multiply, [10, 100], np.array([1, 0, 1]), np.array([2, 1]))
    array([200,  10])
    """
    query_folds = folds[positions]
    groups = [
        function(models[fold], positions[query_folds == fold]) for fold in np.unique(query_folds)
    ]
    if len(groups) == 1:
        return groups[0]
    return np.concatenate(groups)[np.argsort(np.argsort(query_folds, kind="stable"))]
