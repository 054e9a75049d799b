"""The figures of lesson 14."""

from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath

import numpy as np

from cbirlib._utils.text import format_list
from cbirlib.charts import Chart, chart, plain
from cbirlib.datasets.collection import Collection
from cbirlib.display.gallery import Tile, load_thumbnail
from cbirlib.evaluation.report import Report
from cbirlib.teaching.intervals import describe_gain, draw_intervals
from cbirlib.teaching.lessons.lesson14.clicks import list_labels, with_clicks
from cbirlib.teaching.panels import Html, show


def make_tile(photos: Collection, position: int, label: str, mark: str = "") -> Tile:
    """Return a photo above its class and its file name."""
    name, picture = photos.names[position], load_thumbnail(photos.paths[position])
    return Tile(position, picture, name, label or "no class", PurePosixPath(name).name, mark)


def format_class_counts(photos: Collection) -> str:
    """Say how many photos have a class, and how many each class has."""
    counts = Counter(filter(None, list_labels(photos)))
    listed = format_list(
        (f"{label} {count:,}" for label, count in sorted(counts.items())), shown=20
    )
    return (
        f"{counts.total():,} of {len(photos):,} photos have a class{': ' * bool(counts)}{listed}."
    )


def overview(photos: Collection) -> Html:
    """Show some photos from all through a collection, its classes, and what could not be read."""
    photos = with_clicks(photos)
    labels = list_labels(photos)
    sample = np.linspace(0, len(photos) - 1, min(len(photos), 14)).round().astype(int)
    skipped = format_list(f"{path.name} ({reason})" for path, reason in photos.skipped)
    return show(
        [make_tile(photos, position, labels[position]) for position in sample.tolist()],
        format_class_counts(photos),
        f"Skipped: {skipped or 'nothing'}.",
    )


def gains(mine: Report, rivals: Mapping[str, Report]) -> Chart:
    """Draw one method's paired gain in mAP over each rival."""
    intervals = {name: mine.gain_over(rival) for name, rival in rivals.items()}
    listed = "; ".join(f"over {name}, {gain}" for name, gain in intervals.items())
    figure, axes = chart(
        f"The gain of {mine.name}: {listed}.", size=(7.5, 0.9 + 0.35 * len(intervals))
    )
    draw_intervals(axes, {f"over {name}": gain for name, gain in intervals.items()}, gains=True)
    verdicts = axes.secondary_yaxis("right")
    verdicts.set_yticks(range(len(intervals)), map(describe_gain, intervals.values()))
    axes.set_xlabel(f"gain in mAP of {plain(mine.name)}, with its 95% interval")
    return figure
