"""Metrics of a ranked list of results. Taught in lessons 06 and 20.

`is_relevant` says of each result, nearest first, whether it is relevant. It has shape (n_results,)
for one query, which gives a float, or (n_queries, n_results), which gives one score for each.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib._utils.validation import check_integer, get_option


def precision_at(is_relevant: ArrayLike, n: int) -> Any:
    """Return the fraction of the first `n` results that are relevant.

    Parameters
    ----------
    is_relevant
        Booleans of shape (n_results,) or (n_queries, n_results).
    n
        The cut-off rank. Missing results count as not relevant.

    Returns
    -------
    A float, or an array of shape (n_queries,).

    Examples
    --------
    >>> precision_at([True, False, True, True], n=2)
    0.5
    """
    hits = _check_hits(is_relevant)
    return _unwrap_scalar(hits[..., : check_integer("n", n)].sum(axis=-1) / n)


def recall_at(is_relevant: ArrayLike, n: int, *, n_relevant: ArrayLike | None = None) -> Any:
    """Return the fraction of the relevant photos that are among the first `n` results.

    Parameters
    ----------
    is_relevant
        Booleans of shape (n_results,) or (n_queries, n_results).
    n
        The cut-off rank.
    n_relevant
        Each query's number of relevant photos in the collection, if the list lacks some.

    Returns
    -------
    A float, or an array of shape (n_queries,).

    Examples
    --------
    >>> recall_at([True, False, True, True], n=2, n_relevant=4)
    0.25
    """
    hits = _check_hits(is_relevant)
    retrieved = hits[..., : check_integer("n", n)].sum(axis=-1)
    return _unwrap_scalar(retrieved / _count_relevant(hits, n_relevant))


def average_precision(is_relevant: ArrayLike, *, n_relevant: ArrayLike | None = None) -> Any:
    """Return the mean, over all relevant photos, of the precision at each one's rank; 0 for a miss.

    Parameters
    ----------
    is_relevant
        Booleans of shape (n_results,) or (n_queries, n_results).
    n_relevant
        Each query's number of relevant photos in the collection, if the list lacks some.

    Returns
    -------
    A float, or an array of shape (n_queries,).

    Examples
    --------
    >>> average_precision([True, False, False, True])  # (1/1 + 2/4) / 2
    0.75
    """
    hits = _check_hits(is_relevant)
    queries, ranks = _find_hit_ranks(hits)
    hits_so_far = np.arange(1, len(ranks) + 1) - np.searchsorted(queries, queries)
    precision_sums = _sum_by_query(hits, queries, hits_so_far / ranks)
    return _unwrap_scalar(precision_sums / _count_relevant(hits, n_relevant))


def reciprocal_rank(is_relevant: ArrayLike) -> Any:
    """Return 1 divided by the rank of the first relevant result, or 0. Its mean is MRR.

    Parameters
    ----------
    is_relevant
        Booleans of shape (n_results,) or (n_queries, n_results).

    Returns
    -------
    A float, or an array of shape (n_queries,).

    Examples
    --------
    >>> reciprocal_rank([False, True, True])
    0.5
    """
    hits = _check_hits(is_relevant)
    return _unwrap_scalar((hits / np.arange(1, hits.shape[-1] + 1)).max(axis=-1, initial=0))


def ndcg(grades: ArrayLike, relevant_grades: ArrayLike, n: int | None = None) -> float:
    """Return one query's normalised discounted cumulative gain, with the grade as the gain.

    Parameters
    ----------
    grades
        The grade of each result, nearest first, of shape (n_results,); 0 is not relevant.
    relevant_grades
        The grades of all the query's relevant photos, retrieved or not, of shape (n_relevant,).
    n
        The cut-off rank, if any.

    Returns
    -------
    The list's DCG divided by that of the ideal order: from 0 to 1.

    Examples
    --------
    >>> round(ndcg([1, 0, 2], [2, 1]), 4)  # (1/1 + 2/2) / (2/1 + 1/log2(3))
    0.7602
    """

    def compute_dcg(gains: ArrayLike) -> float:
        gains = np.asarray(gains, dtype=float)[: None if n is None else check_integer("n", n)]
        return float((gains / np.log2(np.arange(len(gains)) + 2)).sum())

    ideal = compute_dcg(np.sort(relevant_grades)[::-1])
    return compute_dcg(grades) / ideal if ideal else 0.0


def nmrr(
    is_relevant: ArrayLike,
    *,
    n_relevant: ArrayLike | None = None,
    most_relevant: int | None = None,
    form: str = "mpeg7",
) -> Any:
    """Return the normalised modified retrieval rank: 0 is perfect. Its mean is ANMRR.

    A relevant photo is a miss after rank K = min(4 × `n_relevant`, 2 × `most_relevant`).

    Parameters
    ----------
    is_relevant
        Booleans of shape (n_results,) or (n_queries, n_results).
    n_relevant
        Each query's number of relevant photos in the collection, if the list lacks some.
    most_relevant
        The largest `n_relevant` of any query (GTM); by default, of the queries given.
    form
        A miss counts as rank 1.25 K in "mpeg7", and as K + 1 in Saad et al.'s "paper".

    Returns
    -------
    A float from 0 to 1, or an array of shape (n_queries,).

    Examples
    --------
    >>> round(nmrr([True, False, True, False]), 4)  # (2 − 1.5) / (1.25 × 4 − 1.5)
    0.1429
    """
    hits = _check_hits(is_relevant)
    total = _count_relevant(hits, n_relevant)
    limit = np.minimum(4 * total, 2 * (most_relevant or total.max()))
    miss_rank = get_option("form of ANMRR", form, {"mpeg7": 1.25 * limit, "paper": limit + 1})
    queries, ranks = _find_hit_ranks(hits)
    is_within_limit = ranks <= np.ravel(limit)[queries]
    saved = _sum_by_query(hits, queries, is_within_limit * (np.ravel(miss_rank)[queries] - ranks))
    mean_rank, ideal_rank = miss_rank - saved / total, (1 + total) / 2
    return _unwrap_scalar((mean_rank - ideal_rank) / (miss_rank - ideal_rank))


def _check_hits(is_relevant: ArrayLike) -> Booleans:
    hits = np.asarray(is_relevant)
    if hits.ndim not in (1, 2) or (hits.dtype != bool and not np.isin(hits, (0, 1)).all()):
        raise ValueError("is_relevant must hold True or False for each result, one row a query.")
    return hits.astype(bool, copy=False)


def _count_relevant(hits: Booleans, n_relevant: ArrayLike | None) -> Integers:
    retrieved = np.count_nonzero(hits, axis=-1)
    total = np.broadcast_to(retrieved if n_relevant is None else n_relevant, np.shape(retrieved))
    if (total < np.maximum(retrieved, 1)).any():
        raise ValueError("n_relevant must be at least 1, and at least the number of hits listed.")
    return total


def _find_hit_ranks(hits: Booleans) -> tuple[Integers, Integers]:
    """Return the query and the rank, from 1, of each relevant result."""
    queries, columns = np.divmod(np.flatnonzero(hits), hits.shape[-1])
    return queries, columns + 1


def _sum_by_query(hits: Booleans, queries: Integers, values: Floats) -> Floats:
    return np.bincount(queries, values, len(np.atleast_2d(hits))).reshape(hits.shape[:-1])


def _unwrap_scalar(scores: Any) -> Any:
    return scores if np.ndim(scores) else float(scores)
