"""Interleaved best-of-N timing, so that cbirlib and a peer run under the same load."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import psutil


class Row(NamedTuple):
    """One comparison. `target` is the lower bound on ``peer_ms / our_ms``."""

    work: str
    peer: str
    our_ms: float
    peer_ms: float
    target: float


@contextmanager
def use_empty_cache() -> Iterator[Path]:
    """Yield a temporary directory, which also holds the cache until the context exits."""
    with TemporaryDirectory() as name, patch.dict(os.environ, CBIRLIB_CACHE=f"{name}/cache"):
        yield Path(name)


def measure_best_ms(
    *jobs: Callable[[], object],
    repeats: int = 7,
    per: int = 1,
    clock: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """Return each job's fastest run after a warm-up, in milliseconds, divided by `per`.

    For a long single-threaded job, ``clock=time.process_time`` excludes the time that other
    processes take.
    """
    best = [float("inf")] * len(jobs)
    for job in jobs:
        job()
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            start = clock()
            job()
            best[index] = min(best[index], clock() - start)
    return [1000 * seconds / per for seconds in best]


def measure_per_item_ms[T](
    items: Sequence[T], *functions: Callable[[T], object], repeats: int = 7
) -> list[float]:
    """Return each function's fastest pass over all of `items`, in milliseconds for each item.

    Alternating after every item would charge each function for the CPU caches that the other
    one evicted.
    """

    def run_pass(function: Callable[[T], object]) -> None:
        for item in items:
            function(item)

    jobs = [partial(run_pass, function) for function in functions]
    return measure_best_ms(*jobs, repeats=repeats, per=len(items))


def get_peak_bytes() -> int:
    """Return this process's peak resident memory."""
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
