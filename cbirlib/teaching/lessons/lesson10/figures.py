"""The figures of lesson 10."""

import numpy as np
import pandas as pd

from cbirlib._utils.typing import Image
from cbirlib.charts import Chart, chart, draw_hsv_histogram, draw_photo
from cbirlib.distances import l1
from cbirlib.distortions import DISTORTIONS, distort, in_words, multiply, rotate
from cbirlib.histograms import hsv_histogram
from cbirlib.retrieval.building import build_index
from cbirlib.retrieval.index import Index
from cbirlib.studies.robustness import summary
from cbirlib.teaching.examples import starter_photos
from cbirlib.teaching.lessons.lesson10.exercises import even_light
from cbirlib.teaching.panels import Html, Picture, show
from cbirlib.teaching.plots import Plot


def find_rank(index: Index, copy: Image, original: int) -> int:
    """Return the rank, from 1, of the original in a search with its copy."""
    return index.search(copy, n=len(index)).positions.tolist().index(original) + 1


def twelve_copies(name: str, method: str) -> Html:
    """Show a starter photo under each distortion, and the rank that a method gives the original."""
    index = build_index(starter_photos(), method)
    original, pictures = index.photos.find(name), []
    for kind in DISTORTIONS:
        copy = distort(index.photos.image(original), kind, 0.75)
        rank = find_rank(index, copy, original)
        outcome = "✓ found" if rank == 1 else f"✗ rank {rank}"
        pictures.append(Picture(copy, f"{outcome} · {kind}: {in_words(kind, 0.75)}", 130))
    return show(pictures)


def plot_curves(
    table: pd.DataFrame, kind: str, y_label: str, size: tuple[int, int], *, has_legend: bool = False
) -> Plot:
    """Plot each method's score against the strength of one distortion, from a `summary`."""
    alt = f"Each method's {y_label} against the strength of {kind}."
    plot, rows = (
        Plot(alt, f"{kind}: strength", y_label, (0, 1), (-0.03, 1.03), size),
        table.loc[[kind]].droplevel(0),
    )
    for number, method in enumerate(rows):
        plot.add_line(
            rows.index, rows[method], label=str(method) * has_legend, dashed=number % 2 == 1
        )
    return plot


def show_trials(trials: pd.DataFrame) -> Html:
    """Show one small plot for each distortion. They wrap to the width of the page."""
    table = summary(trials, "found")
    first, *others = table.index.unique(0)
    plots = [plot_curves(table, kind, "share found", (200, 160)) for kind in others]
    return show([plot_curves(table, first, "share found", (330, 160), has_legend=True), *plots])


def dimming(image: Image) -> Chart:
    """A photo and a dimmed copy, with their histograms for three value bins and for one."""
    figure, axes = chart(
        "A photo and a dimmed copy. Their histograms differ with three value bins, and agree with "
        "one.",
        2,
        3,
        size=(8.4, 3.5),
        width_ratios=(1, 1.5, 1.5),
    )
    pair = image, multiply(image, 0.6)
    for panel, photo, title in zip(axes[:, 0], pair, ("original", "dimmed to 60%"), strict=True):
        draw_photo(panel, photo, title)
    for panels, bins in zip(axes.T[1:], ((4, 2, 3), (4, 2, 1)), strict=True):
        histograms = [hsv_histogram(photo, bins=bins) for photo in pair]
        for panel, histogram in zip(panels, histograms, strict=True):
            draw_hsv_histogram(panel, histogram, bins)
            panel.set_ylim(0, 1.05 * np.max(histograms))
        title = f"{'×'.join(map(str, bins))} bins: L1 distance {l1(*histograms):.2f}"
        panels[0].set_title(title, fontsize=10)
        panels[0].set_xlabel("")
    return figure


def evened_light(image: Image) -> Chart:
    """One photo under three lights, before and after each channel's mean is brought to 128."""
    figure, axes = chart(
        "A photo in daylight, in dim light and under an orange lamp. Evened, all three look alike.",
        2,
        3,
        size=(6.6, 3.6),
    )
    lights = {"daylight": (1, 1, 1), "dim": (0.4, 0.4, 0.4), "orange lamp": (1, 0.7, 0.4)}
    for (above, below), (title, gains) in zip(axes.T, lights.items(), strict=True):
        lit = np.rint(image * np.array(gains)).astype(np.uint8)
        draw_photo(above, lit, title)
        draw_photo(below, even_light(lit).clip(0, 255) / 255, "evened")
    return figure


def corners(image: Image) -> Chart:
    """Two ways to fill a turned photo's corners, and what each does to its colour histogram."""
    figure, axes = chart(
        "A photo turned by 45°, with black corners and with mirrored ones.", 1, 2, size=(6.4, 2.5)
    )
    for panel, fill in zip(axes, ("black", "mirror"), strict=True):
        turned = rotate(image, 45, fill=fill)
        moved = l1(hsv_histogram(image), hsv_histogram(turned))
        draw_photo(panel, turned, f'fill="{fill}": histogram moves by {moved:.2f}')
    return figure
