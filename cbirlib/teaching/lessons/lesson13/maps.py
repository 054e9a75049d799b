"""Two-dimensional t-SNE projections of a collection."""

from collections.abc import Mapping
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import PIL.Image
import PIL.ImageOps

from cbirlib._utils.sampling import sample_indices
from cbirlib._utils.typing import Floats, Integers
from cbirlib.charts import PALETTE, Chart, chart, plain
from cbirlib.datasets.collection import Collection
from cbirlib.retrieval.index import Index
from cbirlib.teaching.controls import menu, slider
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson13.exercises import compute_distance_matrix, neighbours_kept
from cbirlib.teaching.panels import Picture

MAX_PHOTOS = 300
WIDTH, HEIGHT = 1100, 740
THUMBNAIL_SIZE = 54


class Projection(NamedTuple):
    """Coordinates in [0, 1] of the photos at `positions`, and their 10-NN recall."""

    photos: Collection
    positions: Integers
    points: Floats
    neighbour_recall: float


def flat_maps(indexes: Mapping[str, Index], *names: str) -> dict[str, Projection]:
    """Return a projection of at most `MAX_PHOTOS` for each method in `names` that has an index."""
    from sklearn.manifold import TSNE

    maps = {}
    for name in names:
        if index := indexes.get(name):
            positions = sample_indices(len(index), pairs=MAX_PHOTOS * len(index))
            distances = index.distance_table(positions)[:, positions]
            points = TSNE(
                perplexity=min(15, len(positions) / 3),
                max_iter=500,
                metric="precomputed",
                init="random",
                random_state=0,
            ).fit_transform(distances)
            recall = neighbours_kept(distances, compute_distance_matrix(points), 10)
            scaled = (points - points.min(axis=0)) / np.ptp(points, axis=0)
            maps[name] = Projection(index.photos, positions, scaled, recall)
    return maps


def draw_maps(maps: Mapping[str, Projection]) -> Chart:
    """Draw the projections side by side, with one marker style per class."""
    figure, axes = chart(
        f"A map of the photos by each of {', '.join(maps)}, with a mark for each class.",
        columns=len(maps),
        size=(8.8, 3.7),
        squeeze=False,
    )
    for (name, projection), panel in zip(maps.items(), axes.flat, strict=True):
        photos = projection.photos
        labels = np.full(len(photos), "photos") if photos.labels is None else photos.labels
        labels = labels[projection.positions]
        for label, colour, marker in zip(np.unique(labels), cycle(PALETTE), cycle("os^DvP*X<")):
            points = projection.points[labels == label]
            panel.scatter(*points.T, 16, colour, marker=marker, lw=0, label=plain(label))
        panel.set(
            xticks=[], yticks=[], xlabel=f"keeps {projection.neighbour_recall:.0%} of 10 neighbours"
        )
        panel.set_title(name, fontsize=11)
        panel.spines[:].set_visible(True)
    handles, names = panel.get_legend_handles_labels()
    figure.legend(handles[:12], names[:12], loc="outside lower center", ncols=4, markerscale=1.6)
    return figure


def map_explorer(maps: Mapping[str, Projection]) -> Explorer:
    """Return a widget that draws thumbnails between their t-SNE coordinates and a regular grid."""
    from scipy.optimize import linear_sum_assignment

    photos, positions, _, _ = next(iter(maps.values()))  # all the maps hold the same photos
    images = (PIL.Image.fromarray(photos.image(position)) for position in positions.tolist())
    thumbnails = [PIL.ImageOps.contain(image, (THUMBNAIL_SIZE, THUMBNAIL_SIZE)) for image in images]
    grid = np.mgrid[0:1:21j, 0:1:15j].reshape(2, -1).T

    @cache
    def assign_grid_cells(method: str) -> Floats:
        costs = ((maps[method].points[:, None] - grid) ** 2).sum(axis=-1)
        return grid[linear_sum_assignment(costs)[1]]

    def draw(grid_weight: float, method: str) -> list[Any]:
        points = (1 - grid_weight) * maps[method].points + grid_weight * assign_grid_cells(method)
        corners = (points * (1, -1) + (0, 1)) * (WIDTH - THUMBNAIL_SIZE, HEIGHT - THUMBNAIL_SIZE)
        canvas = PIL.Image.new("RGB", (WIDTH, HEIGHT), "#dddddd")
        for thumbnail, corner in zip(thumbnails, corners.astype(int), strict=True):
            canvas.paste(thumbnail, tuple(corner))
        return [Picture(np.asarray(canvas), f"the collection as {method} sees it", 800)]

    controls = {
        "grid_weight": slider("Ease apart", 1.0, 0, 1, 0.1),
        "method": menu("Method", [*maps][::-1]),
    }
    return Explorer("A map of the photos", draw, controls)
