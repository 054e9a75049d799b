"""The figures of lesson 01."""

import numpy as np
from matplotlib.colors import hsv_to_rgb
from numpy.typing import ArrayLike
from skimage.color import ycbcr2rgb

from cbirlib._utils.typing import Image
from cbirlib.charts import Chart, chart, draw_bars, draw_photo
from cbirlib.colour import rgb_to_hsv, rgb_to_lab, rgb_to_ycbcr
from cbirlib.teaching.examples import starter_photo
from cbirlib.teaching.lessons.lesson01.channels import scale_intensity
from cbirlib.teaching.panels import Html, Picture, show

ORANGE = (240, 150, 60)


def fading_light(image: Image, row: int, column: int) -> Chart:
    """A photo in three strengths of light, above the red, green and blue of one pixel."""
    figure, axes = chart(
        "A photo at 100%, 60% and 30% light. All three channels of a marked pixel shrink together.",
        2,
        3,
        size=(8, 3.3),
        height_ratios=(1.7, 1),
    )
    for light, (photo, bars) in zip((1, 0.6, 0.3), axes.T, strict=True):
        dimmed = scale_intensity(image, light)
        draw_photo(photo, dimmed, f"{light:.0%} light")
        photo.scatter(column, row, 130, fc="none", ec="white", linewidths=2)
        draw_bars(bars, dimmed[row, column].astype(float), ["#d33", "#3a3", "#36d"])
        for position, value in enumerate(dimmed[row, column]):
            bars.text(position, value + 8.0, value, ha="center")
        bars.set(ylim=(0, 275), yticks=(0, 255))
        bars.set_xticks(range(3), ["red", "green", "blue"])
    axes[1, 0].set_ylabel("ringed pixel")
    return figure


def hue_wheels() -> Chart:
    """Every hue and saturation at three values, with one orange marked as it dims."""
    figure, panels = chart(
        "Three colour wheels, each darker than the last. An orange is at the same spot on each.",
        columns=3,
        size=(8.2, 2.9),
        subplot_kw={"aspect": "equal"},
    )
    y, x = np.mgrid[1:-1:241j, -1:1:241j]
    angle, radius = np.arctan2(y, x) / (2 * np.pi) % 1, np.hypot(x, y)
    for light, panel in zip((1, 0.5, 0.2), panels, strict=True):
        pixel = scale_intensity(ORANGE, light)
        hue, saturation, value = rgb_to_hsv([[pixel]])[0, 0]
        wheel = hsv_to_rgb(np.dstack([angle, radius.clip(0, 1), np.full_like(x, value)]))
        title = f"value {value:.2f}\nring: RGB {tuple(pixel.tolist())}"
        draw_photo(panel, np.dstack([wheel, radius <= 1]), title, extent=(-1, 1, -1, 1))
        point = saturation * np.exp(1j * np.radians(hue))
        panel.scatter(point.real, point.imag, 110, fc="none", ec="white", linewidths=2)
        for degrees in range(0, 360, 60):
            label = 1.22 * np.exp(1j * np.radians(degrees))
            panel.text(label.real, label.imag, f"{degrees}°", ha="center", va="center", size=9)
        panel.set(xlim=(-1.45, 1.45), ylim=(-1.2, 1.2))
    return figure


def _make_patch(colour: ArrayLike) -> Image:
    return np.full((2, 4, 3), colour, dtype=np.uint8)


def three_greys() -> Html:
    """Three greys that nobody could tell apart."""
    greys = [(128, 128, 128), (128, 128, 129), (128, 129, 128)]
    return show([Picture(_make_patch(grey), f"RGB {grey}", 170) for grey in greys])


def chroma_plane() -> Chart:
    """The colours of the Cb and Cr plane, and the way that an orange goes as it dims."""
    figure, axes = chart(
        "The plane of Cb and Cr, with grey in the middle. An orange moves towards it as it dims.",
        size=(4.6, 4),
    )
    cr, cb = np.mgrid[16:241, 16:241].astype(float)
    plane = ycbcr2rgb(np.dstack([np.full_like(cb, 159), cb, cr])).clip(0, 1)
    axes.imshow(plane, origin="lower", extent=(16, 240, 16, 240))
    points = {"our orange": ORANGE, "in half the light": (120, 75, 30), "every grey": (128,) * 3}
    for name, pixel in points.items():
        position = rgb_to_ycbcr([[pixel]])[0, 0, 1:]
        axes.scatter(*position, 90, color=np.divide(pixel, 255), ec="black")
        axes.annotate(name, position, (9, 2), textcoords="offset points")
    ticks = (16, 72, 128, 184, 240)
    axes.set(xticks=ticks, yticks=ticks, xlabel="Cb: more blue →", ylabel="Cr: more red →")
    axes.set_title("the colours at Y = 159", fontsize=10)
    return figure


def equal_steps() -> Html:
    """Two steps from one green, equally long in RGB, and their lengths in Lab."""
    pictures = []
    for name, other in {"60 more red": (60, 255, 0), "60 less green": (0, 195, 0)}.items():
        pair = np.hstack([_make_patch((0, 255, 0)), _make_patch(other)])
        lab = rgb_to_lab(pair)[0]
        caption = f"right half has {name}: {np.linalg.norm(lab[0] - lab[-1]):.0f} apart in Lab"
        pictures.append(Picture(pair, caption, 320))
    return show(pictures)


def mean_colours(*names: str) -> Html:
    """Some starter photos, each beside its mean colour."""
    pictures = []
    for name in names:
        image = starter_photo(name)
        mean = scale_intensity(image.mean(axis=(0, 1)), 1)
        pictures += [Picture(image, name, 190), Picture([[mean]], f"mean {mean.tolist()}", 140)]
    return show(pictures)
