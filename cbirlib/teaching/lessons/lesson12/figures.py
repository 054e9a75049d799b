"""The figures of lesson 12."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from cbirlib._utils.typing import Booleans, Floats, Image
from cbirlib.charts import BLACK, BLUE, GREY, ORANGE, Chart, chart, draw_photo
from cbirlib.descriptors import covariance
from cbirlib.evaluation.report import Report
from cbirlib.retrieval.index import Index
from cbirlib.teaching.lessons.lesson12.exercises import find_choices, mutual_links, spread_scores

ARROW = {"arrowstyle": "-|>", "shrinkA": 13, "shrinkB": 13, "lw": 1.5}


def draw_links(axes: Axes, points: Floats, links: Booleans, **style: object) -> None:
    """A line between the points of each linked pair."""
    lines = LineCollection(list(points[np.argwhere(np.triu(links))]), zorder=1)
    lines.set(**{"color": "0.7", "linewidth": 0.7} | style)
    axes.add_collection(lines)


def chain(index: Index, names: list[str]) -> Chart:
    """Some photos in a row, with each one's rank for the first and for the one before it."""
    positions = [index.photos.find(name) for name in names]
    ranks = index.distance_table(np.array(positions)).argsort(axis=1).argsort(axis=1)[:, positions]
    figure, axes = chart(
        f"A chain of photos, each of which looks like the one before: {', '.join(names)}.",
        columns=len(names),
        size=(8.6, 2.5),
    )
    for step, (panel, position) in enumerate(zip(axes, positions, strict=True)):
        title = f"rank {ranks[0, step]} for the query" if step else "the query"
        draw_photo(panel, index.photos.image(position), title)
        panel.set_anchor("N")
    for before, step in pairwise(range(len(names))):
        note = f"rank {ranks[before, step]} for the\nphoto on its left"
        axes[step].annotate(note, (0.5, -0.05), xycoords="axes fraction", ha="center", va="top")
    return figure


def four_points() -> Chart:
    """Four photos on a line: whom each chooses, and which choices are returned."""
    x = np.array([0, 2, 5, 9])
    chosen = find_choices(np.abs(x[:, None] - x).astype(float), 2)
    figure, (arrows, links) = chart(
        "Points A, B, C and D at 0, 2, 5 and 9, with an arrow from each to its two nearest. A to C "
        "and D to B are not returned. The mutual links make the chain A, B, C, D.",
        columns=2,
        size=(8.4, 2.1),
        width_ratios=(1.3, 1),
    )
    for source, target in np.argwhere(chosen):
        returned = {"color": BLUE} if chosen[target, source] else {"color": ORANGE, "ls": "--"}
        style = ARROW | returned | {"connectionstyle": "arc3,rad=-0.4"}
        arrows.annotate("", (x[target], 0), (x[source], 0), arrowprops=style)
    draw_links(links, np.column_stack([x, 0 * x]), chosen & chosen.T, color=BLUE, linewidth=3)
    for axes, title in (arrows, "each chooses its 2 nearest"), (links, "the mutual links"):
        axes.scatter(x, 0 * x, 450, "white", ec=BLACK, zorder=2)
        for coordinate, name in zip(x, "ABCD", strict=True):
            axes.text(coordinate, 0, name, ha="center", va="center")
        axes.set(xticks=x, yticks=[], xlim=(-1, 10), ylim=(-1.1, 0.9), xlabel="descriptor")
        axes.set_title(title, fontsize=10)
        axes.spines["left"].set_visible(False)
    return figure


def two_arcs(count: int = 24) -> Chart:
    """Two curved classes: the first results by distance, and by a score that has spread."""
    angles = np.linspace(0, np.pi, count)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    noise = np.random.default_rng(0).normal(0, 0.03, (2 * count, 2))
    points = np.vstack([arc, [1, 0.4] - arc]) + noise
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    links = mutual_links(distances, 4)
    scores = spread_scores(links / 4, np.eye(2 * count)[0], 0.95, 50)
    figure, panels = chart(
        "Two interlocking arcs of points, with a query at the tip of one. The points nearest to "
        "it include much of the other arc; those reached along links are all on its own.",
        columns=2,
        size=(8.4, 2.7),
    )
    draw_links(panels[1], points, links, color="0.4", linewidth=1)
    orders = {"by distance": np.argsort(distances[0]), "along the links": np.argsort(-scores)}
    for axes, (title, order) in zip(panels, orders.items(), strict=True):
        found = np.isin(np.arange(2 * count), order[order != 0][:20])
        for part, marker, colour in (slice(count), "o", BLUE), (slice(count, None), "s", ORANGE):
            faces = np.where(found[part], colour, "white").tolist()
            axes.scatter(*points[part].T, 36, faces, marker=marker, ec=colour, zorder=2)
        axes.scatter(*points[0], 260, BLACK, marker="*", zorder=3)
        axes.set(aspect="equal", xticks=[], yticks=[], xlabel="first value", ylabel="second value")
        axes.set_title(f"the first 20 {title}: {found[:count].sum()} right", fontsize=10)
    return figure


def gains(before: Report, after: Report) -> Chart:
    """Each query's average precision, without re-ranking and with it."""
    x, y = before.scores("mAP"), after.scores("mAP")
    figure, axes = chart(
        "A dot for each query: its average precision after re-ranking against that before. "
        f"{(y > x).sum()} are above the diagonal, and {(y < x).sum()} below.",
        size=(4.6, 3.6),
    )
    axes.plot([0, 1], [0, 1], color=GREY, lw=1)
    axes.scatter(x[y >= x], y[y >= x], 14, BLUE, label=f"better: {(y > x).sum()} queries")
    axes.scatter(
        x[y < x], y[y < x], 20, ORANGE, marker="v", label=f"worse: {(y < x).sum()} queries"
    )
    axes.set(xlabel="average precision, direct", ylabel="average precision, re-ranked")
    axes.legend(loc="lower right")
    return figure


def feedback_sketch() -> Chart:
    """What counts as near, before and after some marks."""
    right, wrong = (
        np.array([[0, 0], [0.9, 0.35], [0.7, -0.5]]),
        np.array([[-0.7, 0.5], [-0.6, -0.4]]),
    )
    x, y = np.meshgrid(np.linspace(-2, 3, 120), np.linspace(-1.5, 1.5, 80))
    to_right, to_wrong = (
        np.hypot(x - marks[:, :1, None], y - marks[:, 1:, None]) for marks in (right, wrong)
    )
    maps = {
        "before: around the query": to_right[0],
        "after: towards ✓, away from ✗": to_right.mean(axis=0) - 0.7 * to_wrong.mean(axis=0),
    }
    figure, panels = chart(
        "A query with two right results to its right and two wrong ones to its left. The region "
        "that is searched first moves from around the query to the right.",
        columns=2,
        size=(8.4, 3),
    )
    for axes, (title, distances) in zip(panels, maps.items(), strict=True):
        levels = np.quantile(distances, [0, 0.06, 0.14, 0.25])
        axes.contourf(x, y, distances, levels, colors=["#8fc4e6", "#bcdcf0", "#e3f1f9"])
        axes.scatter(0, 0, 260, BLACK, marker="*")
        for marks, symbol, colour in (right[1:], "✓", BLUE), (wrong, "✗", "#D55E00"):
            for coordinate in marks:
                axes.text(*coordinate, symbol, color=colour, size=17, ha="center", va="center")
        axes.set(aspect="equal", xticks=[], yticks=[], xlabel="first value", ylabel="second value")
        axes.set_title(title, fontsize=10)
    return figure


def pixel_qualities(image: Image) -> Chart:
    """A photo, and some of the maps that the covariance descriptor relates to each other."""
    names = ["lightness", "blue to yellow", "vertical edge", "horizontal edge", "top to bottom"]
    maps = covariance.compute_pixel_features(image)
    figure, axes = chart(
        f"A photo and five grey maps of it: {', '.join(names)}.", columns=6, size=(8.6, 1.6)
    )
    draw_photo(axes[0], image, "the photo")
    for panel, name in zip(axes[1:], names, strict=True):
        draw_photo(panel, maps[name], name, cmap="gray")
    return figure
