"""The compiled loops of the large-collection search and of the diffusion stage."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import float32, intp, types, void
from numba.extending import intrinsic as numba_intrinsic
from numba.extending import models, register_model

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Integers

LANE_COUNT = 32
"""The number of queries that are diffused together, one in each SIMD lane."""

# Numba does not vectorise a loop as short as one row of lanes. These three intrinsics treat the row
# as one portable LLVM vector, which keeps its sum in registers: 4 times the speed of SciPy.
intrinsic: Callable[[Any], Any] = numba_intrinsic  # its stubs keep the typing context parameter
_VECTOR = ir.VectorType(ir.FloatType(), LANE_COUNT)


class _LanesType(types.Type):
    """The Numba type of a row of LANE_COUNT float32 values."""


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, lanes: models.PrimitiveModel(manager, lanes, _VECTOR))


def _get_row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    rows = builder.bitcast(data, _VECTOR.as_pointer())
    return builder.gep(rows, [arguments[1]], source_etype=_VECTOR)


@intrinsic
def _load_lanes(_typing_context: Any, array: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> Any:
        return builder.load(_get_row_pointer(context, builder, *call), align=4, typ=_VECTOR)

    return _LANES(array, intp), generate


@intrinsic
def _store_lanes(_typing_context: Any, array: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _get_row_pointer(context, builder, signature, arguments)
        builder.store(arguments[2], pointer, align=4)

    return void(array, intp, _LANES), generate


@intrinsic
def _add_scaled(_typing_context: Any, total: Any, factor: Any, lanes: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[1], ir.IntType(32)(0))
        zeros = ir.VectorType(ir.IntType(32), LANE_COUNT)(None)
        factors = builder.shuffle_vector(first, first, zeros)
        return builder.fadd(arguments[0], builder.fmul(factors, arguments[2]))

    return _LANES(_LANES, float32, _LANES), generate


@compile_kernel
def spread_lanes(
    offsets: Integers,
    columns: Integers,
    weights: Floats,
    step_sizes: Floats,
    in_place: bool,
    start: Floats,
) -> Floats:
    """Run `reranking.spread` on a CSR graph, for C-contiguous `start` of LANE_COUNT columns.

    With `in_place`, each row's update uses those of the rows before it in the same step.
    """
    previous, scores = np.zeros_like(start), start.copy()
    if in_place:
        scores = previous
    for step_size in step_sizes:
        for row in range(len(start)):
            before = _load_lanes(previous, row)
            change = _add_scaled(_load_lanes(start, row), -1, before)
            for edge in range(offsets[row], offsets[row + 1]):
                change = _add_scaled(change, weights[edge], _load_lanes(scores, columns[edge]))
            _store_lanes(previous, row, _add_scaled(before, step_size, change))
        previous, scores = scores, previous
    return scores


@compile_kernel
def spread_column(
    offsets: Integers,
    columns: Integers,
    weights: Floats,
    step_sizes: Floats,
    in_place: bool,
    start: Floats,
) -> Floats:
    """Return the same bits as one lane of `spread_lanes`, for `start` of one column."""
    initial = start.ravel()
    previous, scores = np.zeros_like(initial), initial.copy()
    if in_place:
        scores = previous
    for step_size in step_sizes:
        for row in range(len(initial)):
            change = initial[row] - previous[row]
            for edge in range(offsets[row], offsets[row + 1]):
                change += weights[edge] * scores[columns[edge]]
            previous[row] += step_size * change
        previous, scores = scores, previous
    return scores.reshape(start.shape)


@compile_kernel
def merge_smallest(
    values: Floats, ids: Integers, rows: Integers, best_values: Floats, best_ids: Integers
) -> None:
    """Merge ``values[i]``, labelled by `ids`, into row ``rows[i]`` of the sorted best so far.

    Of two equal values, the one with the lower id comes first.
    """
    last = best_values.shape[1] - 1
    for i, row in enumerate(rows):
        candidates, kept_values, kept_ids = values[i], best_values[row], best_ids[row]
        threshold = kept_values[last]
        for column in range(len(candidates)):
            if candidates[column] > threshold:
                continue
            entry, rank = (candidates[column], ids[column]), last
            if entry >= (threshold, kept_ids[last]):
                continue
            while rank > 0 and (kept_values[rank - 1], kept_ids[rank - 1]) > entry:
                kept_values[rank], kept_ids[rank] = kept_values[rank - 1], kept_ids[rank - 1]
                rank -= 1
            kept_values[rank], kept_ids[rank] = entry
            threshold = kept_values[last]


def select_smallest(values: Floats, k: int, ids: Integers) -> tuple[Floats, Integers]:
    """Return the `k` smallest values of each row, in order, and the `ids` of their columns."""
    best_values = np.full((len(values), k), np.inf, dtype=np.float32)
    best_ids = np.full((len(values), k), -1)
    merge_smallest(values, ids, np.arange(len(values)), best_values, best_ids)
    return best_values, best_ids


@compile_kernel
def multiply_codes(query: Integers, codes: Integers, products: Floats) -> None:
    """Fill `products` with ``codes @ query``, for at least 6 int8 rows and an int16 query."""
    # Four streams of rows keep more memory reads in flight than one. The last stream may overlap
    # the third. Numba would widen each sum to 64 bits, which does not vectorise.
    length = (len(codes) + 3) // 4
    for row in range(length):
        rows = row, row + length, row + 2 * length, row + len(codes) - length
        a, b, c, d = codes[rows[0]], codes[rows[1]], codes[rows[2]], codes[rows[3]]
        sum_a = sum_b = sum_c = sum_d = np.int32(0)
        for j in range(len(a)):
            sum_a, sum_b = np.int32(sum_a + query[j] * a[j]), np.int32(sum_b + query[j] * b[j])
            sum_c, sum_d = np.int32(sum_c + query[j] * c[j]), np.int32(sum_d + query[j] * d[j])
        products[rows[0]], products[rows[1]] = sum_a, sum_b
        products[rows[2]], products[rows[3]] = sum_c, sum_d
