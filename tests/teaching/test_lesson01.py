"""The outcomes of lesson 01's "then try" steps, its why view and its checks."""

import operator
import re

import numpy as np
import pytest

from cbirlib import colour
from cbirlib.teaching.lessons import lesson01 as lesson


def read_numbers(widget, pattern, **settings):
    for name, value in settings.items():
        widget.controls[name].value = value
    return [float(match) for match in re.findall(pattern, widget.view.html)]


def test_why_explains_the_dimmed_distance_on_the_chosen_channels(starter):
    widget = lesson.search_explorer(starter)
    (distance,) = read_numbers(widget, r"#1 · ([\d.]+)", light=50, channels="Cb, Cr")
    widget.ask_why(int(re.search(r'data-why="0 (\d+)"', widget.view.html)[1]))
    assert read_numbers(widget, r"its distance of ([\d.]+)") == [distance]
    assert re.findall(r"<div>(Y|Cb|Cr)</div>", widget.view.html) == ["Cb", "Cr"]


def test_filling_a_uint8_array_in_to_ycbcr_is_named():
    def to_ycbcr(image):
        r, g, b = np.moveaxis(image / 255, -1, 0)
        y, result = 0.299 * r + 0.587 * g + 0.114 * b, np.zeros_like(image)
        result[..., 0] = 16 + 219 * y
        result[..., 1] = 128 + 224 * (b - y) / 1.772
        result[..., 2] = 128 + 224 * (r - y) / 1.402
        return result

    assert "np.zeros_like(image)" in lesson.check(to_ycbcr).message


def test_hue_and_saturation_find_the_dim_bison(starter):
    widget = lesson.search_explorer(starter)
    assert read_numbers(widget, r"had rank (\d+)", light=50)[0] > 50
    assert read_numbers(widget, r"had rank (\d+)", channels="H, S") == [1]


def test_only_plain_dimming_leaves_hue_and_saturation_alone(starter):
    widget, pattern = lesson.channel_explorer(starter, "rgb"), r"moved (\d+)%<"
    assert min(read_numbers(widget, pattern, light=50)) > 20
    hue, saturation, value = read_numbers(widget, pattern, space="hsv")
    assert max(hue, saturation) <= 2 and value > 30
    assert min(read_numbers(widget, pattern, light=200)) >= 4
    assert min(read_numbers(widget, pattern, light=100, lamp="warm bulb")[:2]) >= 4


def test_hue_is_noise_on_a_pale_or_dark_wall():
    widget, pattern = lesson.noise_explorer(), r"30° by (\d+)°"
    assert read_numbers(widget, pattern)[0] <= 1
    assert read_numbers(widget, pattern, saturation=0.02)[0] > 25
    assert read_numbers(widget, pattern, saturation=1, value=0.02)[0] > 25
    assert read_numbers(widget, pattern, noise=0)[0] > 0


def test_hues_quoted_in_the_night_question():
    night = [[[2, 0, 1], [1, 0, 2], [2, 3, 1], [60, 0, 30]]]
    assert colour.rgb_to_hsv(night)[0, :, 0] == pytest.approx([330, 270, 90, 330])


@pytest.mark.parametrize(
    ("compare", "green_sign", "expected"),
    [(operator.ge, 1, "passed"), (operator.gt, 1, "tie for largest"), (operator.ge, -1, "Green's")],
)
def test_the_check_of_hue_tries_channels_that_tie(compare, green_sign, expected):
    def hue(r, g, b):
        chroma = max(r, g, b) - min(r, g, b)
        if chroma == 0:
            return 0
        if compare(r, max(g, b)):
            return 60 * (g - b) / chroma % 360
        if compare(g, max(r, b)):
            return 120 + green_sign * 60 * (b - r) / chroma
        return 240 + 60 * (r - g) / chroma

    assert expected in lesson.check(hue).message


def test_hsv_and_hsi_hues_differ_by_about_a_degree():
    pixels = np.random.default_rng(0).integers(0, 256, (100, 100, 3))
    difference = colour.rgb_to_hsv(pixels)[..., 0] - colour.rgb_to_hsi(pixels)[..., 0]
    assert np.abs((difference + 180) % 360 - 180).max() < 1.2
