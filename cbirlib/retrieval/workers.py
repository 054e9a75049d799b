"""Decode photos and run descriptors on them: on this thread, on several, or on a cluster."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from itertools import batched
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import joblib

from cbirlib._utils.introspection import find_user_line
from cbirlib._utils.typing import Image
from cbirlib.descriptors import clip, dinov2
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.hashing import compute_phash, compute_phashes
from cbirlib.io.images import format_read_error, read_image_file
from cbirlib.retrieval.features import FeatureRow
from cbirlib.retrieval.fingerprint import get_descriptor_version
from cbirlib.retrieval.method import Descriptor
from cbirlib.retrieval.methods.embeddings import refuse_image

MAX_THREADS = 8
_SMALL_JOB_BYTES = 8_000_000  # on a busy machine, threads would only slow such a job down
_BATCH_PHOTO_COUNT, _BATCH_BYTES = 32, 2_000_000
_GROUP_PHOTO_COUNT = 16
_RETAINED_HEAP_BYTES = 2**25
_BATCH_FUNCTIONS: list[tuple[Descriptor, Callable[..., NDArray[Any]]]] = [
    (clip.embed_image, clip.embed_images),
    (dinov2.dinov2_features, dinov2.embed_images),
    (compute_phash, compute_phashes),
]


class DescriptorError(ValueError):
    """A descriptor raised an exception, or returned something other than a finite vector."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which is mostly the library's frames."""
        return [str(self)]


class Task(NamedTuple):
    """A photo, and the indices of the descriptors that it still needs."""

    position: int
    name: str
    file: str
    size: int
    descriptor_indices: list[int]


type TaskResult = tuple[Task, list[FeatureRow] | str]
"""A row for each needed descriptor, or the reason why the photo cannot be read."""


def get_descriptor_name(descriptor: Descriptor) -> str:
    """Return the name to show for a descriptor."""
    function = descriptor.func if isinstance(descriptor, partial) else descriptor
    return getattr(function, "__name__", type(function).__name__)


def is_library_descriptor(descriptor: Descriptor) -> bool:
    """Return whether the descriptor is thread-safe, and reports its own errors clearly."""
    return descriptor is refuse_image or get_descriptor_version(descriptor) is not None


def extract_row(image: Image, descriptor: Descriptor, name: str = "the query") -> FeatureRow:
    """Return one descriptor's checked output for the image that messages call `name`."""
    return _extract_row(image, descriptor, name, is_library=is_library_descriptor(descriptor))


def run_tasks(
    tasks: list[Task], descriptors: Sequence[Descriptor], jobs: int | None
) -> Generator[list[TaskResult]]:
    """Yield the results, a batch at a time. Each worker holds at most 16 downscaled photos."""
    is_library = [is_library_descriptor(descriptor) for descriptor in descriptors]
    run_batch = partial(_run_batch, descriptors=descriptors, is_library=is_library)
    # Freeing one large block raises glibc's trim threshold (see mallopt(3)). Otherwise the heap
    # shrinks after each group of photos, and every decoded page costs a page fault.
    np.empty(_RETAINED_HEAP_BYTES // 2, np.uint8)
    # The first photo goes alone, so that a kernel is compiled or a network is loaded only once.
    yield run_batch(tasks[:1])
    is_batched = any(map(_get_batch_function, descriptors))  # it needs groups of large files too
    batches = list(_split_tasks(tasks[1:], _GROUP_PHOTO_COUNT if is_batched else 1))
    if jobs == 1 or len(batches) <= 1:
        yield from map(run_batch, batches)
        return

    # Library descriptors release the GIL, so threads serve and start at once. A user's may not be
    # thread-safe, so it gets processes, and only on request. joblib.parallel_config overrules.
    backend, configured_jobs = joblib.parallel.get_active_backend()
    jobs = jobs or configured_jobs
    if jobs is None and all(is_library) and backend.default_n_jobs == 1:  # a cluster uses all
        is_small = sum(task.size for task in tasks) < _SMALL_JOB_BYTES
        jobs = 1 if is_small else min(joblib.cpu_count(), MAX_THREADS)
    prefer = "threads" if all(is_library) else "processes"
    with joblib.Parallel(jobs, prefer=prefer, batch_size=1, return_as="generator") as parallel:
        yield from parallel(map(joblib.delayed(run_batch), batches))


def _get_batch_function(descriptor: Descriptor) -> Callable[[list[Image]], NDArray[Any]] | None:
    """Return the descriptor's equivalent for a list of images, if it has one."""
    call = partial(descriptor)  # flattens a partial
    matches = (many for one, many in _BATCH_FUNCTIONS if one is call.func)
    return next((partial(function, **call.keywords) for function in matches), None)


def _split_tasks(tasks: list[Task], count_multiple: int) -> Iterator[list[Task]]:
    batch, size = [], 0
    for task in tasks:
        batch.append(task)
        size += task.size
        is_full = size >= _BATCH_BYTES and not len(batch) % count_multiple
        if len(batch) == _BATCH_PHOTO_COUNT or is_full or task is tasks[-1]:
            yield batch
            batch, size = [], 0


def _run_batch(
    tasks: list[Task], descriptors: Sequence[Descriptor], is_library: list[bool]
) -> list[TaskResult]:
    results: list[TaskResult] = []
    # Running each step on several photos in turn keeps its Python code in the CPU caches, which
    # shortens the time for which the GIL is held.
    for group in batched(tasks, _GROUP_PHOTO_COUNT, strict=False):
        decoded: list[tuple[Task, Image, list[FeatureRow]]] = []
        for task in group:
            try:
                image = read_image_file(task.file)
            except OSError as error:
                results.append((task, format_read_error(error)))
                continue
            rows: list[FeatureRow] = []
            decoded.append((task, image, rows))
            results.append((task, rows))
        for index, descriptor in enumerate(descriptors):
            pending = [item for item in decoded if index in item[0].descriptor_indices]
            if pending and (describe_all := _get_batch_function(descriptor)):
                outputs = describe_all([image for _, image, _ in pending])
                for (task, _, rows), values in zip(pending, outputs, strict=True):
                    rows.append(_check_row(values, descriptor, task.name))
                continue
            for task, image, rows in pending:
                rows.append(
                    _extract_row(image, descriptor, task.name, is_library=is_library[index])
                )
    return results


def _extract_row(
    image: Image, descriptor: Descriptor, name: str, *, is_library: bool
) -> FeatureRow:
    if is_library:
        values = descriptor(image)
    else:
        try:
            values = descriptor(image.copy())  # it may write to its argument
        except Exception as error:
            location = f", at `{line}`," if (line := find_user_line(error)) else ","
            raise DescriptorError(
                f"The descriptor {get_descriptor_name(descriptor)} failed on {name}, an image of "
                f"shape {image.shape}{location} with {type(error).__name__}: {error}"
            ) from error
    return _check_row(values, descriptor, name)


def _check_row(values: Any, descriptor: Descriptor, name: str) -> FeatureRow:
    if isinstance(values, LocalFeatures):
        return values
    try:
        row = np.asarray(values).astype(np.float32, casting="same_kind").ravel()
    except TypeError, ValueError:
        problem = f"{values!r:.60}"
    else:
        if row.size and np.isfinite(row).all():
            return row
        problem = "NaN or infinity" if row.size else "no values"
    raise DescriptorError(
        f"The descriptor {get_descriptor_name(descriptor)} returned {problem} for {name}; "
        "it must return an array of finite numbers."
    )
