"""Matplotlib figures in the course's style, each with alt text."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import PIL.Image
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import hsv_to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Image
from cbirlib.binning import Bins
from cbirlib.display.rendering import render_template

PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#999999")
"""Okabe and Ito's colours, which colour-blind readers can tell apart."""

BLUE, ORANGE, GREEN, PINK, SKY, RED, BLACK, GREY = PALETTE


class Chart(Figure):
    """A figure that is displayed with its alt text, and does not use pyplot's global state."""

    alt = ""

    def _repr_html_(self) -> str:
        canvas = FigureCanvasAgg(self)
        canvas.draw()
        picture = PIL.Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        file = io.BytesIO()
        picture.save(file, "WEBP", quality=82, method=2)  # a fifth of a PNG's size, with photos in
        source = f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"
        width = round(92 * self.get_figwidth())
        return render_template("chart.html", source=source, alt=self.alt, width=width)

    def __repr__(self) -> str:
        return f"<Figure: {self.alt}>"


def chart(
    alt: str, rows: int = 1, columns: int = 1, *, size: tuple[float, float] = (8, 3), **grid: Any
) -> tuple[Chart, Any]:
    """Create a figure and its axes in the course's style.

    Parameters
    ----------
    alt
        The alt text: what the figure shows.
    rows, columns
        The shape of the grid of axes.
    size
        The width and the height, in inches.
    **grid
        Further arguments of ``Figure.subplots``.

    Returns
    -------
    The figure and its axes, as from ``plt.subplots``.

    Examples
    --------
    >>> figure, axes = chart("Two empty panels", 1, 2)
    >>> figure, len(axes)
    (<Figure: Two empty panels>, 2)
    """
    figure = Chart(figsize=size, dpi=130, layout="constrained", facecolor="white")
    figure.alt = alt
    axes = figure.subplots(rows, columns, **grid)
    for panel in figure.axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_prop_cycle(color=PALETTE)
    return figure, axes


def plain(text: object) -> str:
    """Escape text so that Matplotlib neither parses it as mathtext nor omits it from a legend.

    Parameters
    ----------
    text
        A file name, class name or other value.

    Returns
    -------
    The escaped string.

    Examples
    --------
    >>> plain("_misc")
    ' _misc'
    """
    escaped = str(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def draw_photo(axes: Axes, image: ArrayLike, title: str = "", **options: Any) -> None:
    """Draw an image with a title and no axis.

    Parameters
    ----------
    axes
        The axes to draw on.
    image
        An array of shape (height, width, 3) or (height, width).
    title
        The title, which is escaped with `plain`.
    **options
        Further arguments of ``Axes.imshow``.

    Examples
    --------
    >>> draw_photo(chart("A black square")[1], np.zeros((4, 4, 3)), "black")
    """
    axes.imshow(image, **options)
    axes.set_title(plain(title), fontsize=10)
    axes.set_axis_off()


def compute_hsv_bin_colours(bins: Bins) -> Image:
    """Compute the RGB colour at the centre of each HSV bin.

    Parameters
    ----------
    bins
        The number of hue, saturation and value bins.

    Returns
    -------
    Colours of shape (prod(bins), 3).

    Examples
    --------
    >>> compute_hsv_bin_colours((1, 1, 1)).tolist()
    [[64, 128, 128]]
    """
    centres = (np.indices(tuple(bins)).reshape(3, -1).T + 0.5) / np.asarray(bins)
    return np.rint(255 * hsv_to_rgb(centres)).astype(np.uint8)


def draw_bars(axes: Axes, heights: Floats, colours: Image | Sequence[str] | str) -> None:
    """Draw one bar for each bin. For hundreds of bins it is much faster than ``Axes.bar``.

    Parameters
    ----------
    axes
        The axes to draw on.
    heights
        Bar heights of shape (bin_count,).
    colours
        RGB bytes of shape (bin_count, 3), a Matplotlib colour for each bin, or one for all.

    Examples
    --------
    >>> draw_bars(chart("Two bars")[1], np.array([0.25, 0.75]), [BLUE, ORANGE])
    """
    heights = np.ravel(heights)
    non_zero = np.flatnonzero(heights)
    half_width = max(0.45, len(heights) / 500)  # a bar stays visible among thousands
    x, top = (
        non_zero[:, None] + half_width * np.array([-1, -1, 1, 1]),
        heights[non_zero, None] * [0, 1, 1, 0],
    )
    face_colours: Any = np.asarray(colours)
    face_colours = (
        colours
        if face_colours.ndim == 0
        else face_colours[non_zero] / 255
        if face_colours.ndim == 2
        else face_colours[non_zero]
    )
    line_width = (
        0.3 if len(heights) <= 150 else 0.08
    )  # keeps pale bars visible, and thin ones bright
    bars = PolyCollection(
        list(np.dstack([x, top])), fc=face_colours, ec="0.25", linewidths=line_width
    )
    axes.add_collection(bars)
    axes.set_xlim(-0.5 - half_width, len(heights) - 0.5 + half_width)
    axes.set_ylim(min(0, 1.05 * float(heights.min())), 1.05 * float(heights.max()) or 1)


def draw_hsv_histogram(axes: Axes, histogram: Floats, bins: Bins) -> None:
    """Draw an HSV histogram, with each bar in its bin's colour.

    Parameters
    ----------
    axes
        The axes to draw on.
    histogram
        A histogram of shape (prod(bins),).
    bins
        The number of hue, saturation and value bins.

    Examples
    --------
    >>> draw_hsv_histogram(chart("Four hues")[1], np.full(4, 0.25), (4, 1, 1))
    """
    draw_bars(axes, histogram, compute_hsv_bin_colours(bins))
    axes.set(xlabel="bin number", ylabel="share of pixels")
    axes.locator_params(axis="x", integer=True)
