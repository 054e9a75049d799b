"""The figures of lesson 17."""

import numpy as np

from cbirlib._utils.typing import Image
from cbirlib.charts import BLUE, GREY, ORANGE, Chart, chart, draw_photo
from cbirlib.descriptors.resizing import resize_luma
from cbirlib.hashing import compute_low_frequencies, compute_phash
from cbirlib.teaching.examples import load_built_in
from cbirlib.teaching.lessons.lesson17.copies import CARTON_VIEWS, apply_edits
from cbirlib.teaching.panels import Html, Picture, show


def show_copies_and_views() -> Html:
    """Show a photo, two edited copies of it, and another photo of the same carton."""
    original, other_view = map(load_built_in("cartons").image, CARTON_VIEWS[:2])
    candidates = {
        "the original": original,
        "A": apply_edits(original, "JPEG 10"),
        "B": other_view,
        "C": apply_edits(original, "crop", "mirror", "sepia", "meme"),
    }
    return show([Picture(image, caption, 165) for caption, image in candidates.items()])


def draw_hash_steps(image: Image) -> Chart:
    """Draw a photo, its grey thumbnail, its lowest DCT coefficients and its hash."""
    figure, (photo, small, low, bits) = chart(
        "A photo, its grey thumbnail, its 8 by 8 lowest DCT coefficients, and 64 bits.",
        columns=4,
        size=(8.4, 2.3),
    )
    thumbnail = resize_luma(image, 32, "lanczos")
    coefficients = compute_low_frequencies(thumbnail)
    limit = np.quantile(abs(coefficients), 0.9)
    draw_photo(photo, image, "the photo")
    draw_photo(small, thumbnail, "32 × 32, grey", cmap="gray")
    draw_photo(low, coefficients, "8 × 8 coefficients", cmap="RdBu_r", vmin=-limit, vmax=limit)
    draw_photo(bits, 1.0 * compute_phash(image).reshape(8, 8), "64 bits", cmap="cividis")
    return figure


def draw_chain() -> Chart:
    """Draw six photos as a graph with three links, coloured by connected component."""
    figure, axes = chart(
        "Six numbered dots. Lines join 0 to 2, 2 to 5, and 1 to 4. Dot 3 has no line.",
        size=(6, 1.6),
    )
    points = np.array([(0, 0), (3.2, 0), (1, 1), (5.4, 0.5), (4.2, 1), (2, 0)])
    for link in ([0, 2], [2, 5], [1, 4]):
        axes.plot(*points[link].T, color=GREY, zorder=0)
    colours = [BLUE, ORANGE, BLUE, GREY, ORANGE, BLUE]
    axes.scatter(*points.T, 650, "white", edgecolors=colours, linewidths=3)
    for number, (x, y) in enumerate(points):
        axes.text(x, y, str(number), ha="center", va="center", color="black")
    axes.set(xlim=(-0.4, 5.8), ylim=(-0.4, 1.4))
    axes.set_axis_off()
    return figure
