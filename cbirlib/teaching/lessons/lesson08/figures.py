"""The figures of lesson 08."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from cbirlib._utils.sorting import rank_distances
from cbirlib._utils.typing import Floats
from cbirlib.charts import BLACK, BLUE, GREY, ORANGE, Chart, chart, plain
from cbirlib.datasets.relevance import get_relevance_mask
from cbirlib.evaluation.report import Report
from cbirlib.fusion import PAPER_DIVISOR
from cbirlib.retrieval.building import build_index
from cbirlib.teaching.examples import starter_photos
from cbirlib.teaching.flowchart import flowchart
from cbirlib.teaching.panels import Html, show


def two_opinions(name: str) -> Html:
    """One starter photo's nearest six by colour, and by edges."""
    query = starter_photos().find(name)
    colour, edges = (build_index(starter_photos(), m).search(query, 6) for m in ("ycbcr", "ehd"))
    return show("Nearest by colour", colour, "Nearest by edges", edges)


def distance_plane(name: str) -> Chart:
    """The starter photos, placed by their two distances from a query, and three ways to pick 10."""
    photos = starter_photos()
    query = photos.find(name)
    is_other = np.arange(len(photos)) != query
    x, y = (
        build_index(photos, method).compute_distances(query)[is_other]
        for method in ("ycbcr", "ehd")
    )
    is_relevant = np.asarray(get_relevance_mask(photos, query))[is_other]
    figure, panels = chart(
        "Three scatter plots of edge distance against colour distance. The ten nearest photos are "
        "cut off by an upright line, by a level line, and by a slanting line.",
        columns=3,
        size=(8.6, 3.3),
        sharey=True,
    )
    grid_x, grid_y = np.meshgrid([0, 1.5], [1.4, 3.6])
    weightings = {"colour alone": (1, 0), "edges alone": (0, 1), "colour + edges": (1, 1)}
    for axes, (title, (w1, w2)) in zip(panels, weightings.items(), strict=True):
        total = w1 * x + w2 * y
        nearest = rank_distances(total, 11)
        plane, limit = w1 * grid_x + w2 * grid_y, total[nearest[-2:]].mean()
        axes.contourf(grid_x, grid_y, plane, [-1, limit], colors=[ORANGE], alpha=0.25)
        axes.contour(grid_x, grid_y, plane, [limit], colors=[ORANGE])
        axes.scatter(
            x[~is_relevant], y[~is_relevant], 14, GREY, marker="x", lw=0.8, label="other classes"
        )
        axes.scatter(x[is_relevant], y[is_relevant], 18, BLUE, label="the query's class")
        axes.set(xlim=(0, 1.5), ylim=(1.4, 3.6), xlabel="colour distance")
        axes.set_title(f"{title}:\n{is_relevant[nearest[:10]].sum()} of 10 relevant", fontsize=10)
    panels[0].set_ylabel("edge distance")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def distance_sizes(colour: Floats, edges: Floats) -> Chart:
    """How large the distances in two matrices are, and the edge ones after the paper's divisor."""
    figure, axes = chart(
        "Histograms of distances on a logarithmic axis. Edge distances are a little larger than "
        "colour distances, and about a thousand times smaller once divided by 1360.",
        size=(8, 2.5),
    )
    pairs, bins = ~np.eye(len(colour), dtype=bool), np.geomspace(3e-4, 30, 120)
    for name, values, fill_colour, hatch in [
        (f"edges ÷ {PAPER_DIVISOR}", edges[pairs] / PAPER_DIVISOR, GREY, "xxx"),
        ("colour", colour[pairs], BLUE, ""),
        ("edges", edges[pairs], ORANGE, "///"),
    ]:
        fractions = np.histogram(values, bins)[0] / len(values)
        label = f"{name}: mean {values.mean():#.2g}"
        axes.stairs(fractions, bins, fill=True, fc=fill_colour, alpha=0.7, hatch=hatch, label=label)
    axes.set(xscale="log", xlabel="distance (each tick is ten times the last)", ylabel="pairs")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.minorticks_off()
    axes.legend(loc="upper left", bbox_to_anchor=(0.27, 1), frameon=False)
    return figure


def second_system() -> Chart:
    """Saad et al.'s system, from a photo to its results."""
    return flowchart(
        "A photo goes down two routes, colour and edges. On each it is described, compared and "
        "scaled. The two distances are then added, and the photos ranked.",
        {
            "p": (0, 0.5, "photo"),
            "a": (0.9, 0, "1. YCbCr histogram\n128 values"),
            "b": (0.9, 1, "2. edge histogram\n80 values"),
            "c": (2.1, 0, "3. Bhattacharyya\ndistance"),
            "d": (2.1, 1, "4. modified\nEuclidean distance"),
            "e": (3.15, 0, "5. divide by\nits mean"),
            "f": (3.15, 1, "5. divide by\nits mean"),
            "s": (4.1, 0.5, "6. weigh\nand add"),
            "r": (4.9, 0.5, "7. rank"),
        },
        ["pacesr", "pbdfs"],
    )


def by_class(colour: Report, edges: Report, fused: Report) -> Chart:
    """Each class's precision at 10 by colour, by edges and by both."""
    figure, axes = chart(
        "Precision at 10 for each class, with one mark for colour, one for edges and one for both.",
        size=(8, 2.9),
    )
    for label, report, fill_colour, marker in [
        ("colour", colour, BLUE, "o"),
        ("edges", edges, ORANGE, "s"),
        ("fused", fused, BLACK, "*"),
    ]:
        scores = report.per_class("P@10")["P@10"]
        axes.plot(scores.to_numpy(), marker, color=fill_colour, ms=9, alpha=0.85, label=label)
    axes.set_xticks(range(len(scores)), map(plain, scores.index), rotation=20, ha="right")
    axes.set(ylim=(0, 1.03), xlabel="class of the query", ylabel="precision at 10")
    axes.grid(axis="x", color="0.9")
    figure.legend(loc="outside right upper")
    return figure
