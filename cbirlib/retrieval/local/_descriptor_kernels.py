"""Compiled loops over uint8 descriptors. Integer arithmetic makes every result exact."""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats, Integers

type Bytes = NDArray[np.uint8]

DIMENSION = 128
NO_DISTANCE = np.iinfo(np.int32).max


def _generate_count_bits(_typing_context: Any, _value: Any) -> Any:
    """LLVM's population count, which Numba does not expose."""
    return numba.uint64(numba.uint64), lambda _, builder, __, values: builder.ctpop(values[0])


_count_bits: Any = intrinsic(_generate_count_bits)


@compile_kernel
def _compute_squared_distance(a: Bytes, a_row: int, b: Bytes, b_row: int) -> Any:
    # A constant length and narrow casts let LLVM use packed 16-bit multiply-adds.
    total = np.int32(0)
    for i in range(DIMENSION):
        difference = np.int32(np.int32(a[a_row, i]) - np.int32(b[b_row, i]))
        total = np.int32(total + difference * difference)
    return total


@compile_kernel
def _insert_sorted(distances: Integers, indices: Integers, distance: int, index: int) -> None:
    slot = len(distances) - 1
    while slot > 0 and distances[slot - 1] > distance:
        distances[slot], indices[slot] = distances[slot - 1], indices[slot - 1]
        slot -= 1
    distances[slot], indices[slot] = distance, index


@compile_kernel
def search_tree(
    descriptors: Bytes, branches: Bytes, leaves: Bytes, probe_count: int, word_count: int
) -> Integers:
    """Return the `word_count` nearest leaves under each row's `probe_count` nearest branches."""
    branching = len(branches)
    words = np.zeros((len(descriptors), word_count), dtype=np.uint16)
    probed = np.zeros(probe_count, dtype=np.uint16)
    branch_distances = np.empty(probe_count, dtype=np.int32)
    leaf_distances = np.empty(word_count, dtype=np.int32)
    for row in range(len(descriptors)):
        branch_distances[:] = NO_DISTANCE
        leaf_distances[:] = NO_DISTANCE
        for branch in range(branching):
            distance = _compute_squared_distance(descriptors, row, branches, branch)
            if distance < branch_distances[-1]:
                _insert_sorted(branch_distances, probed, distance, branch)
        for parent in probed:
            for leaf in range(parent * branching, (parent + 1) * branching):
                distance = _compute_squared_distance(descriptors, row, leaves, leaf)
                if distance < leaf_distances[-1]:
                    _insert_sorted(leaf_distances, words[row], distance, leaf)
    return words


@compile_kernel
def score_signatures(
    words: Integers,
    signatures: Integers,
    offsets: Integers,
    posted_photos: Integers,
    posted_signatures: Integers,
    idf: Floats,
    selectivity: Floats,
    photo_count: int,
) -> Floats:
    """Sum idf × selectivity[Hamming distance] over the postings of the query's words."""
    scores = np.zeros(photo_count)
    for row, word in enumerate(words):
        low, high, weight = signatures[row, 0], signatures[row, 1], idf[word]
        for posting in range(offsets[word], offsets[word + 1]):
            hamming = _count_bits(low ^ posted_signatures[posting, 0])
            hamming += _count_bits(high ^ posted_signatures[posting, 1])
            scores[posted_photos[posting]] += weight * selectivity[hamming]
    return scores


@compile_kernel
def match_within_words(
    query: Bytes, query_offsets: Integers, query_rows: Integers, train: Bytes, train_words: Integers
) -> tuple[Integers, Integers]:
    """Return the mutual nearest neighbours among descriptors that share a word.

    ``query_rows[query_offsets[w]:query_offsets[w + 1]]`` are the query descriptors with word w.
    The result is the index pairs (query, train), and their squared distances.
    """
    query_best = np.full(len(query), NO_DISTANCE, dtype=np.int32)
    train_best = np.full(len(train), NO_DISTANCE, dtype=np.int32)
    nearest = np.zeros(len(query), dtype=np.int64)
    for column, word in enumerate(train_words):
        for posting in range(query_offsets[word], query_offsets[word + 1]):
            row = query_rows[posting]
            distance = _compute_squared_distance(query, row, train, column)
            train_best[column] = min(train_best[column], distance)
            if distance < query_best[row]:
                query_best[row], nearest[row] = distance, column
    rows = np.flatnonzero(query_best < NO_DISTANCE)
    rows = rows[train_best[nearest[rows]] == query_best[rows]]
    return np.column_stack((rows, nearest[rows])), query_best[rows]


@compile_kernel
def match_from_products(
    products: Floats, query_norms: Floats, train_norms: Floats
) -> tuple[Integers, Integers]:
    """As `match_within_words`, among all descriptors, from dot products and squared norms."""
    train_best = np.full(len(train_norms), NO_DISTANCE, dtype=np.int64)
    query_best = np.empty(len(query_norms), dtype=np.int64)
    for row in range(len(query_norms)):
        # The column is packed under the distance, so that one vectorised minimum finds both.
        best = np.int64(NO_DISTANCE) << 16
        for column in range(len(train_norms)):
            distance = np.int32(
                query_norms[row] + train_norms[column] - np.float32(2) * products[row, column]
            )
            train_best[column] = min(train_best[column], distance)
            best = min(best, np.int64(distance) << 16 | column)
        query_best[row] = best
    nearest, distances = query_best & 0xFFFF, (query_best >> 16).astype(np.int32)
    rows = np.flatnonzero(train_best[nearest] == distances)
    return np.column_stack((rows, nearest[rows])), distances[rows]
