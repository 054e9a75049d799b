"""The panels that draw an explanation."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from cbirlib._utils.typing import Booleans, Floats, Image, Integers
from cbirlib.charts import BLUE, GREY, ORANGE
from cbirlib.display.rendering import render_template
from cbirlib.teaching.explain.bin_layouts import BinLayout, RegionMap
from cbirlib.teaching.panels import Html, Picture
from cbirlib.teaching.plots import Plot

WIDTH = 160
"""The width of each photo, in CSS pixels."""
_HALF_BAR_WIDTH = 90
_LISTED_VALUE_COUNT = 8


class _BarRow(NamedTuple):
    label: str
    fraction: float
    sides: list[list[tuple[int, str]]]


def draw_regions(image: Image, region_map: RegionMap, fractions: Floats) -> Picture:
    """Draw a faded copy of the photo, with each region shaded and labelled by its fraction."""
    width = 2 * WIDTH
    height = int(np.clip(width * image.shape[0] / image.shape[1], 0.6 * width, width))
    grey = np.asarray(PIL.Image.fromarray(image).convert("L").resize((width, height), 0))
    regions, is_boundary, label_points = _compute_region_geometry(region_map, (height, width))
    opacity = (0.8 * fractions / (fractions.max() or 1))[:, None, None]
    palette = (1 - opacity) * (150 + 0.4 * np.arange(256))[:, None] + opacity * (230, 130, 0)
    shaded = palette.astype(np.uint8).reshape(-1, 3).take(256 * regions + grey, axis=0)
    shaded[is_boundary] = 60

    picture = PIL.Image.fromarray(shaded)
    for region, (x, y) in label_points.items():
        mask = _render_label(f"{100 * fractions[region]:.0f}")
        picture.paste("black", (x - mask.width // 2, y - mask.height // 2), mask)
    return Picture(np.asarray(picture), "by region, in %", WIDTH)


def draw_part_bars(
    parts: Sequence[tuple[str, float]], total: float, *, title: str = "by part of the method, in %"
) -> Html:
    """Draw one bar for each (name, contribution) of a method's parts."""
    fractions = [(name, contribution / (total or 1)) for name, contribution in parts]
    rows = [_BarRow(name, f, [[(round(2 * _HALF_BAR_WIDTH * f), BLUE)]]) for name, f in fractions]
    return _render_bars(title, rows)


def draw_group_bars(
    fractions: Floats, query_has_more: Booleans, layout: BinLayout | None, name: str
) -> Html:
    """Draw a bar for each group of bins: leftwards where the query's value is the larger."""
    layout = layout or _group_largest_values(fractions, name)
    sides = [
        (fractions * mask).reshape(-1, len(layout.bin_groups)).sum(axis=0)
        for mask in (query_has_more, ~query_has_more)
    ]
    sums = np.array([np.bincount(layout.bin_groups, side, len(layout.groups)) for side in sides])
    scale = _HALF_BAR_WIDTH / (sums.max() or 1)

    def list_segments(side: int, group: int) -> list[tuple[int, str]]:
        if layout.colours is None:
            return [(round(scale * sums[side, group]), (BLUE, ORANGE)[side])]
        # Rounding the cumulative sum gives each pixel of the bar the colour of one bin.
        bins = np.flatnonzero(layout.bin_groups == group)
        widths = np.diff(np.rint(scale * sides[side][bins].cumsum()), prepend=0)
        return [
            (int(widths[index]), f"#{layout.colours[bins[index]].tobytes().hex()}")
            for index in np.flatnonzero(widths)
        ]

    rows = [
        _BarRow(label, sums[:, group].sum(), [list_segments(0, group), list_segments(1, group)])
        for group, label in enumerate(layout.groups)
    ]
    return _render_bars(f"by {layout.subject}, in %", rows)


def draw_descriptors(query: Floats, result: Floats) -> Plot:
    """Plot both descriptors, for a distance that has no term for each bin."""
    alt = "The query's descriptor and the result's, value by value."
    plot, indices = Plot(alt, "index of the value", "value", size=(480, 180)), range(len(query))
    plot.add_line(indices, query, label="query")
    return plot.add_line(indices, result, label="result", dashed=True)


def draw_distance_histogram(distances: Floats, distance: float) -> Plot:
    """Plot the distribution of the query's `distances`, with the result's marked."""
    counts, edges = np.histogram(distances, bins=30)
    alt = "A histogram of the query's distances to the other photos, with this result's marked."
    plot = Plot(alt, "distance from the query", "photos", size=(380, 160))
    return plot.add_bars(counts, GREY, edges=edges).add_marker(distance, "this result")


@lru_cache(maxsize=64)
def _compute_region_geometry(
    region_map: RegionMap, shape: tuple[int, int]
) -> tuple[Integers, Booleans, dict[int, tuple[int, int]]]:
    """Return each pixel's region, the mask of the boundaries, and each region's label point."""
    regions = region_map(shape).astype(np.intp)
    is_boundary = np.zeros(shape, dtype=bool)
    is_boundary[:-1] = regions[:-1] != regions[1:]
    is_boundary[:, :-1] |= regions[:, :-1] != regions[:, 1:]
    label_points, sample = {}, regions[::4, ::4]
    for region in np.unique(sample).tolist():
        # Unlike the mean, the median of a corner that curves round the ellipse lies inside it.
        median = 4 * np.median(np.argwhere(sample == region), axis=0)
        y, x = median.clip(12, np.add(shape, -12)).astype(int).tolist()
        label_points[region] = x, y
    return regions, is_boundary, label_points


@cache
def _render_label(text: str) -> PIL.Image.Image:
    mask, font = PIL.Image.new("L", (48, 24)), PIL.ImageFont.load_default(24)
    PIL.ImageDraw.Draw(mask).text((24, 12), text, fill=255, anchor="mm", font=font)
    return mask


def _group_largest_values(fractions: Floats, name: str) -> BinLayout:
    largest = np.argsort(-fractions, kind="stable")[:_LISTED_VALUE_COUNT]
    bin_groups = np.full(len(fractions), len(largest))
    bin_groups[largest] = np.arange(len(largest))
    groups = [f"value {index}" for index in largest]
    if len(fractions) > len(largest):
        groups.append(f"{len(fractions) - len(largest):,} others")
    return BinLayout(f"value of {name}", groups, bin_groups)


def _render_bars(title: str, rows: Sequence[_BarRow]) -> Html:
    context = {"title": title, "rows": rows, "half_width": _HALF_BAR_WIDTH}
    return Html(render_template("teaching/why_bars.html", **context), f"<{title}>")
