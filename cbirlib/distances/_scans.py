"""Each distance of `definitions` expressed through the compiled sums of `_kernels`.

A ``prepare_`` function does the work that depends on the features alone, once per index, and
returns the scan. The tests compare every scan with its formula.
"""

import numpy as np
from numpy.linalg import norm

from cbirlib._utils.normalisation import check_non_negative, divide_rows, normalise_l1
from cbirlib._utils.typing import Floats
from cbirlib.distances._kernels import (
    ABSOLUTE,
    CHI_SQUARED,
    MINIMUM,
    PRODUCT,
    SQUARED,
    Scan,
    prepare_sum,
)
from cbirlib.edges import MPEG7_WEIGHTS, extended_bins, split_scales


def prepare_l1(features: Floats) -> Scan:
    return prepare_sum(ABSOLUTE, features)


def prepare_l2(features: Floats) -> Scan:
    scan = prepare_sum(SQUARED, features)
    return lambda queries: np.sqrt(scan(queries))


def prepare_half_squared_l2(features: Floats) -> Scan:
    scan = prepare_sum(SQUARED, features)
    return lambda queries: scan(queries) / 2


def prepare_cosine(features: Floats) -> Scan:
    scan = prepare_sum(PRODUCT, divide_rows(features, norm(features, axis=1)))
    return lambda queries: np.maximum(1 - scan(divide_rows(queries, norm(queries, axis=1))), 0)


def prepare_intersection(features: Floats) -> Scan:
    scan = prepare_sum(MINIMUM, normalise_l1(features))
    return lambda queries: np.maximum(1 - scan(normalise_l1(queries)), 0)


def prepare_chi_squared(features: Floats) -> Scan:
    scan = prepare_sum(CHI_SQUARED, check_non_negative(features))
    return lambda queries: scan(check_non_negative(queries)) / 2


def prepare_bhattacharyya(features: Floats) -> Scan:
    scan = prepare_sum(PRODUCT, np.sqrt(normalise_l1(features)))
    # abs(), because negating log(1) would give -0.0.
    return lambda queries: np.abs(np.log(scan(np.sqrt(normalise_l1(queries))).clip(1e-12, 1)))


def prepare_modified_euclidean(features: Floats) -> Scan:
    scans = [prepare_l2(np.asfortranarray(bins)) for bins in split_scales(extended_bins(features))]
    return lambda queries: np.add.reduce(
        [scan(bins) for scan, bins in zip(scans, split_scales(extended_bins(queries)), strict=True)]
    )


def prepare_mpeg7_edge(features: Floats) -> Scan:
    weights = MPEG7_WEIGHTS.astype(features.dtype)
    scan = prepare_l1(np.asfortranarray(extended_bins(features) * weights))
    return lambda queries: scan(extended_bins(queries) * weights)
