"""The figures of lesson 05."""

from typing import Any

import numpy as np
from matplotlib.colors import to_rgb

from cbirlib.charts import BLUE, GREEN, ORANGE, Chart, chart, draw_bars, draw_photo
from cbirlib.edges import extended_bins, split_scales
from cbirlib.teaching.examples import starter_photos
from cbirlib.teaching.explain.explanation import why_this_match
from cbirlib.teaching.lessons.lesson05.exercises import QUERY, A, B
from cbirlib.teaching.panels import Html, show
from cbirlib.teaching.searcher import get_searcher

COLOURS = {"blue": BLUE, "green": GREEN, "orange": ORANGE}


def searches(name: str, *distances: str) -> Html:
    """One starter photo's results by HSV histogram, under each of some distances."""
    photos = starter_photos()
    panels: list[Any] = []
    for distance in distances:
        hits = get_searcher(photos, "hsv", distance=distance).index.search(photos.find(name), 6)
        panels += [f"By `{distance}`:", hits]
    return show(*panels)


def explain_colour_match(query_name: str, result_name: str, *distances: str) -> Html:
    """Explain one pair of starter photos by HSV histogram, under each of `distances`."""
    photos = starter_photos()
    query, result = photos.find(query_name), photos.find(result_name)
    panels: list[Any] = []
    for distance in distances:
        index = get_searcher(photos, "hsv", distance=distance).index
        rank = index.search(query, len(index)).positions.tolist().index(result) + 1
        explanation = why_this_match(index, query, result)
        fraction = np.asarray(explanation.shares[0].bins).max() / explanation.distance
        heading = (
            f"By `{distance}`, `{photos.names[result]}` is result #{rank}. "
            f"One bin makes {fraction:.0%} of its distance."
        )
        panels += [heading, *explanation.list_panels()[1:]]
    return show(*panels)


def three_photos() -> Chart:
    """Three flags of at most three colours, above their histograms."""
    figure, axes = chart(
        "Three striped pictures above their histograms of blue, green and orange. The query has "
        "0.5, 0.5 and 0; A has 0.7, 0.3 and 0; B has 0.4, 0.4 and 0.2.",
        2,
        3,
        size=(7, 3),
        sharey="row",
    )
    rgb_colours = np.array([to_rgb(colour) for colour in COLOURS.values()])
    for name, shares, (photo, bars) in zip(
        ("the query", "A", "B"), (QUERY, A, B), axes.T, strict=True
    ):
        stripes = rgb_colours.repeat(np.rint(10 * shares).astype(int), axis=0)
        draw_photo(photo, stripes[:, None].repeat(15, axis=1), name)
        bars.bar_label(bars.bar(list(COLOURS), shares, color=list(COLOURS.values())))
    axes[1, 0].set(ylabel="share", ylim=(0, 0.85))
    return figure


def overlaps() -> Chart:
    """What the query has in common with A and with B."""
    figure, axes = chart(
        "The query's bars beside those of A, and of B. In each bin, the height that both bars "
        "reach is solid, and the rest is pale.",
        columns=2,
        size=(7, 2.3),
        sharey=True,
    )
    colours, positions = list(COLOURS.values()), np.arange(3)
    for name, other, panel in zip("AB", (A, B), axes, strict=True):
        for shares, shift in (QUERY, -0.19), (other, 0.19):
            panel.bar_label(panel.bar(positions + shift, shares, 0.34, color=colours, alpha=0.3))
            panel.bar(positions + shift, np.minimum(QUERY, other), 0.34, color=colours)
        panel.set_xticks(positions, list(COLOURS))
        panel.set_title(f"the query (left bars) and {name} (right bars)", fontsize=10)
    axes[0].set(ylabel="share", ylim=(0, 0.82))
    return figure


def three_scales() -> Chart:
    """The 150 gaps when a patch of vertical edges moves, and when it vanishes."""
    figure, axes = chart(
        "Bars for the gaps in 80 local, 5 global and 65 semi-global bins. When edges move, two "
        "local and two semi-global bins differ. When they vanish, one local, one global and three "
        "semi-global bins do.",
        2,
        3,
        size=(8, 3),
        sharey=True,
        sharex="col",
        width_ratios=(4, 1.2, 3.4),
    )
    patch = 0.8 * np.eye(80)[0]
    names = "80 local bins", "5 global", "65 semi-global"
    for change, other, row in zip(("moved", "gone"), (np.roll(patch, 5), 0), axes, strict=True):
        gaps = split_scales(np.abs(extended_bins(patch - other)))
        for panel, values in zip(row, gaps, strict=True):
            draw_bars(panel, values, BLUE)
            panel.set(ylim=(0, 0.85), xticks=[], yticks=[0, 0.2, 0.8])
        row[0].set_ylabel(f"{change}: gap")
    for panel, name in zip(axes[1], names, strict=True):
        panel.set_xlabel(name)
    return figure
