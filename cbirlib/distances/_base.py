"""The callable that pairs a distance's NumPy formula with its compiled scan."""

from collections.abc import Callable
from functools import partial, update_wrapper
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats
from cbirlib.distances._kernels import Scan

type Formula = Callable[[Floats, Floats], Any]


class Distance:
    """A distance that is called as ``distance(a, b)`` and evaluated by a compiled scan.

    Parameters
    ----------
    prepare
        Takes features of shape (row_count, dimension) and returns their scan: a function from
        queries of shape (query_count, dimension) to distances of shape (query_count, row_count).
    formula
        The same distance in NumPy, which supplies the name and the docstring and is what
        ``inspect.unwrap`` returns. Without it, `prepare` supplies them.

    Examples
    --------
    >>> from cbirlib.distances import l1
    >>> scan = l1.prepare(np.array([[0.0, 0], [3, 4]]))
    >>> scan(np.array([[1.0, 0]]))
    array([[1., 6.]])
    """

    __name__: str

    def __init__(self, prepare: Callable[[Floats], Scan], formula: Formula | None = None) -> None:
        update_wrapper(self, formula or prepare)
        self.__signature__ = signature(self.__call__)
        self.prepare = prepare

    def __call__(self, a: ArrayLike, b: ArrayLike) -> Any:
        a, b = np.asarray(a), np.asarray(b)
        if a.ndim != 1 or b.ndim not in (1, 2) or b.shape[-1] != len(a) or not b.size:
            raise ValueError(
                f"{self.__name__} requires a of shape (dimension,) and b of shape (dimension,) or "
                f"(row_count, dimension), got shapes {a.shape} and {b.shape}."
            )
        dtype = np.float32 if a.dtype == b.dtype == np.float32 else np.float64
        a, b = a.astype(dtype, copy=False), b.astype(dtype, copy=False)
        distances = self.prepare(np.atleast_2d(b))(a[None])[0]
        if not (np.isfinite(distances).all() and np.isfinite(a).all()):
            raise ValueError(f"{self.__name__} requires finite values, got NaN or infinity.")
        return float(distances[0]) if b.ndim == 1 else distances

    def __reduce__(self) -> str:
        return self.__name__  # pickled by name, as a function is

    def __repr__(self) -> str:
        return f"<distance {self.__name__}>"


def compile_with(prepare: Callable[[Floats], Scan]) -> Callable[[Formula], Distance]:
    """Decorate a formula, so that calls to it run the scan that `prepare` returns."""
    return partial(Distance, prepare)
