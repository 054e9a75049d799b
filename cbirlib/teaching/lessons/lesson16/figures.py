"""The figures of lesson 16."""

from functools import lru_cache

import numpy as np

from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib.charts import BLUE, ORANGE, PALETTE, Chart, chart
from cbirlib.datasets.collection import Collection
from cbirlib.descriptors.sift import DESCRIPTOR_NORM
from cbirlib.teaching.explain.match_drawing import crop_patch
from cbirlib.teaching.lessons.lesson16.searches import (
    count_photos_by_word,
    get_index,
    list_words,
    load_cartons,
)
from cbirlib.teaching.panels import Html, Picture, show
from cbirlib.visual_words import assign_words, fit_vocabulary

PATCH_SIDE = 80
PATCHES_PER_ROW = 12
MOSAIC_WIDTH = 700
MIN_PATCH_DIAMETER = 2.5
"""A smaller keypoint's patch is too blurred to recognise when it is enlarged."""
CLOSE_DISTANCE = 0.25 * DESCRIPTOR_NORM


@lru_cache(maxsize=16)
def _measure_keypoints(photos: Collection, word_count: int) -> tuple[Floats, Floats]:
    """Return every keypoint, and its descriptor's distance to its word."""
    index = get_index(photos, "bovw", words=word_count)
    table, leaves = index.features[0], index.pipeline.search.state["leaves"].astype(np.float32)
    words, positions = list_words(photos, word_count)
    splits = np.searchsorted(positions, np.arange(1, len(table)))
    pairs = zip(table, np.split(words, splits), strict=True)
    distances = [np.linalg.norm(row.descriptors - leaves[each], axis=1) for row, each in pairs]
    return np.vstack([row.keypoints for row in table]), np.concatenate(distances)


@lru_cache(maxsize=16)
def rank_words(photos: Collection, word_count: int) -> Integers:
    """Return the words in use, those with the most large keypoints near their centroid first."""
    words, _ = list_words(photos, word_count)
    keypoints, distances = _measure_keypoints(photos, word_count)
    is_typical = (keypoints[:, 2] > MIN_PATCH_DIAMETER) & (distances < CLOSE_DISTANCE)
    return np.argsort(-np.bincount(words, is_typical + 1e-6), kind="stable")[
        : len(np.unique(words))
    ]


def draw_word(photos: Collection, word_count: int, word: int, *, is_sample: bool = True) -> Image:
    """Return three rows of a word's patches at random, or one row of those nearest its centroid."""
    indexed = get_index(photos, "bovw", words=word_count).photos
    words, positions = list_words(photos, word_count)
    keypoints, distances = _measure_keypoints(photos, word_count)
    members = np.flatnonzero(words == word)
    order = np.random.default_rng(0).random(len(members)) if is_sample else distances[members]
    members = members[np.lexsort((order, keypoints[members, 2] <= MIN_PATCH_DIAMETER))]
    row_count, cell = 3 if is_sample else 1, PATCH_SIDE + 4
    mosaic = np.full((row_count * cell, PATCHES_PER_ROW * cell, 3), 255, dtype=np.uint8)
    for slot, member in enumerate(members[: row_count * PATCHES_PER_ROW]):
        top, left = (cell * value + 2 for value in divmod(slot, PATCHES_PER_ROW))
        patch = crop_patch(indexed.image(positions[member]), keypoints[member], PATCH_SIDE)
        mosaic[top : top + PATCH_SIDE, left : left + PATCH_SIDE] = patch
    return mosaic


def show_words(word_count: int = 4096) -> Html:
    """Show one row of patches for each of five words."""
    words = rank_words(load_cartons(), word_count)[:5]
    rows = [draw_word(load_cartons(), word_count, word, is_sample=False) for word in words]
    return show(Picture(np.vstack(rows), "five rows of patches of cartons", MOSAIC_WIDTH))


def plot_k_means() -> Chart:
    """Plot three steps of k-means on points in a plane."""
    figure, axes = chart(
        "Four clouds of points, coloured by their nearest of four crosses. The crosses start on "
        "random points, and move to the middles of the clouds.",
        columns=3,
        size=(8.4, 2.7),
        sharey=True,
    )
    centres = np.array([[2, 2], [7, 2.5], [3, 7], [8, 7.5]])
    points = np.random.default_rng(1).normal(centres, 0.85, (35, 4, 2)).reshape(-1, 2)
    for panel, (iterations, title) in zip(
        axes, {0: "a random start", 1: "after 1 step", 8: "after 8 steps"}.items(), strict=True
    ):
        vocabulary = fit_vocabulary(points, 4, iterations=iterations, seed=2)
        words = assign_words(points, vocabulary)
        for word, marker in enumerate("os^D"):
            panel.scatter(*points[words == word].T, 12, PALETTE[word], marker=marker)
        panel.scatter(*vocabulary.T, 130, "black", marker="X", ec="white")
        panel.set(xticks=[], yticks=[], xlabel="value 1 of the descriptor")
        panel.set_title(title, fontsize=10)
    axes[0].set_ylabel("value 2")
    return figure


def plot_word_frequencies(word_count: int = 4096) -> Chart:
    """Plot the number of photos that have each word, from the commonest word to the rarest."""
    figure, axes = chart(
        "A falling curve, from words that are in half the photos to words that are in one.",
        size=(6.5, 2.3),
    )
    counts = np.sort(count_photos_by_word(load_cartons(), word_count))[::-1]
    axes.fill_between(np.arange(word_count), counts, color=BLUE, step="post", lw=0)
    axes.set(xlabel=f"the {word_count:,} words, commonest first", ylabel="photos that have it")
    axes.set(xlim=(0, word_count), ylim=(0, None))
    return figure


def plot_residuals() -> Chart:
    """Plot two photos that have the same word counts and different residuals."""
    figure, axes = chart(
        "Two words, with arrows to two descriptors and to one. In photo A the arrows point up "
        "and down. In photo B they point to the left.",
        columns=2,
        size=(8, 2.6),
        sharey=True,
    )
    vocabulary = np.array([[0, 0], [10, 0]])
    photos = {"A": np.array([[1, 4], [2, 0], [10, -2]]), "B": np.array([[-3, 1], [-2, -2], [7, 1]])}
    for panel, (name, descriptors) in zip(axes, photos.items(), strict=True):
        for descriptor, word in zip(
            descriptors, assign_words(descriptors, vocabulary), strict=True
        ):
            panel.annotate(
                "", descriptor, vocabulary[word], arrowprops={"arrowstyle": "->", "color": BLUE}
            )
        panel.scatter(*descriptors.T, 30, ORANGE)
        panel.scatter(*vocabulary.T, 110, "black", marker="X")
        panel.axvline(5, color="0.6", linestyle=":")
        panel.set(xlim=(-4, 13), ylim=(-3, 5), xticks=range(0, 11, 5), xlabel="value 1", aspect=1)
        panel.set_title(f"photo {name}: word counts 2 and 1", fontsize=10)
    axes[0].set_ylabel("value 2")
    return figure
