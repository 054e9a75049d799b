"""The figures of lesson 03."""

from math import prod

import numpy as np
from matplotlib.colors import hsv_to_rgb

from cbirlib import histograms
from cbirlib._utils.typing import Image
from cbirlib.charts import (
    Chart,
    chart,
    compute_hsv_bin_colours,
    draw_bars,
    draw_hsv_histogram,
    draw_photo,
)
from cbirlib.histograms import HSV_BINS, hsv_histogram
from cbirlib.regions import REGION_NAMES, area_coefficients, region_map


def mean_and_histogram(image: Image) -> Chart:
    """A photo, its mean colour, and its commonest colours."""
    figure, (photo, mean, bars) = chart(
        "A photo, one flat patch of its mean colour, and bars for its 40 commonest colours.",
        columns=3,
        size=(8.4, 2.4),
        width_ratios=(1.2, 0.55, 1.9),
    )
    draw_photo(photo, image, "the photo")
    draw_photo(mean, image.mean(axis=(0, 1), keepdims=True) / 255, "its mean")
    histogram = hsv_histogram(image)
    largest_bins = np.sort(np.argsort(-histogram, kind="stable")[:40])
    draw_bars(bars, histogram[largest_bins], compute_hsv_bin_colours(HSV_BINS)[largest_bins])
    bars.set(xticks=[], xlabel="colour", ylabel="share of pixels")
    bars.set_title("its 40 commonest colours, counted", fontsize=10)
    return figure


def sorting_pixels() -> Chart:
    """Eight grey pixels dropping into four bins."""
    values = np.array([0.05, 0.10, 0.20, 0.30, 0.50, 0.80, 0.90, 1.00])
    figure, (line, bars) = chart(
        "Eight grey pixels on a line from 0 to 1 that is cut into four bins, and the four bars.",
        columns=2,
        size=(8.4, 2.1),
        width_ratios=(2.4, 1),
    )
    edges = np.linspace(0, 1, 5)
    line.vlines(edges, 0, 1, color="0.5", linestyle=":")
    line.scatter(
        values,
        [0.35] * 8,
        260,
        values,
        marker="s",
        cmap="gray",
        vmin=0,
        vmax=1,
        ec="black",
        zorder=3,
    )
    for index in range(4):
        line.text((index + 0.5) / 4, 0.8, f"bin {index}", ha="center")
    line.set(xticks=edges, yticks=[], ylim=(0, 1), xlabel="value of the pixel")
    line.spines["left"].set_visible(False)
    histogram = np.histogram(values, edges)[0] / len(values)
    draw_bars(bars, histogram, [str(grey) for grey in edges[:-1] + 1 / 8])
    bars.set(xticks=range(4), xlabel="bin", ylabel="share")
    bars.set_yticks(np.arange(4) / 8, ["0", "1/8", "2/8", "3/8"])
    return figure


def bin_grid(bins: tuple[int, int, int] = (4, 3, 2)) -> Chart:
    """Every bin of a small HSV histogram, in its colour and with its number."""
    figure, panels = chart(
        f"{prod(bins)} numbered colour patches: a block for each hue bin, in which the rows are "
        "saturation bins and the columns are value bins.",
        columns=bins[0],
        size=(7, 2.5),
        sharey=True,
    )
    colours = compute_hsv_bin_colours(bins).reshape(*bins, 3)
    indices = np.arange(prod(bins)).reshape(bins)
    for hue, panel in enumerate(panels):
        panel.imshow(colours[hue])
        for (row, column), index in np.ndenumerate(indices[hue]):
            text_colour = "white" if colours[hue, row, column] @ (0.3, 0.6, 0.1) < 120 else "black"
            panel.text(column, row, index, color=text_colour, ha="center", va="center", fontsize=12)
        panel.set(xticks=range(bins[2]), yticks=range(bins[1]), xlabel="value bin")
        start, end = 360 * hue // bins[0], 360 * (hue + 1) // bins[0]
        panel.set_title(f"hue bin {hue}\n{start}° to {end}°", fontsize=10)
    panels[0].set_ylabel("saturation bin")
    return figure


def same_histogram(**images: Image) -> Chart:
    """Some photos, each above its HSV histogram."""
    figure, axes = chart(
        f"Pictures above their colour histograms: {', '.join(images)}.",
        2,
        len(images),
        size=(8, 3.9),
        height_ratios=(1.3, 1),
    )
    for (name, image), (photo, bars) in zip(images.items(), axes.T, strict=True):
        draw_photo(photo, image, name)
        draw_hsv_histogram(bars, hsv_histogram(image), HSV_BINS)
    return figure


def region_histograms(image: Image, bins: tuple[int, int, int]) -> Chart:
    """Each of the five regions above its weighted histogram."""
    figure, axes = chart(
        "The five regions of a photo, each above its histogram times its area coefficient.",
        2,
        5,
        size=(8.6, 3.4),
        sharey="row",
    )
    regions, coefficients = region_map(image.shape), area_coefficients()
    weighted = histograms.area_histogram(image, bins=bins).reshape(5, -1)
    for index, (photo, bars) in enumerate(axes.T):
        faded = np.where((regions == index)[..., None], image, 225 + image // 9)
        name = REGION_NAMES["pinwheel"][index]
        draw_photo(photo, faded, f"{name} × {64 * coefficients[index]:.0f}/64")
        draw_bars(bars, weighted[index], compute_hsv_bin_colours(bins))
        bars.set(xticks=[], xlabel=f"{prod(bins)} bins")
    axes[1, 0].set(ylim=(0, 1.05 * weighted.max()), ylabel="weighted share")
    return figure


def edge_problem() -> Chart:
    """Two almost equal hues on either side of a bin edge."""
    figure, axes = chart(
        "The hues from 0 to 360 degrees cut into four bins, with 89 and 91 degrees marked on "
        "either side of the first edge, and dots at the bins' middles.",
        size=(7, 1.7),
    )
    hues = np.linspace(0, 1, 360)
    strip = hsv_to_rgb(np.stack([hues, hues * 0 + 0.7, hues * 0 + 1], axis=-1))
    axes.imshow(strip[None], extent=(0, 360, 0, 1), aspect="auto")
    axes.vlines([90, 180, 270], 0, 1, color="black")
    axes.plot([45, 135, 225, 315], [0.25] * 4, "ko")
    for index in range(4):
        axes.text(45 + 90 * index, 0.45, f"middle of bin {index}", ha="center", fontsize=9)
    for hue, label_x in (89, 65), (91, 103):
        axes.annotate(f"{hue}°", (hue, 1), (label_x, 1.2), arrowprops={"arrowstyle": "->"})
    axes.set(xticks=range(0, 361, 45), yticks=[], xlabel="hue in degrees")
    return figure
