"""The figures of lesson 15."""

from typing import Any

import numpy as np
import PIL.Image
from matplotlib.patches import Rectangle
from scipy.ndimage import maximum_filter

from cbirlib._utils.typing import Floats, Image
from cbirlib.charts import BLUE, GREY, ORANGE, Chart, chart, draw_photo
from cbirlib.keypoints import (
    compute_corner_response,
    compute_squared_distances,
    find_inliers,
    match_descriptors,
)
from cbirlib.teaching.explain.match_drawing import (
    INLIER_COLOUR,
    OUTLIER_COLOUR,
    crop_patch,
    draw_keypoints,
    draw_matches,
)
from cbirlib.teaching.lessons.lesson15.pairs import (
    YOGHURT,
    YOGHURT_AGAIN,
    count_all_pairs,
    extract_features,
    label_nearest_neighbours,
    load_photo,
    match_points,
)
from cbirlib.teaching.panels import Html, Picture, show

PAIR_WIDTH = 620
PATCH_RADIUS = 7
PATCH_CENTRES = {"flat": (100, 200), "edge": (143, 148), "corner": (33, 98)}
"""The (x, y) of three patches of the YOGHURT photo."""
DRAWN_KEYPOINT_COUNT = 12


def _to_grey(image: Image) -> Floats:
    return np.asarray(PIL.Image.fromarray(image).convert("L")) / 255


def make_pair_picture(images: tuple[Image, Image], lines: dict[str, Any], caption: str) -> Picture:
    """Return two photos joined by match lines, as a panel."""
    return Picture(draw_matches(images, lines), caption, PAIR_WIDTH)


def show_matches(first: Image, second: Image, *, outliers: bool = True) -> Html:
    """Show two photos with their inliers, and with their other matches if `outliers` is set."""
    source, target = match_points(extract_features(first), extract_features(second))
    inliers = find_inliers(source, target)
    lines = {INLIER_COLOUR: (source[inliers], target[inliers])}
    caption = "each line joins two patches that look alike"
    if outliers:
        lines = {OUTLIER_COLOUR: (source[~inliers], target[~inliers])} | lines
        caption = f"{len(source)} matches, of which {inliers.sum()} are inliers (yellow)"
    return show(make_pair_picture((first, second), lines, caption))


def plot_patch_gradients() -> Chart:
    """Plot a flat patch, an edge and a corner, each above the gradients of its pixels."""
    figure, axes = chart(
        "A carton with three small squares marked. Each square is enlarged above a scatter plot "
        "of its gradients: a dot for the flat patch, a line for the edge, a cloud for the corner.",
        2,
        4,
        size=(8.6, 3.9),
        width_ratios=(2.1, 1, 1, 1),
    )
    for unused in axes[:, 0]:
        unused.remove()
    photo = figure.add_subplot(axes[0, 1].get_gridspec()[:, 0])
    draw_photo(photo, load_photo(YOGHURT))
    grey, side = _to_grey(load_photo(YOGHURT)), 2 * PATCH_RADIUS + 1
    gradient_y, gradient_x = np.array(np.gradient(grey))
    for (name, (x, y)), (patch, scatter) in zip(PATCH_CENTRES.items(), axes.T[1:], strict=True):
        left, top = x - PATCH_RADIUS, y - PATCH_RADIUS
        window = np.s_[top : top + side, left : left + side]
        photo.add_patch(Rectangle((left, top), side, side, fill=False, ec=INLIER_COLOUR, lw=2))
        photo.text(
            x, top - 8, name, ha="center", fontsize=9, bbox={"fc": "white", "pad": 1, "lw": 0}
        )
        draw_photo(patch, grey[window], name, cmap="gray", vmin=0, vmax=1)
        scatter.scatter(gradient_x[window], gradient_y[window], 6, color=BLUE, alpha=0.6, lw=0)
        scatter.set(xlim=(-0.3, 0.3), ylim=(0.3, -0.3), xticks=[0], yticks=[0], aspect=1)
        scatter.set(xlabel="$g_x$", ylabel="$g_y$")
    return figure


def plot_corner_response(image: Image) -> Chart:
    """Plot the corner response of every pixel, and its strongest peaks on the photo."""
    figure, (heat, peaks) = chart(
        "The corner response as a map, with edges in blue and corners in red, and the photo with "
        "a dot on each of the 150 strongest corners.",
        columns=2,
        size=(7.4, 3.7),
    )
    response = compute_corner_response(_to_grey(image))
    compressed = np.sign(response) * np.abs(response) ** 0.35
    limit = 0.7 * compressed.max()
    draw_photo(
        heat, compressed, "R: corners red, edges blue", cmap="RdBu_r", vmin=-limit, vmax=limit
    )
    rows, columns = np.nonzero(response == maximum_filter(response, 7))
    strongest = np.argsort(-response[rows, columns])[:150]
    draw_photo(peaks, image, "the 150 highest peaks")
    peaks.scatter(columns[strongest], rows[strongest], 14, INLIER_COLOUR, ec="black", lw=0.5)
    return figure


def show_keypoints(image: Image) -> Html:
    """Show some SIFT keypoints that are found both in a photo and in a turned, smaller copy."""
    photo = PIL.Image.fromarray(image)
    turned = photo.rotate(-60, PIL.Image.Resampling.BICUBIC, expand=True, fillcolor="grey").reduce(
        2
    )
    copy = PIL.Image.new("RGB", photo.size, "grey")
    copy.paste(turned, ((photo.width - turned.width) // 2, (photo.height - turned.height) // 2))
    images = image, np.asarray(copy)
    a, b = map(extract_features, images)
    matches = match_descriptors(a.descriptors, b.descriptors, max_ratio=0.5)
    diameters = a.keypoints[matches[:, 0], 2]
    largest = matches[np.unique(-diameters, return_index=True)[1][1 : DRAWN_KEYPOINT_COUNT + 1]]
    return show(
        [
            Picture(draw_keypoints(images[0], a.keypoints[largest[:, 0]]), "the photo", 330),
            Picture(
                draw_keypoints(images[1], b.keypoints[largest[:, 1]]), "turned and shrunk", 330
            ),
        ]
    )


def plot_descriptor() -> Chart:
    """Plot the two patches of one right match, each beside its descriptor."""
    figure, axes = chart(
        "The same part of a carton in two photos, turned and enlarged to one size. Beside "
        "each is its descriptor, a 4 by 4 grid of stars of gradient directions. They look alike.",
        columns=4,
        size=(8.6, 2.4),
    )
    images = load_photo(YOGHURT), load_photo(YOGHURT_AGAIN)
    a, b = map(extract_features, images)
    squared = compute_squared_distances(a.descriptors, b.descriptors)
    row = np.where(a.keypoints[:, 2] > 6, squared.min(axis=1), np.inf).argmin()
    angles = np.arange(8) * np.pi / 4
    for number, (features, index) in enumerate([(a, row), (b, squared[row].argmin())]):
        patch_axes, star_axes = axes[2 * number : 2 * number + 2]
        patch = crop_patch(images[number], features.keypoints[index], 96)
        draw_photo(patch_axes, patch, f"a patch of photo {number + 1}")
        for (y, x, direction), value in np.ndenumerate(
            features.descriptors[index].reshape(4, 4, 8)
        ):
            dx, dy = value / 260 * np.array([np.cos(angles[direction]), -np.sin(angles[direction])])
            star_axes.plot([x + 0.5, x + 0.5 + dx], [y + 0.5, y + 0.5 + dy], color=BLUE, lw=1.3)
        for panel, step in (patch_axes, 24), (star_axes, 1):
            ticks = step * np.arange(5)
            panel.hlines(ticks, 0, 4 * step, color="0.8", lw=0.7)
            panel.vlines(ticks, 0, 4 * step, color="0.8", lw=0.7)
        star_axes.set(xlim=(0, 4), ylim=(4, 0), aspect=1)
        star_axes.set_title("its 4 × 4 × 8 values", fontsize=10)
        star_axes.set_axis_off()
    return figure


def plot_ratio_histogram() -> Chart:
    """Plot the distance ratios of the right and of the wrong nearest neighbours of one pair."""
    figure, axes = chart(
        "Two histograms of the distance ratio. Right matches spread from 0.1 to 1, and wrong "
        "matches crowd between 0.8 and 1.",
        size=(6.5, 2.5),
    )
    ratios, is_right = label_nearest_neighbours()
    bins = np.linspace(0, 1, 21)
    for group, label, style in (
        (ratios[~is_right], "wrong", {"color": ORANGE}),
        (ratios[is_right], "right", {"color": BLUE, "histtype": "step", "lw": 2}),
    ):
        weights = np.full(len(group), 1 / len(group))
        axes.hist(group, bins, weights=weights, label=f"{len(group)} {label} matches", **style)
    axes.axvline(0.8, color="black", linestyle=":")
    axes.set(
        xlabel="nearest distance ÷ second nearest distance",
        ylabel="share of that group",
        xlim=(0, 1),
    )
    axes.legend(frameon=False, loc="upper left")
    return figure


def plot_line_fits() -> Chart:
    """Plot a least-squares line that outliers spoil, and two of RANSAC's samples."""
    figure, axes = chart(
        "Twelve points near a line and six far from it. Least squares misses the line. A line "
        "through an outlier has few points in its band. A line through two inliers has twelve.",
        columns=3,
        size=(8.4, 2.5),
        sharey=True,
    )
    x = np.concatenate([np.linspace(0.5, 9.5, 12), [1, 1.8, 2.6, 7.6, 8.5, 9.3]])
    y = np.concatenate(
        [0.8 * x[:12] + 1 + 0.2 * np.sin(5 * x[:12]), [8.4, 9.3, 7.2, 1.9, 0.8, 2.7]]
    )
    ends = np.array([0, 10])
    for panel, sample in zip(axes, (list(range(len(x))), [3, 16], [2, 9]), strict=True):
        line = np.polynomial.Polynomial.fit(x[sample], y[sample], 1)
        is_inlier = (np.abs(line(x) - y) < 0.7) & (len(sample) == 2)
        panel.plot(ends, line(ends), color="black", lw=1)
        panel.scatter(x, y, 22, np.where(is_inlier, BLUE, GREY), zorder=3)
        title = "least squares, on all the points"
        if len(sample) == 2:
            panel.fill_between(ends, line(ends) - 0.7, line(ends) + 0.7, color=BLUE, alpha=0.15)
            panel.scatter(x[sample], y[sample], 130, fc="none", ec="black")
            title = f"a sample of two: {is_inlier.sum()} inliers"
        panel.set(xlim=(0, 10), ylim=(0, 10), xticks=[], yticks=[], xlabel="x")
        panel.set_title(title, fontsize=10)
    axes[0].set_ylabel("y")
    return figure


def plot_pair_counts() -> Chart:
    """Plot the matches and the inliers of pairs that show the same carton, and of other pairs."""
    figure, axes = chart(
        "A dot for each pair of photos. Pairs of different cartons have fewer inliers than "
        "matches, and overlap less with pairs of the same carton.",
        rows=2,
        size=(7, 3),
        sharex=True,
    )
    pairs = count_all_pairs()
    heights = pairs.is_same + np.random.default_rng(0).uniform(-0.25, 0.25, len(pairs))
    titles = {"matches": "matches after the ratio test", "inliers": "inliers after RANSAC"}
    for panel, (column, title) in zip(axes, titles.items(), strict=True):
        panel.scatter(pairs[column], heights, 14, np.where(pairs.is_same, BLUE, ORANGE))
        panel.set_yticks([0, 1], ["different cartons", "same carton"])
        panel.set(xlabel=title, xscale="log", ylim=(-0.5, 1.5))
    axes[1].set_xticks([3, 10, 30, 100, 300], ["3", "10", "30", "100", "300"])
    return figure
