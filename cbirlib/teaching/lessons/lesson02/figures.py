"""The figures of lesson 02."""

import numpy as np
from matplotlib.colors import to_rgba_array
from skimage.segmentation import find_boundaries

from cbirlib._utils.typing import Image, Integers
from cbirlib.charts import GREEN, GREY, ORANGE, PINK, SKY, Chart, chart
from cbirlib.regions import BORDER, mean_colours, region_map
from cbirlib.teaching.examples import starter_photo
from cbirlib.teaching.panels import Html, Picture, show


def draw_partition(
    image: Image, partition: str = "pinwheel", border: float = BORDER
) -> tuple[Image, Image]:
    """The photo with its regions outlined, and each region painted in its mean colour."""
    regions = region_map(image.shape, partition=partition, border=border)
    means = mean_colours(image, space="rgb", partition=partition, border=border)
    is_boundary = find_boundaries(regions)
    line_colour = np.uint8(0 if image.mean() > 180 else 255)
    outlined, mean_image = image.copy(), means.round().astype(np.uint8).take(regions, axis=0)
    outlined[is_boundary] = mean_image[is_boundary] = line_colour
    return outlined, mean_image


def five_colours(*names: str) -> Html:
    """Some starter photos cut into the five regions, each beside its five mean colours."""
    pictures, width = [], min(300, 380 // len(names))
    for name in names:
        outlined, mean_image = draw_partition(starter_photo(name))
        pictures += [Picture(outlined, name, width), Picture(mean_image, "its five means", width)]
    return show(pictures)


def two_cuts() -> Chart:
    """Two region maps of an 8 × 8 photo: a plain frame, and the pinwheel."""
    frame: Integers = np.pad(np.full((6, 6), 4), ((0, 0), (1, 1)), constant_values=(3, 1))
    frame = np.pad(frame, ((1, 1), (0, 0)), constant_values=(0, 2))
    figure, panels = chart(
        "Two 8 by 8 grids of region numbers. In the frame, the top and bottom take all four "
        "corners. In the pinwheel, each border takes one corner.",
        columns=2,
        size=(7.6, 3.4),
    )
    colours = to_rgba_array([SKY, ORANGE, GREEN, PINK, GREY], alpha=0.65)
    partitions = {"a frame": frame, "a pinwheel": region_map((8, 8))}
    for panel, (name, regions) in zip(panels, partitions.items(), strict=True):
        panel.imshow(colours[regions])
        for (row, column), region in np.ndenumerate(regions):
            panel.text(column, row, region, ha="center", va="center")
        sizes = ", ".join(map(str, np.bincount(regions.ravel())))
        panel.set_title(f"{name}: {sizes} pixels", fontsize=10)
        panel.set(xticks=range(8), yticks=range(8), xlabel="column", ylabel="row")
    return figure


def same_mean() -> Html:
    """Three grey patches with one mean, and their deviation and skew."""
    patches = [np.full(100, 100), np.repeat([145, 55], 50), np.repeat([235, 85], [10, 90])]
    pictures = []
    for values in patches:
        skew = np.cbrt(np.mean((values - values.mean()) ** 3))
        caption = f"mean {values.mean():.0f}, deviation {values.std():.0f}, skew {skew:.0f}"
        pixels = np.random.default_rng(0).permutation(values).reshape(10, 10)
        pictures.append(Picture(pixels, caption, 220))
    return show(pictures)
