"""The figures of lesson 09."""

from collections.abc import Mapping

import numpy as np
from scipy.fft import dct

from cbirlib.charts import BLUE, GREY, ORANGE, Chart, chart, draw_photo
from cbirlib.descriptors import cld
from cbirlib.descriptors.lbp import NEIGHBOURS
from cbirlib.evaluation.report import Report
from cbirlib.histograms import hsv_histogram
from cbirlib.teaching.examples import starter_photo
from cbirlib.teaching.lessons.lesson09.sizes import BYTES, SPACINGS, make_levels
from cbirlib.teaching.lessons.lesson09.views import reconstruct_layout

PATCH = np.array([[90, 80, 70], [30, 50, 50], [20, 10, 40]])
COURSE_METHODS = ("ycbcr+ehd", "area-all")


def eight_bytes() -> Chart:
    """Four photos, and in another order what 8 bytes of CLD keep of them."""
    names = {"horses": "horse", "galaxy": "m104", "goldfish": "fish25", "sheep": "sheep"}
    images = {title: starter_photo(name) for title, name in names.items()}
    figure, (photos, blurs) = chart(
        "Four photos, and under them four very blurred pictures, A to D, in another order.",
        2,
        len(images),
        size=(8.4, 3.5),
    )
    for panel, (name, image) in zip(photos, images.items(), strict=True):
        draw_photo(panel, image, name, aspect="auto")
    originals = list(images.values())
    for panel, letter, number in zip(blurs, "ABCD", (2, 0, 3, 1), strict=True):
        draw_photo(panel, reconstruct_layout(originals[number], 6, 3), letter, aspect="auto")
    return figure


def adding_waves() -> Chart:
    """Four waves, and the row 8, 8, 2, 2 rebuilt from more and more of them."""
    figure, (top, bottom) = chart(
        "Above, four cosine waves, each faster than the last. Below, bars for the values 8, 8, 2, "
        "2, and a line that comes closer to them as each wave is added.",
        2,
        4,
        size=(8.4, 3.5),
        sharex=True,
        sharey="row",
    )
    row, waves = np.array([8, 8, 2, 2]), dct(np.eye(4), norm="ortho", axis=0)
    coefficients, smooth = waves @ row, np.linspace(-0.5, 3.5, 100)
    for k, (wave, total) in enumerate(zip(top, bottom, strict=True)):
        wave.axhline(0, color=GREY, linewidth=0.6)
        wave.plot(smooth, np.cos(np.pi * k * (smooth + 0.5) / 4) * (0.5**0.5 if k else 0.5), ":")
        wave.plot(waves[k], "o", color=BLUE)
        wave.set_title(f"wave {k}", fontsize=10)
        total.bar(range(4), row, color="0.85")
        total.plot(coefficients[: k + 1] @ waves[: k + 1], "o-", color=ORANGE)
        sign = "" if k == 0 else "− " if coefficients[k] < -0.05 else "+ "
        total.set_title(f"{sign}{abs(coefficients[k]):.1f} × wave {k}", fontsize=10)
        total.set(xticks=range(4), xlabel="position")
    top[0].set_ylabel("height of the wave")
    bottom[0].set_ylabel("total so far")
    return figure


def first_waves(count: int = 10) -> Chart:
    """The first two-dimensional waves, in the order in which CLD keeps them."""
    figure, panels = chart(
        f"{count} squares of 8 × 8 greys: flat, light to dark across, light to dark downwards, "
        "and then ever finer ripples.",
        columns=count,
        size=(8.4, 1.15),
    )
    for number, panel in enumerate(panels):
        vertical, horizontal = divmod(cld.ZIGZAG[number], 8)
        wave = np.outer(cld.COSINES[vertical], cld.COSINES[horizontal])
        draw_photo(panel, wave, str(number), cmap="gray", vmin=-0.25, vmax=0.25)
    return figure


def same_greys() -> Chart:
    """Patches of photos whose pixels have been given the same greys, rank for rank."""
    corners = {
        "spines": ("hedgehog", 55, 75),
        "grass": ("hedgehog", 5, 200),
        "columns": ("parthenon", 110, 100),
        "cloud": ("horse", 0, 160),
    }
    patches = {
        title: starter_photo(name)[y : y + 48, x : x + 48]
        for title, (name, y, x) in corners.items()
    }
    figure, panels = chart(
        f"Grey patches with the same histogram: {', '.join(patches)}.",
        columns=len(patches),
        size=(7, 2),
    )
    for panel, (name, patch) in zip(panels, patches.items(), strict=True):
        ranks = patch.sum(axis=-1).argsort(axis=None, kind="stable").argsort()
        draw_photo(panel, ranks.reshape(patch.shape[:2]), name, cmap="gray")
    return figure


def one_pattern() -> Chart:
    """The steps from nine pixels to one code."""
    figure, panels = chart(
        "Three 3 × 3 grids: nine brightnesses; a 1 for each neighbour that is at least as bright "
        "as the centre; and what each neighbour is worth, from 1 at the top left clockwise to 128.",
        columns=3,
        size=(6.6, 2.3),
    )
    bit_values = np.zeros((3, 3), dtype=int)
    for bit, (row_offset, column_offset) in enumerate(NEIGHBOURS):
        bit_values[1 + row_offset, 1 + column_offset] = 2**bit
    is_on = np.greater_equal(PATCH, PATCH[1, 1])
    shades = np.where(bit_values == 0, 0.6, np.where(is_on, 0.95, 0.2))
    steps = [
        ("brightness", PATCH / 100, PATCH),
        ("at least 50?", shades, is_on.astype(int)),
        ("what each is worth", shades, bit_values),
    ]
    for panel, (title, greys, numbers) in zip(panels, steps, strict=True):
        draw_photo(panel, greys, title, cmap="gray", vmin=0, vmax=1)
        for (row, column), number in np.ndenumerate(numbers):
            if numbers is PATCH or bit_values[row, column]:
                text_colour = "white" if greys[row, column] <= 0.5 else "black"
                panel.text(
                    column, row, number, color=text_colour, ha="center", va="center", fontsize=13
                )
    return figure


def two_rulers() -> Chart:
    """Two photos' shares, over eight even levels and over eight that crowd near 0."""
    figure, axes = chart(
        "Dots for two photos' shares, nearly all close to 0, above two rulers of eight levels: "
        "one even, and one whose levels crowd near 0.",
        size=(8.4, 2.4),
    )
    for height, name in (3, "fish9"), (2, "bison"):
        shares = hsv_histogram(starter_photo(name))
        shares = shares[shares > 0]
        heights = height + np.random.default_rng(0).uniform(-0.3, 0.3, len(shares))
        axes.plot(shares, heights, ".", color=ORANGE, markersize=6)
    for height, spacing in zip((1, 0), SPACINGS, strict=True):
        axes.plot(make_levels(3, spacing), [height] * 8, "|-", color=BLUE, markersize=14)
    axes.set_yticks([3, 2, 1, 0], ["clownfish", "bison", "even levels", "crowded levels"])
    axes.set(xlabel="share of the pixels in a bin", ylim=(-0.5, 3.5))
    axes.margins(x=0.015)
    return figure


def size_against_score(reports: Mapping[str, Report]) -> Chart:
    """Each method's mAP, with its interval, from the smallest descriptor to the largest."""
    names = sorted(reports, key=BYTES.__getitem__)
    figure, (sizes, scores) = chart(
        "For each method, a bar for its size in bytes and a dot for its mAP with a 95% interval.",
        columns=2,
        size=(8.4, 3.3),
        sharey=True,
    )
    for row, name in enumerate(names):
        colour, marker = (ORANGE, "s") if name in COURSE_METHODS else (BLUE, "o")
        bar = sizes.barh(row, BYTES[name], color=colour, height=0.6)
        sizes.bar_label(bar, [f"{BYTES[name]:,.0f}"], padding=3, fontsize=9)
        score, low, high = reports[name].interval("mAP")
        scores.plot([low, high], [row, row], color=colour)
        scores.plot(score, row, marker, color=colour)
    sizes.set_yticks(range(len(names)), names)
    sizes.set(xscale="log", xlim=(10, 20_000), xlabel="bytes for one photo (log scale)")
    sizes.invert_yaxis()
    scores.set_xlabel("mAP, with its 95% interval")
    scores.grid(axis="y", color="0.9")
    return figure
