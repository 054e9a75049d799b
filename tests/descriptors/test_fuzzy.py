"""The fuzzy colours, and the three descriptors built on them."""

import numpy as np
import pytest

from cbirlib.descriptors import cedd, cedd_histogram, fcth, fcth_histogram, fuzzy


@pytest.mark.parametrize(
    ("pixel", "expected"),
    [
        ((0, 0, 0), {"black": 1}),
        ((255, 255, 255), {"white": 1}),
        ((200, 200, 200), {"white": 0.5, "grey": 0.5}),
        ((36, 36, 36), {"grey": 0.4, "black": 0.6}),
        ((0, 0, 255), {"blue": 1}),
        ((255, 0, 40), {"red": 1}),
        ((0, 98, 0), {"green": 0.25, "dark green": 0.75}),
        ((127, 255, 255), {"light cyan": 0.5, "cyan": 0.5}),
    ],
)
def test_colours_worked_by_hand(pixel, expected):
    degrees = zip(
        fuzzy.COLOUR_NAMES, fuzzy.compute_colour_memberships([[pixel]]).ravel(), strict=True
    )
    assert {name: degree for name, degree in degrees if degree} == pytest.approx(expected)


def test_every_colour_has_a_name():
    cube = np.indices((52, 52, 52)).reshape(3, 52, -1).T * 5
    degrees = fuzzy.compute_colour_memberships(cube)
    assert degrees.min() == 0
    assert degrees.sum(axis=0).min() > 0.5


@pytest.mark.parametrize(
    ("block", "texture"),
    [
        ([[100, 103], [100, 103]], "plain"),
        ([[200, 100], [100, 200]], "non-directional"),
        ([[200, 200], [100, 100]], "horizontal"),
        ([[100, 107], [100, 107]], "vertical"),
        ([[200, 150], [150, 100]], "45°"),
        ([[150, 200], [100, 150]], "135°"),
    ],
)
def test_cedd_textures(block, texture):
    shares = cedd_histogram(np.tile(block, (40, 40)), quantised=False).reshape(6, 24)
    assert shares[cedd.TEXTURES.index(texture)].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("shape", "grid"), [((256, 384), (40, 40)), ((79, 200), (20, 20)), ((39, 51), (19, 25))]
)
def test_cedd_grid(shape, grid, noise):
    assert cedd.compute_cedd_blocks(noise(*shape))[0].shape == (6, *grid)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([[100, 100], [125, 125]], {"plain": 0.5, "horizontal": 0.5}),
        ([[100, 228], [100, 228]], {"vertical": 1}),  # a detail of 256, which LIRE takes for 0
        ([[100, 200], [200, 100]], {"plain, with diagonal detail": 1}),
    ],
)
def test_fcth_textures(cells, expected):
    shares = fcth_histogram(np.tile(cells, (40, 40)), quantised=False).reshape(8, 24).sum(axis=1)
    actual = {name: share for name, share in zip(fcth.TEXTURES, shares, strict=True) if share}
    assert actual == pytest.approx(expected)


def test_fcth_cells_of_unequal_size():
    # Blocks of 10 pixels have cells of 2, 3, 2 and 3.
    stripes = np.tile([100, 100, 125, 125, 125], (400, 80))
    textures, _ = fcth.compute_fcth_blocks(stripes)
    assert textures.shape == (8, 39, 39)
    np.testing.assert_allclose(textures[fcth.TEXTURES.index("vertical")], (50 - 20) / 70)
