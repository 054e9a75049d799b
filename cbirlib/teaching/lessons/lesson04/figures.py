"""The figures of lesson 04."""

import numpy as np
import PIL.Image
import PIL.ImageDraw
from matplotlib.patches import Rectangle

from cbirlib._utils.typing import Floats, Image
from cbirlib.charts import BLUE, GREEN, ORANGE, PINK, RED, Chart, chart, draw_photo
from cbirlib.colour import luma
from cbirlib.display.rendering import render_template
from cbirlib.edges import (
    BLOCKS,
    EDGE_TYPES,
    GAINS,
    GROUPS,
    SIGNS,
    THRESHOLD,
    block_edges,
    block_side,
    edge_histogram,
    enlarge_small_image,
)
from cbirlib.teaching.lessons.lesson04.exercises import quarter_means
from cbirlib.teaching.panels import Html, Picture, show

COLOURS = (BLUE, RED, GREEN, PINK, ORANGE)
SYMBOLS = "|—/\\●"
_STROKES = np.array([(0, 0.45), (0.45, 0), (0.38, -0.38), (0.38, 0.38), (0.17, 0.17)])
_DRAWING_SIDE = 760

LEGEND = Html(
    render_template("teaching/legend.html", entries=zip(COLOURS, SYMBOLS, EDGE_TYPES, strict=True)),
    "<the five edge types>",
)


def draw_edges(image: Image, *, threshold: float = THRESHOLD, blocks: int = BLOCKS) -> Image:
    """A pale copy of the photo, with a stroke on each block that has an edge."""
    image = enlarge_small_image(image)
    scale = _DRAWING_SIDE / max(image.shape)
    background = PIL.Image.fromarray((175 + 0.3 * luma(image)).astype(np.uint8))
    size = round(scale * background.width), round(scale * background.height)
    picture = background.resize(size, PIL.Image.Resampling.BILINEAR).convert("RGB")
    canvas, side = PIL.ImageDraw.Draw(picture), scale * block_side(image.shape, blocks=blocks)
    types = block_edges(image, threshold=threshold, blocks=blocks)
    for edge_type, (stroke, colour) in enumerate(zip(_STROKES, COLOURS, strict=True)):
        centres = np.argwhere(types == edge_type)[:, ::-1] + 0.5
        for coordinates in (side * np.hstack([centres - stroke, centres + stroke])).tolist():
            if EDGE_TYPES[edge_type] == "non-directional":
                canvas.ellipse(coordinates, colour)
            else:
                canvas.line(coordinates, colour, width=max(2, round(side / 4.5)))
    return np.asarray(picture)


def edges_of(**images: Image) -> Html:
    """Some photos, each beside the edge of each of its blocks."""
    rows = [
        [Picture(image, name, 340), Picture(draw_edges(image), "its edges", 340)]
        for name, image in images.items()
    ]
    return show(*rows, LEGEND)


def five_filters() -> Chart:
    """A patch that each filter responds to, above the filter's weights."""
    figure, axes = chart(
        "Five grey patches, with a vertical edge, a horizontal one, two diagonal ones and a "
        "chequer pattern. Under each are the four weights of its filter.",
        2,
        5,
        size=(7.6, 3.1),
    )
    y, x = np.mgrid[-100:100, -100:100] + 0.5
    for edge_type, is_light in enumerate([x < 0, y < 0, x + y < 0, x > y, x * y > 0]):
        patch, weights = axes[:, edge_type]
        draw_photo(
            patch,
            is_light,
            f"{edge_type}: {EDGE_TYPES[edge_type]}",
            cmap="gray",
            vmin=-0.4,
            vmax=1.2,
        )
        draw_photo(weights, SIGNS[edge_type].reshape(2, 2), cmap="RdBu", vmin=-3, vmax=3)
        gain = {1: "1", 2: "2"}.get(GAINS[edge_type], "√2")
        for (row, column), sign in np.ndenumerate(SIGNS[edge_type].reshape(2, 2)):
            text = {1: f"+{gain}", -1: f"−{gain}", 0: "0"}[int(sign)]
            weights.text(column, row, text, ha="center", va="center", fontsize=13)
    return figure


def one_block(image: Image, row: int, column: int) -> Chart:
    """From a photo to one of its blocks, and to that block's four quarter means."""
    grey, side = luma(image), block_side(image.shape)
    y, x = row * side, column * side
    figure, (photo, block, quarters) = chart(
        "A grey photo with one small block marked, that block's pixels, and its four quarters, "
        "each painted in its mean grey.",
        columns=3,
        size=(8, 2.7),
        width_ratios=(1.35, 1, 1),
    )
    greys = {"cmap": "gray", "vmin": 0, "vmax": 255}
    draw_photo(photo, grey, "the photo's luma", **greys)
    photo.add_patch(Rectangle((x - 1.5, y - 1.5), side + 2, side + 2, fill=False, ec=RED, lw=2))
    draw_photo(
        block, grey[y : y + side, x : x + side], f"one block: {side} × {side} pixels", **greys
    )
    block.axhline(side / 2 - 0.5, color=ORANGE)
    block.axvline(side / 2 - 0.5, color=ORANGE)
    means = quarter_means(grey, side)[row, column]
    draw_photo(quarters, means, "its quarter means", **greys)
    for ((quarter_row, quarter_column), mean), name in zip(
        np.ndenumerate(means), "pqrt", strict=True
    ):
        text_colour = "white" if mean < 130 else "black"
        quarters.text(
            quarter_column,
            quarter_row,
            f"{name} = {mean:.0f}",
            color=text_colour,
            ha="center",
            va="center",
        )
    return figure


def sub_images(image: Image) -> Chart:
    """A photo's edges under the 4 × 4 grid, beside the five bars of each sub-image."""
    figure, (photo, bars) = chart(
        "A photo's edges, cut into 16 numbered sub-images, and five bars for each sub-image.",
        columns=2,
        size=(8.6, 3.5),
    )
    aspect = image.shape[0] / image.shape[1]
    histogram: Floats = edge_histogram(image).reshape(16, 5)
    y_scale = 1.4 * histogram.max()
    draw_photo(photo, draw_edges(image), "16 sub-images", extent=(0, 4, 4, 0), aspect=aspect)
    for index, heights in enumerate(histogram):
        row, column = divmod(index, 4)
        x = column + np.linspace(0.2, 0.8, 5)
        handles = bars.bar(x, -heights / y_scale, 0.13, row + 1, color=COLOURS)
        for panel in photo, bars:
            panel.text(column + 0.04, row + 0.06, index, va="top", fontsize=9, weight="bold")
    for panel in photo, bars:
        panel.hlines(range(5), 0, 4, "0.2", linewidth=0.8, clip_on=False)
        panel.vlines(range(5), 0, 4, "0.2", linewidth=0.8, clip_on=False)
    bars.set(xlim=(0, 4), ylim=(4, 0), aspect=aspect)
    bars.set_title(
        f"their shares of blocks (the tallest bar is {histogram.max():.2f})", fontsize=10
    )
    bars.set_axis_off()
    figure.legend(handles, EDGE_TYPES, loc="outside lower center", ncols=5, frameon=False)
    return figure


def groups() -> Chart:
    """The sub-images that the global bins and each group of semi-global bins average."""
    figure, axes = chart(
        "Fourteen 4 by 4 grids. All of the first is shaded; then each column, each row, each "
        "corner's four squares, and the four in the centre.",
        2,
        7,
        size=(8.6, 2.9),
    )
    names = ["global", *(f"{line} {n}" for line in ("column", "row") for n in range(4))]
    names += ["top left", "top right", "bottom left", "bottom right", "centre"]
    for panel, name, members in zip(axes.flat, names, [np.arange(16), *GROUPS], strict=True):
        mask = np.isin(np.arange(16), members).reshape(4, 4)
        draw_photo(panel, mask, name, cmap="Blues", vmin=-0.1, vmax=1.2)
        for index in members.tolist():
            position = index % 4, index // 4
            panel.text(*position, index, color="white", ha="center", va="center", fontsize=8)
    return figure
