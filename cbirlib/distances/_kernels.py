"""The compiled per-bin sums behind the distances.

Nearly every distance is a sum over bins of one term. A *scan* is a distance bound to one feature
matrix: it maps queries of shape (query_count, dimension) to distances of shape (query_count,
row_count). No scan uses a matrix product, whose rounding depends on a row's position: identical
rows must get identical distances, so that they tie exactly.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from cbirlib._utils.jit import compile_kernel, make_read_only
from cbirlib._utils.typing import Floats, Integers

type Scan = Callable[[Floats], Floats]

ABSOLUTE, SQUARED, RELATIVE, PRODUCT, MINIMUM, CHI_SQUARED = range(6)
_BLOCK_ROWS, _BLOCK_BINS = 2048, 512  # a block stays in the CPU cache from one query to the next


def prepare_sum(term: int, features: Floats) -> Scan:
    """Return the scan that sums `term` over the bins of each query and each row of `features`.

    It is fastest on column-major features (`np.asfortranarray`), as an index stores them.
    """
    is_column_major = features.flags.f_contiguous and len(features) > 1
    table = make_read_only(features.T if is_column_major else features)
    kernel = _sum_column_major if is_column_major else _sum_row_major

    def scan(queries: Floats) -> Floats:
        sums = np.zeros((len(queries), len(features)), dtype=features.dtype)
        queries = queries.astype(features.dtype, copy=False)
        if is_column_major and len(queries) > 1:
            for start in range(0, len(table), _BLOCK_BINS):
                bins = slice(start, start + _BLOCK_BINS)
                kernel(term, make_read_only(queries[:, bins]), table[bins], sums)
        else:
            kernel(term, make_read_only(queries), table, sums)
        return sums

    if not (is_column_major and term == CHI_SQUARED):
        return scan
    # The kernel subtracts each row's total. Summing that total in the same order cancels the
    # rounding error, so identical rows are at distance exactly 0.
    totals = prepare_sum(PRODUCT, features)(np.ones((1, features.shape[1])))
    return lambda queries: np.maximum(scan(queries) + totals, 0)


@compile_kernel
def _compute_term(term: int, a: Any, b: Any) -> Any:
    if term == ABSOLUTE:
        return abs(a - b)
    if term == SQUARED:
        return (a - b) * (a - b)
    if term == RELATIVE:
        return abs(a - b) / (np.float32(1) + a + b)
    if term == PRODUCT:
        return a * b
    if term == MINIMUM:
        return min(a, b)
    return (a - b) * (a - b) / max(a + b, np.float32(1e-37))  # 0 / 0 is 0


@compile_kernel
def _sum_column_major(term: int, queries: Floats, columns: Floats, sums: Floats) -> None:
    # One bin of many rows is contiguous, so the inner loop vectorises. Histograms are sparse, and
    # a zero query bin can be skipped: it adds 0 to a product or a minimum, and the row's own
    # value to chi-squared.
    block_size = columns.shape[1] if len(queries) == 1 else _BLOCK_ROWS
    for start in range(0, columns.shape[1], block_size):
        rows = slice(start, start + block_size)
        for query in range(len(queries)):
            a, block = queries[query], sums[query, rows]
            bins = np.flatnonzero(a) if term >= PRODUCT else np.arange(len(a))
            unrolled_count = (
                _sum_chi_squared_unrolled(a, bins, columns, rows, block)
                if term == CHI_SQUARED
                else 0
            )
            for bin_index in bins[unrolled_count:]:
                value, b = a[bin_index], columns[bin_index, rows]
                if term == CHI_SQUARED:
                    for p in range(len(block)):
                        block[p] += _compute_excess(value, b[p])
                else:
                    for p in range(len(block)):
                        block[p] += _compute_term(term, value, b[p])


@compile_kernel
def _sum_chi_squared_unrolled(
    a: Floats, bins: Integers, columns: Floats, rows: slice, block: Floats
) -> int:
    """Add four bins per pass, which doubles the speed, and return the number of bins added."""
    for first in range(0, len(bins) - 3, 4):
        i, j, k, m = bins[first : first + 4]
        ai, aj, ak, am = a[i], a[j], a[k], a[m]
        bi, bj, bk, bm = columns[i, rows], columns[j, rows], columns[k, rows], columns[m, rows]
        for p in range(len(block)):
            total = block[p] + _compute_excess(ai, bi[p]) + _compute_excess(aj, bj[p])
            block[p] = total + _compute_excess(ak, bk[p]) + _compute_excess(am, bm[p])
    return len(bins) // 4 * 4


@compile_kernel
def _compute_excess(a: float, b: float) -> float:
    """Return the chi-squared term minus `b`, which is its value for ``a == 0``."""
    return _compute_term(CHI_SQUARED, a, b) - b


@partial(compile_kernel, fastmath={"reassoc"})
def _sum_row_major(term: int, queries: Floats, rows: Floats, sums: Floats) -> None:
    # For a single use, a transpose costs more than it saves. "reassoc" lets LLVM vectorise the
    # reduction.
    for query in range(len(queries)):
        for row in range(len(rows)):
            a, b, total = queries[query], rows[row], sums[query, row]
            for bin_index in range(len(a)):
                total += _compute_term(term, a[bin_index], b[bin_index])
            sums[query, row] = total
