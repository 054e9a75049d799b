import colorsys

import numpy as np
import pytest
from skimage.color import rgb2lab

from cbirlib import colour

PIXELS = np.random.default_rng(0).integers(0, 256, (40, 50, 3), dtype=np.uint8)


def test_hsv_matches_the_standard_library():
    expected = [colorsys.rgb_to_hsv(*pixel / 255) for pixel in PIXELS.reshape(-1, 3)]
    assert np.allclose(colour.rgb_to_hsv(PIXELS).reshape(-1, 3) / (360, 1, 1), expected)


def test_hue_is_unstable_near_grey():
    greys = [[[128, 128, 128], [128, 128, 129], [128, 129, 128]]]
    for convert in colour.rgb_to_hsv, colour.rgb_to_hsi:
        assert convert(greys)[0, :, 0] == pytest.approx([0, 240, 120])


def test_hsi_matches_the_textbook_formula():
    r, g, b = PIXELS.reshape(-1, 3).T / 255
    angle = np.arccos(((r - g + r - b) / 2 / np.sqrt((r - g) ** 2 + (r - b) * (g - b))).clip(-1, 1))
    hue = np.degrees(np.where(b > g, 2 * np.pi - angle, angle))
    expected = np.stack([hue, 1 - 3 * np.min([r, g, b], axis=0) / (r + g + b), (r + g + b) / 3], -1)
    assert np.allclose(colour.rgb_to_hsi(PIXELS).reshape(-1, 3), expected, atol=1e-5)


def test_lab_matches_scikit_image():
    assert np.allclose(colour.rgb_to_lab(PIXELS), rgb2lab(PIXELS), atol=1e-3)


def test_ycbcr_of_red_by_hand():
    assert colour.rgb_to_ycbcr([[[255, 0, 0]]])[0, 0] == pytest.approx([81.48, 90.2, 240], abs=0.01)


@pytest.mark.parametrize("name", colour.SPACES)
def test_rgb_cube_corners_are_in_the_nominal_range(name):
    corners = 255 * np.indices((2, 2, 2)).reshape(3, 1, 8).T
    values, space = colour.convert(corners, name.upper()), colour.SPACES[name]
    assert (values >= np.array(space.low) - 1e-3).all()
    assert (values <= np.array(space.high) + 1e-3).all()


def test_an_unknown_space_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"no colour space called 'cmyk'.*rgb, hsv"):
        colour.convert(PIXELS, "cmyk")
