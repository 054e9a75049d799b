"""Every method through command, function and widget: ``python -m benchmarks.interfaces COREL``."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Annotated

import typer

import cbirlib as cbir
from benchmarks.ensemble import make_crops
from benchmarks.timing import measure_best_ms
from cbirlib.retrieval.registry import METHOD_FACTORIES
from cbirlib.teaching.controls import PhotoPicker
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.searcher import Searcher

COLUMNS = (
    "Photos",
    "Method",
    "First command, s",
    "Again, s",
    "`search`, ms",
    "`evaluate`, s",
    "Click, ms",
)


def measure_seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def time_command(photos: cbir.Collection, method: str, **environment: str) -> float:
    """Seconds for `cbirlib search`, from the start of Python."""
    arguments = "search", photos.paths[0], "--in", photos.root, "--method", method
    run = partial(subprocess.run, env=os.environ | environment, check=True, capture_output=True)
    return measure_seconds(lambda: run([sys.executable, "-m", "cbirlib", *arguments]))


def measure_method(photos: cbir.Collection, method: str) -> list[float]:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CBIRLIB_CACHE"] = cache
        first, again = time_command(photos, method), time_command(photos, method)
        index = cbir.build_index(photos, method)
    searcher, positions = Searcher(index), count(1, 7)
    controls = {"query": PhotoPicker(photos, "")}
    widget = Explorer(method, lambda query: searcher.panels(query, 20), controls)

    def run_five_queries(request: Callable[[int], object]) -> None:
        for position in islice(positions, 5):
            request(position % len(photos))

    search, click = measure_best_ms(
        partial(run_five_queries, partial(index.search, n=20)),
        partial(run_five_queries, widget.click),
        repeats=1,  # later clicks would hit the thumbnail cache
        per=5,
    )
    return [first, again, search, measure_seconds(lambda: repr(cbir.evaluate(index))), click]


def main(
    corel: Path,
    size: Annotated[list[int] | None, typer.Option(help="By default 200, 1000 and 10000.")] = None,
    method: Annotated[list[str] | None, typer.Option(help="By default all but networks.")] = None,
) -> None:
    """Print a row for each size and method, after the cost of compiling on the very first run."""
    methods = method or [name for name in METHOD_FACTORIES if name not in ("dinov2", "clip")]
    with make_crops(corel, 200) as photos:
        for name in methods:
            with tempfile.TemporaryDirectory() as empty_cache:
                cold = time_command(
                    photos, name, NUMBA_CACHE_DIR=empty_cache, CBIRLIB_CACHE=empty_cache
                )
            time_command(photos, name)  # fills Numba's cache for the runs below
            print(f"{name}: {cold:.1f} s for the very first command on 200 photos", flush=True)
    print(f"| {' | '.join(COLUMNS)} |\n|--:|---|{'--:|' * 5}")
    for photo_count in size or [200, 1000, 10_000]:
        with make_crops(corel, photo_count) as photos:
            for name in methods:
                cells = " | ".join(f"{value:.2f}" for value in measure_method(photos, name))
                print(f"| {len(photos):,} | `{name}` | {cells} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
