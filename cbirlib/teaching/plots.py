"""Bars, lines and points as SVG, for widgets. Matplotlib takes too long to follow a slider."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, Self

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats
from cbirlib.charts import BLUE, GREY, PALETTE
from cbirlib.display.rendering import render_template

type Colours = str | Sequence[str] | np.ndarray
"""One CSS colour, or one for each item, or a uint8 RGB array of shape (n_items, 3)."""

_MARGINS = 58, 10, 14, 42  # left, top, right, bottom, in pixels
_LEGEND_WIDTH = 130


@dataclass(frozen=True, eq=False)
class _Series:
    """Marks of one kind. `vertices` has shape (n_marks, n_vertices, 2), in data coordinates."""

    kind: str
    vertices: Floats
    colours: list[str]
    size: float
    label: str = ""
    is_dashed: bool = False


@dataclass(eq=False, repr=False)
class Plot:
    """One pair of linear axes. Each `add_` method returns the plot, which is a panel.

    Parameters
    ----------
    alt
        What the plot shows, for screen readers.
    x_label, y_label
        The axes' labels. With no `y_label` that axis has no ticks; with neither, no axes are drawn.
    x_limits, y_limits
        Each axis's range. The default fits the data; fixed limits keep the axes still.
    size
        Width and height in pixels.

    Examples
    --------
    >>> Plot("Two bars and a line.", "bin", "share").add_bars([0.3, 0.7]).add_line([0, 1], [1, 0])
    <Plot: Two bars and a line.>
    """

    alt: str
    x_label: str = ""
    y_label: str = ""
    x_limits: tuple[float, float] | None = None
    y_limits: tuple[float, float] | None = None
    size: tuple[int, int] = (640, 220)
    _series: list[_Series] = field(default_factory=list, init=False)
    _markers: list[tuple[float, str]] = field(default_factory=list, init=False)

    def add_bars(
        self,
        heights: ArrayLike,
        colours: Colours = BLUE,
        *,
        edges: ArrayLike | None = None,
        label: str = "",
    ) -> Self:
        """Add a bar for each of `heights`, centred on 0, 1, … or between consecutive `edges`."""
        tops = np.ravel(heights)
        bounds = np.arange(len(tops) + 1) - 0.5 if edges is None else np.asarray(edges)
        corners = np.array([[bounds[:-1], np.zeros(len(tops))], [bounds[1:], tops]])
        return self._add("bars", corners.transpose(2, 0, 1), colours, 0, label)

    def add_line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str | None = None,
        *,
        label: str = "",
        dashed: bool = False,
    ) -> Self:
        """Add a line through the points (x, y). The default colour is the next of `PALETTE`."""
        colour = colour or PALETTE[len(self._series) % len(PALETTE)]
        return self._add("lines", np.column_stack([x, y])[None], colour, 2, label, dashed)

    def add_segments(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        colours: Colours = GREY,
        *,
        width: float = 1,
        label: str = "",
        dashed: bool = False,
    ) -> Self:
        """Add a segment from each row of `starts` to that of `ends`, of shape (n_segments, 2)."""
        return self._add("lines", np.stack([starts, ends], axis=1), colours, width, label, dashed)

    def add_points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colours: Colours = BLUE,
        *,
        radius: float = 3.5,
        label: str = "",
    ) -> Self:
        """Add a dot of `radius` pixels at each (x, y)."""
        return self._add("points", np.column_stack([x, y])[:, None], colours, radius, label)

    def add_marker(self, x: float, label: str = "") -> Self:
        """Add a dotted vertical line at `x`, such as a threshold."""
        self._markers.append((x, label))
        return self

    def render_svg(self) -> str:
        """Return the plot as an SVG document."""
        has_axes = bool(self.x_label or self.y_label)
        legend = [series for series in self._series if series.label and series.colours]
        left, top, right, bottom = _MARGINS if has_axes else (8, 8, 8, 8)
        right, bottom = self.size[0] - right - _LEGEND_WIDTH * bool(legend), self.size[1] - bottom
        lower, upper = np.transpose([self._find_limits(0), self._find_limits(1)])
        origin, scale = (left, bottom), np.array([right - left, top - bottom]) / (upper - lower)

        def to_pixels(vertices: Any) -> Floats:
            return origin + scale * (vertices - lower)

        def list_ticks(axis: int) -> list[tuple[float, str]]:
            locator = MaxNLocator((8, 4)[axis], steps=[1, 2, 5, 10])
            values = np.round(locator.tick_values(lower[axis], upper[axis]), 12) + 0
            values = values[(lower[axis] <= values) & (values <= upper[axis])]
            return [(to_pixels(v)[axis], f"{v:,g}".replace("-", "−")) for v in values]

        return render_template(
            "teaching/plot.svg",
            plot=self,
            box=(left, top, right, bottom),
            ticks=[list_ticks(0), list_ticks(1) if self.y_label else []] if has_axes else None,
            paths=[(s, _make_paths(s, to_pixels(s.vertices))) for s in self._series],
            markers=[(to_pixels(x)[0], label) for x, label in self._markers],
            legend=legend,
        )

    def _add(self, kind: str, vertices: Floats, colours: Colours, *style: Any) -> Self:
        if isinstance(colours, str):
            names = [colours] * len(vertices)
        elif isinstance(colours, np.ndarray) and colours.ndim == 2:
            digits = colours.astype(np.uint8).tobytes().hex()
            names = [f"#{digits[start : start + 6]}" for start in range(0, len(digits), 6)]
        else:
            names = list(colours)
        if len(names) != len(vertices):
            raise ValueError(f"colours must have {len(vertices)} items, got {len(names)}.")
        self._series.append(_Series(kind, vertices.astype(float), names, *style))
        return self

    def _find_limits(self, axis: int) -> tuple[float, float]:
        if limits := (self.x_limits, self.y_limits)[axis]:
            return limits
        markers = [] if axis else [x for x, _ in self._markers]
        values = np.concatenate([markers, *(s.vertices[..., axis].ravel() for s in self._series)])
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0, 0)
        padding = (0.02, 0.05)[axis] * (high - low) or 0.5
        return low - padding * (low != 0 or not axis), high + padding

    def _repr_html_(self) -> str:
        # An image survives the HTML sanitiser of an untrusted notebook; inline SVG does not.
        encoded = base64.b64encode(self.render_svg().encode(errors="replace")).decode()
        source = f"data:image/svg+xml;base64,{encoded}"
        return render_template("chart.html", source=source, alt=self.alt, width=self.size[0])

    def __repr__(self) -> str:
        return f"<Plot: {self.alt}>"


def _make_paths(series: _Series, pixels: Floats) -> dict[str, str]:
    """Return the SVG path data of the series's marks, for each colour."""
    paths: dict[str, list[str]] = {}
    is_finite = np.isfinite(pixels).all(axis=2)
    is_drawn = is_finite.any(axis=1)
    if series.kind == "bars":
        is_drawn = is_finite.all(axis=1) & (series.vertices[:, 1, 1] != 0)
        # A bar stays visible among thousands.
        pixels[:, 1, 0] = np.maximum(pixels[:, 1, 0], pixels[:, 0, 0] + 1.5)
    indices, radius = np.flatnonzero(is_drawn), series.size
    for index, vertices in zip(indices.tolist(), pixels[indices].round(1).tolist(), strict=True):
        match series.kind, vertices:
            case "bars", [(left, bottom), (right, top)]:
                data = f"M{left} {bottom}V{top}H{right}V{bottom}Z"
            case "points", [(x, y)]:
                data = f"M{x - radius:.1f} {y}a{radius} {radius} 0 1 0 0 -.01Z"
            case _:
                data = "M" + " ".join(f"{x} {y}" for x, y in vertices if isfinite(x + y))
        paths.setdefault(series.colours[index], []).append(data)
    return {colour: "".join(marks) for colour, marks in paths.items()}
