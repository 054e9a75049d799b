import colorsys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from skimage.color import rgb2hsv

from cbirlib import histograms
from cbirlib.binning import colour_bins
from cbirlib.colour import SPACES

images = arrays(np.uint8, st.tuples(st.integers(1, 20), st.integers(1, 20), st.just(3)))
bin_counts = st.tuples(*[st.integers(1, 32)] * 3)


def compute_exact_hsv(r, g, b):
    top, spread = max(r, g, b), max(r, g, b) - min(r, g, b)
    if not spread:
        return 0, 0, Fraction(top, 255)
    sector, rise = (0, g - b) if top == r else (2, b - r) if top == g else (4, r - g)
    return (sector + Fraction(rise, spread)) / 6 % 1, Fraction(spread, top), Fraction(top, 255)


def compute_exact_ycbcr(r, g, b):
    y = Fraction(299 * r + 587 * g + 114 * b, 255_000)
    blue, red = Fraction(b, 255) - y, Fraction(r, 255) - y
    return y, blue / Fraction("1.772") + Fraction(1, 2), red / Fraction("1.402") + Fraction(1, 2)


def compute_exact_rgb(*pixel):
    return [Fraction(value, 255) for value in pixel]


def test_exact_hsv_reference_matches_colorsys():
    for pixel in np.random.default_rng(0).integers(0, 256, (50, 3)):
        expected = colorsys.rgb_to_hsv(*pixel / 255)
        assert [float(x) for x in compute_exact_hsv(*pixel.tolist())] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("space", "exact"),
    [("hsv", compute_exact_hsv), ("ycbcr", compute_exact_ycbcr), ("rgb", compute_exact_rgb)],
)
@pytest.mark.parametrize("bins", [(8, 12, 3), (8, 4, 4), (255, 17, 15), (6, 5, 256)])
def test_bins_match_exact_fractions_even_on_the_edges(space, exact, bins):
    lattice = 17 * np.indices((16, 16, 16)).reshape(3, -1).T  # many of these lie on edges
    greys = np.arange(256).repeat(3).reshape(-1, 3)
    pixels = np.concatenate([lattice, greys, np.random.default_rng(0).integers(0, 256, (999, 3))])
    expected = [
        [min(int(x * n), n - 1) for x, n in zip(exact(*pixel), bins, strict=True)]
        for pixel in pixels.tolist()
    ]
    actual = colour_bins(pixels[None], space=space, bins=bins)[0]
    assert (actual == np.ravel_multi_index(np.transpose(expected), bins)).all()


def test_a_photo_matches_scikit_image(starter):
    image = starter.image(5)
    hsv = rgb2hsv(image).reshape(-1, 3)
    counts, _ = np.histogramdd(np.minimum(hsv + 1e-9, 1), (8, 12, 3), [(0, 1)] * 3)
    assert histograms.hsv_histogram(image) == pytest.approx(counts.ravel() / len(hsv))


def test_area_histogram_is_the_weighted_histograms_of_the_slices():
    image = np.random.default_rng(1).integers(0, 256, (32, 48, 3))
    slices = image[:4, :42], image[:28, 42:], image[28:, 6:], image[4:, :6], image[4:28, 6:42]
    parts = np.array([histograms.hsv_histogram(part) for part in slices])
    assert histograms.region_histograms(image) == pytest.approx(parts)
    weighted = parts * np.array([7, 7, 7, 7, 36])[:, None] / 64
    assert histograms.area_histogram(image) == pytest.approx(weighted.ravel())


@pytest.mark.parametrize("space", SPACES)
def test_flat_dark_and_light_images_use_different_bins(space):
    dark, light = (np.full((4, 4, 3), value) for value in (10, 200))
    first, second = (histograms.colour_histogram(each, space=space) for each in (dark, light))
    assert first @ second == 0


@given(images, bin_counts, st.sampled_from(list(SPACES)))
def test_a_histogram_sums_to_one_and_ignores_position(image, bins, space):
    histogram = histograms.colour_histogram(image, space=space, bins=bins)
    assert len(histogram) == np.prod(bins) and histogram.sum() == pytest.approx(1)
    assert (histogram == histograms.colour_histogram(image[::-1], space=space, bins=bins)).all()


@given(images, st.sampled_from(["pinwheel", "grid", "ellipse"]), st.floats(0.01, 0.49))
def test_area_histogram_sums_to_one_at_any_size(image, partition, border):
    histogram = histograms.area_histogram(image, partition=partition, border=border)
    assert histogram.sum() == pytest.approx(1)


def test_last_bin_at_the_bin_limit():
    for space in "rgb", "hsv":
        white = histograms.colour_histogram([[[255] * 3]], space=space, bins=(1, 256, 256))
        assert white.argmax() == (65535 if space == "rgb" else 255)


@pytest.mark.parametrize("bins", [8, (8, 8), (0, 1, 1), (2.5, 2, 2), (64, 64, 64)])
def test_invalid_bins_raise(bins):
    with pytest.raises(ValueError, match="bins"):
        histograms.hsv_histogram(np.zeros((2, 2, 3)), bins=bins)
