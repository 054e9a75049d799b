"""Numba compilation with the options that every kernel shares."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numpy.typing import NDArray


class _FaultTolerantCache(FunctionCache):
    """Numba's disk cache, in which a corrupt file or a full disk is only a cache miss."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a corrupt file can raise any type
            self._delete_index()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:
            # Numba writes the index first, so it may point to an older version's machine code.
            self._delete_index()

    def _delete_index(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


def compile_kernel[F: Callable[..., Any]](function: F, **options: Any) -> F:
    """Compile a loop with Numba, and keep the machine code on disk for the next run.

    NumPy's error model drops the check before each division, which lets the compiler work on
    many values at once. Without the GIL, threads can run kernels side by side.
    """
    compiled: Any = numba.njit(function, nogil=True, error_model="numpy", **options)
    with suppress(RuntimeError):  # with no writable directory, it is compiled at every run
        compiled._cache = _FaultTolerantCache(function)
    return cast(F, compiled)


def make_read_only[T: np.generic](array: NDArray[T]) -> NDArray[T]:
    """Return a C-contiguous, read-only view.

    Numba recompiles a kernel for each memory layout, so kernels receive only this one.
    """
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
