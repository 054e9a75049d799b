"""Bootstrap confidence intervals over queries. Taught in lesson 06."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.validation import check_integer


class Interval(NamedTuple):
    """A mean, and the range that holds it in 95% of bootstrap samples."""

    mean: float
    low: float
    high: float

    def __repr__(self) -> str:
        return f"{self.mean:.3f} (95% interval {self.low:.3f} to {self.high:.3f})"


def bootstrap_interval(scores: ArrayLike, *, samples: int = 2000, seed: int = 0) -> Interval:
    """The mean of the queries' scores, and how far it moves when they are drawn again.

    For a paired comparison of two methods, pass the difference of their scores on each query.

    Examples
    --------
    >>> bootstrap_interval([0.5, 0.5, 0.5])
    0.500 (95% interval 0.500 to 0.500)
    """
    values = np.asarray(scores, dtype=float)
    if values.ndim != 1 or not len(values):
        raise ValueError(f"Expected one score for each query, got shape {values.shape}.")
    random = np.random.default_rng(seed)
    batches = np.array_split(np.arange(check_integer("samples", samples)), -(-samples // 100))
    means = [random.choice(values, (len(batch), len(values))).mean(axis=1) for batch in batches]
    low, high = np.quantile(np.concatenate(means), [0.025, 0.975])
    return Interval(float(values.mean()), float(low), float(high))
