"""Work through an array in batches, so that no all-pairs matrix is ever held."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

lazy import joblib
lazy from threadpoolctl import threadpool_limits

from cbirlib._utils.progress import create_progress_bar
from cbirlib._utils.typing import Integers

_MAX_THREADS = 4  # each holds a batch in memory


def iterate_batches(job: str, positions: Integers, batch_size: int) -> Iterator[Integers]:
    """Yield `positions` in batches, with a progress bar labelled `job`."""
    with create_progress_bar(job, len(positions)) as bar:
        for start in range(0, len(positions), batch_size):
            yield (batch := positions[start : start + batch_size])
            bar.update(len(batch))


def map_in_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Return `function` of each item, in order, computed on one thread for each core."""
    thread_count = min(joblib.cpu_count(), _MAX_THREADS)
    # BLAS would otherwise start a thread for each core inside each of these threads.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(thread_count) as executor:
        return list(executor.map(function, items, buffersize=2 * thread_count))
