"""The decomposition of a distance into per-bin contributions. Taught in lesson 05.

L1 and chi-squared are sums with one term for each bin, and that term is the bin's contribution.
Each other distance is an increasing function of such a sum, and is apportioned by its terms:

- L2: (a − b)², since it is the square root of their sum.
- Cosine: (a − b)² at unit norm, since it is half their sum.
- Intersection: abs(a − b) at unit sum, since it is half their sum.
- Bhattacharyya: (√a − √b)² at unit sum, since it is −ln(1 − half their sum).

The two edge distances are first apportioned among all 150 bins. A global or semi-global bin is a
mean of local bins. Its contribution goes to those of them whose difference has the same sign as
the mean's, in proportion to their differences.
"""

from collections.abc import Callable

import numpy as np
from numpy.linalg import norm
from numpy.typing import ArrayLike

from cbirlib import distances
from cbirlib._utils.normalisation import divide_rows, normalise_l1
from cbirlib._utils.typing import Floats
from cbirlib.edges import MPEG7_WEIGHTS, extended_bins, split_scales


def bin_contributions(a: ArrayLike, b: ArrayLike, distance: Callable[..., float]) -> Floats:
    """Compute what each bin contributes to ``distance(a, b)``.

    Parameters
    ----------
    a, b
        Vectors of shape (dimension,).
    distance
        A distance of `cbirlib.distances`.

    Returns
    -------
    Non-negative contributions of shape (dimension,) that sum to the distance.

    Examples
    --------
    >>> bin_contributions([0, 0], [3, 4], distances.l1)
    array([3., 4.])
    >>> bin_contributions([0, 0], [3, 4], distances.l2)  # 5, in the ratio 9 to 16
    array([1.8, 3.2])
    """
    if not is_decomposable(distance):
        raise ValueError(
            f"distance must be one of cbirlib.distances ({', '.join(d.__name__ for d in _TERMS)}), "
            f"got {getattr(distance, '__name__', distance)!r}."
        )
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if a.shape != b.shape:
        raise ValueError(f"a and b must have the same shape, got {a.shape} and {b.shape}.")
    return _apportion(distance(a, b), _TERMS[distance](a, b))


def is_decomposable(distance: Callable[..., float]) -> bool:
    """Return whether `bin_contributions` supports `distance`."""
    return any(distance is supported for supported in _TERMS)


def _apportion(total: float, terms: Floats) -> Floats:
    # Two empty histograms differ in no bin, but can be at a positive distance: split it equally.
    return total * normalise_l1(terms if terms.any() else np.ones_like(terms))


def _normalise_l2(values: Floats) -> Floats:
    return divide_rows(values, norm(values, axis=-1))


def _compute_modified_euclidean_terms(a: Floats, b: Floats) -> Floats:
    scales = split_scales(extended_bins(a - b))
    terms = np.concatenate([_apportion(float(norm(scale)), scale**2) for scale in scales])
    return _assign_to_local_bins(terms, a - b)


def _compute_mpeg7_terms(a: Floats, b: Floats) -> Floats:
    return _assign_to_local_bins(MPEG7_WEIGHTS * np.abs(extended_bins(a - b)), a - b)


def _assign_to_local_bins(terms: Floats, differences: Floats) -> Floats:
    """Map the terms of the extended bins to the local bins."""
    summands = extended_bins(np.diag(differences))  # of each extended difference, by local bin
    summands = np.maximum(summands * np.sign(summands.sum(axis=0)), 0)
    return terms @ normalise_l1(summands.T)


_TERMS: dict[Callable[..., float], Callable[[Floats, Floats], Floats]] = {
    distances.l1: lambda a, b: np.abs(a - b),
    distances.l2: lambda a, b: (a - b) ** 2,
    distances.cosine: lambda a, b: (_normalise_l2(a) - _normalise_l2(b)) ** 2,
    distances.intersection: lambda a, b: np.abs(normalise_l1(a) - normalise_l1(b)),
    distances.chi_squared: lambda a, b: (a - b) ** 2 / np.where(a + b > 0, a + b, 1),
    distances.bhattacharyya: lambda a, b: (normalise_l1(a) ** 0.5 - normalise_l1(b) ** 0.5) ** 2,
    distances.modified_euclidean: _compute_modified_euclidean_terms,
    distances.mpeg7_edge: _compute_mpeg7_terms,
}
