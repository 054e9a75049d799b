"""The figures of lesson 07."""

import numpy as np

from cbirlib._utils.typing import Image, Integers
from cbirlib.binning import colour_bins
from cbirlib.charts import BLUE, ORANGE, Chart, chart, compute_hsv_bin_colours, draw_photo
from cbirlib.display.rendering import render_template
from cbirlib.histograms import HSV_BINS
from cbirlib.regions import REGION_NAMES, region_map
from cbirlib.retrieval.building import build_index
from cbirlib.selection import FOLDS, best_bins, bin_scores
from cbirlib.teaching.examples import starter_photo, starter_photos
from cbirlib.teaching.flowchart import flowchart
from cbirlib.teaching.panels import Html

COLOURS = compute_hsv_bin_colours(HSV_BINS)
REGIONS = REGION_NAMES["pinwheel"]


def mask_dropped_pixels(image: Image, kept: Integers) -> tuple[Image, float]:
    """Return `image` with a chequerboard over dropped bins' pixels, and the fraction unmasked."""
    offsets = region_map(image.shape).astype(int) * len(COLOURS)
    is_kept = np.isin(offsets + colour_bins(image, space="hsv", bins=HSV_BINS), kept)
    squares = (np.indices(is_kept.shape) // 4).sum(axis=0) % 2
    board = np.array([[255, 255, 255], [235, 150, 235]], dtype=np.uint8)[squares]
    return np.where(is_kept[..., None], image, board), float(is_kept.mean())


def draw_kept_bins(kept: Integers) -> Html:
    """Draw a row for each region, with a swatch for each of its bins that is in `kept`."""
    regions, bins = np.divmod(kept, len(COLOURS))
    rows = [
        (name, [colour.tobytes().hex() for colour in COLOURS[bins[regions == region]]])
        for region, name in enumerate(REGIONS)
    ]
    return Html(render_template("teaching/kept_bins.html", rows=rows), f"<{len(kept)} bins>")


def what_is_left(name: str) -> Chart:
    """A starter photo, and those of its pixels that fall in the best 35%, 10% and 2% of bins."""
    index, image = build_index(starter_photos(), "area-all"), starter_photo(name)
    figure, panels = chart(
        "A photo four times. From left to right, more of it is hidden by a chequerboard.",
        columns=4,
        size=(8.6, 2.1),
    )
    for axes, keep in zip(panels, (1, 0.35, 0.1, 0.02), strict=True):
        kept = best_bins(index.features[0], np.asarray(index.photos.labels), keep=keep)
        picture, fraction = mask_dropped_pixels(image, kept)
        draw_photo(axes, picture, f"{len(kept)} bins\n{fraction:.0%} of the pixels")
    return figure


def three_bins() -> Chart:
    """How three bins' totals are shared between the starter classes, and what would be fair."""
    index = build_index(starter_photos(), "area-all")
    (features,), labels = index.features, np.asarray(index.photos.labels)
    classes, sizes = np.unique(labels, return_counts=True)
    scores = bin_scores(features, labels)
    figure, panels = chart(
        "Three bar charts by class. Black goes mostly to galaxies and white mostly to tools. Brown "
        "is shared much as the sizes of the classes would suggest.",
        columns=3,
        size=(8.6, 3.3),
        sharey=True,
    )
    for axes, (name, bin_index) in zip(
        panels, {"black": 1152, "white": 1154, "brown": 1174}.items(), strict=True
    ):
        totals = np.array([features[labels == label, bin_index].sum() for label in classes])
        axes.barh(classes, totals, color=COLOURS[bin_index % len(COLOURS)] / 255, ec="0.2")
        expected = totals.sum() * sizes / sizes.sum()
        axes.plot(expected, classes, "D", color=ORANGE, mec="black", label="the class's fair share")
        axes.set_title(f"{name} in the centre\nscore {scores[bin_index]:.2f}", fontsize=10)
        axes.set_xlabel("total over the class's photos")
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center")
    return figure


def five_folds() -> Chart:
    """Which fold is scored in each round of cross-fitting, and which ones choose the bins."""
    figure, axes = chart(
        "Five rounds by five folds. In each round one fold supplies the queries, and the other "
        "four choose the bins.",
        size=(6.5, 2.1),
    )
    for round_index, fold in np.ndindex(FOLDS, FOLDS):
        colour, text = (ORANGE, "queries") if round_index == fold else (BLUE, "choose bins")
        axes.barh(
            round_index + 1,
            0.96,
            0.85,
            fold + 0.52,
            color=colour,
            alpha=0.8 if round_index == fold else 0.2,
        )
        axes.text(fold + 1, round_index + 1, text, ha="center", va="center", fontsize=9)
    numbers = range(1, FOLDS + 1)
    axes.set(xlabel="fold", ylabel="round", xticks=numbers, yticks=numbers, ylim=(FOLDS + 0.5, 0.5))
    return figure


def first_system() -> Chart:
    """Bhandi and Sumithra Devi's system, from a photo to its results."""
    return flowchart(
        "A photo is cut into five regions, counted and weighted. Bins that the collection's labels "
        "chose are kept and compared by chi-squared, and the photos are ranked.",
        {
            "a": (0, 0, "1. HSV, cut in\nfive regions"),
            "b": (1, 0, "2. histograms\n5 × 288 values"),
            "c": (2, 0, "3. times area\ncoefficients"),
            "l": (2, 1, "the collection's\nlabels"),
            "d": (3, 1, "4. score the\nbins, once"),
            "e": (3, 0, "5. keep 35%\n504 values"),
            "f": (4, 0, "6. chi-squared\ndistance"),
            "g": (4.85, 0, "7. rank"),
        },
        ["abcefg", "cde", "ld"],
    )
