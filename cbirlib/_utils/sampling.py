"""Samples of queries that bound the cost of an all-pairs computation."""

import numpy as np

from cbirlib._utils.typing import Integers

MAX_PAIRS = 1_000_000


def get_sample_size(count: int, *, pairs: int = MAX_PAIRS) -> int:
    """Return how many of `count` photos make about `pairs` pairs with all of them, at least 100."""
    return min(count, max(100, pairs // count))


def sample_indices(count: int, *, pairs: int = MAX_PAIRS) -> Integers:
    """Return a sorted, seeded sample of `get_sample_size` indices below `count`."""
    size = get_sample_size(count, pairs=pairs)
    return np.sort(np.random.default_rng(0).choice(count, size, replace=False))
