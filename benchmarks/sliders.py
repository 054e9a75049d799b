"""Time every slider of every lesson: ``python -m benchmarks.sliders [NN]... [--corel PATH]``.

Each lesson's cells run in this process with an empty cache, on the starter photos and on Corel-1K.
A redraw is timed in CPU time, from the new value to the finished HTML, without the browser.
"""

import gc
import io
import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, redirect_stdout
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple
from unittest.mock import patch

import ipywidgets
import jupytext
import numpy as np
import typer
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from benchmarks.timing import Row, use_empty_cache
from cbirlib._utils.resources import NOTEBOOKS, STARTER
from cbirlib._utils.typing import Image
from cbirlib.datasets.loading import resolve_directory
from cbirlib.teaching import starter_photos
from cbirlib.teaching.controls import USER_COLLECTION, CollectionMenu
from cbirlib.teaching.explorer import Explorer

PEER = "Matplotlib drawing 20 results"
TARGET = 4
WEIGHT_AND_N_TARGET = 10
MAX_VALUES = 7


class SliderTiming(NamedTuple):
    """The redraws of one slider, each at a value that it has not had before."""

    name: str
    open_ms: float
    """The time of the widget's cell, and of choosing the collection."""
    median_ms: float
    slowest_ms: float
    peer_ms: float
    target: int

    @property
    def ratio(self) -> float:
        return self.peer_ms / self.slowest_ms


def run(corel: Path) -> Iterator[Row]:
    """Yield the slowest slider for each collection and target."""
    for label, directory in ("the starter photos", STARTER), ("Corel-1K", corel):
        timings = [timing for source in find_sources() for timing in time_lesson(source, directory)]
        for target, kind in (TARGET, "other"), (WEIGHT_AND_N_TARGET, "weight and N"):
            group = [timing for timing in timings if timing.target == target]
            worst = min(group, key=lambda timing: timing.ratio)
            work = f"The slowest of {len(group)} {kind} sliders on {label} ({worst.name})"
            yield Row(work, PEER, worst.slowest_ms, worst.peer_ms, target)


def find_sources(numbers: Sequence[int] = ()) -> list[Path]:
    """Return the sources of the lessons with these numbers, or of all."""
    sources = sorted((NOTEBOOKS / "source").glob("[0-9][0-9]_*.py"))
    return [source for source in sources if not numbers or int(source.name[:2]) in numbers]


def time_lesson(source: Path, collection: Path) -> list[SliderTiming]:
    """Run a lesson on a collection, and time each slider of each widget that it makes."""
    with (
        TemporaryDirectory() as working_directory,
        chdir(working_directory),
        use_empty_cache(),
        patch.dict(os.environ, CBIRLIB_COLLECTION=str(collection)),
        redirect_stdout(io.StringIO()),
    ):
        return [
            timing
            for widget, cell_ms in iterate_explorers(source)
            for timing in time_explorer(widget, source.name[:2], cell_ms)
        ]


def iterate_explorers(source: Path) -> Iterator[tuple[Explorer, float]]:
    """Run a lesson's code cells. Yield each explorer, and its cell's time, before the next runs."""
    namespace = {"__name__": "__main__"}
    for cell in jupytext.read(source, fmt="py:percent").cells:
        if cell.cell_type == "code" and "verify" not in cell.metadata.get("tags", []):
            widgets: list[ipywidgets.Widget] = []
            ipywidgets.Widget.on_widget_constructed(widgets.append)
            cell_ms = measure_cpu_ms(exec, cell.source, namespace)
            ipywidgets.Widget.on_widget_constructed(None)
            yield from ((widget, cell_ms) for widget in widgets if isinstance(widget, Explorer))


def time_explorer(widget: Explorer, lesson: str, cell_ms: float) -> Iterator[SliderTiming]:
    """Time each slider, with the other controls at their initial values."""
    open_ms = cell_ms
    for control in widget.controls.values():
        if isinstance(control, CollectionMenu) and USER_COLLECTION in control.menu.options:
            open_ms += measure_cpu_ms(setattr, control.menu, "value", USER_COLLECTION)
    sliders = {name: each for name, each in widget.controls.items() if hasattr(each, "readout")}
    peer_ms = min(time_matplotlib() for _ in range(2)) if sliders else 0
    gc.collect()  # Matplotlib's garbage would be collected during a redraw
    for name, slider in sliders.items():
        trait, values = list_values(slider)
        initial = getattr(slider, trait)
        if not (values := [value for value in values if value != initial]):
            continue
        times = [measure_cpu_ms(setattr, slider, trait, value) for value in values]
        setattr(slider, trait, initial)
        if widget.error_message:  # an error is drawn quickly, and would pass
            raise RuntimeError(f"{widget.title}: {widget.error_message}")
        is_weight = re.search(r"weigh|\bw\d", f"{name} {slider.description}".lower()) or (
            "weigh" in widget.title.lower() and isinstance(slider, ipywidgets.FloatSlider)
        )
        target = WEIGHT_AND_N_TARGET if name == "n" or is_weight else TARGET
        label = f"{lesson} {widget.title}: {slider.description}"
        yield SliderTiming(label, open_ms, median(times), max(times), peer_ms, target)


def list_values(slider: Any) -> tuple[str, list[float]]:
    """Return the trait that a drag sets, and at most `MAX_VALUES` values across its range."""
    if isinstance(slider, ipywidgets.SelectionSlider):
        trait, low, high, step = "index", 0, len(slider.options) - 1, 1
    else:
        trait, low, high, step = "value", slider.min, slider.max, slider.step
    steps = np.unique(np.linspace(0, (high - low) / step, MAX_VALUES).round().astype(int))
    return trait, [low + step * count for count in steps.tolist()]


def measure_cpu_ms(function: Callable[..., object], *arguments: object) -> float:
    """Return the CPU milliseconds of one call."""
    start = time.process_time()
    function(*arguments)
    return 1000 * (time.process_time() - start)


def time_matplotlib() -> float:
    """Return the CPU milliseconds of `draw_with_matplotlib`."""
    images = [starter_photos().image(position) for position in range(20)]
    return measure_cpu_ms(draw_with_matplotlib, images)


def draw_with_matplotlib(images: Sequence[Image]) -> None:
    """Draw 20 decoded photos with titles."""
    figure = Figure(figsize=(10, 6))
    for axes, image in zip(figure.subplots(4, 5).flat, images, strict=True):
        axes.imshow(image)
        axes.set_title("0.123")
        axes.set_axis_off()
    FigureCanvasAgg(figure).draw()


def main(
    lessons: Annotated[list[int] | None, typer.Argument(help="Lesson numbers.")] = None,
    corel: Annotated[str, typer.Option(help="The directory of Corel-1K.")] = "corel1k",
    only_starter: Annotated[bool, typer.Option("--only-starter", help="Skip Corel-1K.")] = False,
) -> None:
    """Print each slider's redraw times, and the slowest one's ratio to Matplotlib's time."""
    collections = {"starter": STARTER}
    if not only_starter:
        collections["Corel-1K"] = resolve_directory(corel)
    print("| Slider | Photos | Open, ms | Median | Slowest | Matplotlib | Ratio | Target |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    with threadpool_limits(1):
        for source in find_sources(lessons or ()):
            for label, directory in collections.items():
                for timing in time_lesson(source, directory):
                    name, *times, target = timing
                    cells = name, label, *(f"{ms:,.0f}" for ms in times), f"{timing.ratio:.1f}"
                    missed = " (missed)" * (timing.ratio < target)
                    print(f"| {' | '.join(cells)} | {target}{missed} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
