import numpy as np
import pytest
from scipy.stats import moment
from skimage.color import rgb2lab

from cbirlib import regions


@pytest.mark.parametrize("partition", regions.REGION_NAMES)
@pytest.mark.parametrize("border", [0.05, 1 / 8, 0.3])
def test_coefficients_equal_pixel_fractions(partition, border):
    indices = regions.region_map((480, 720), partition=partition, border=border)
    coefficients = regions.area_coefficients(partition=partition, border=border)
    assert np.bincount(indices.ravel()) / indices.size == pytest.approx(coefficients, abs=1e-3)
    assert indices[240, 360] == len(regions.REGION_NAMES[partition]) - 1


def test_the_pinwheel_borders_are_rectangles_of_equal_area():
    indices = regions.region_map((256, 384))
    for region in range(4):
        rows, columns = np.nonzero(indices == region)
        assert len(rows) == (np.ptp(rows) + 1) * (np.ptp(columns) + 1) == 256 * 384 * 7 / 64


@pytest.mark.parametrize("partition", ["grid", "ellipse"])
def test_corner_regions_match_their_names(partition):
    indices = regions.region_map((30, 30), partition=partition)
    corners = indices[[0, 0, -1, -1], [0, -1, -1, 0]]
    names = [regions.REGION_NAMES[partition][number] for number in corners]
    assert names == ["top left", "top right", "bottom right", "bottom left"]


def test_moments_match_scipy(starter):
    image, weights = starter.image(3), np.array([1, 2, 0, 3, 5])
    lab, indices = rgb2lab(image), regions.region_map(image.shape, partition="ellipse")
    expected = [
        weight * np.array([part.mean(axis=0), part.std(axis=0), np.cbrt(moment(part, 3))])
        for part, weight in zip((lab[indices == r] for r in range(5)), weights, strict=True)
    ]
    actual = regions.colour_moments(image, weights=weights)
    assert actual == pytest.approx(np.ravel(expected), abs=0.01)


def test_empty_regions_get_the_global_mean():
    assert (regions.mean_colours([[[10, 20, 30]]], space="rgb") == [10, 20, 30]).all()


@pytest.mark.parametrize("options", [{"border": 0.5}, {"border": 0}, {"partition": "spiral"}])
def test_invalid_options_raise(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        regions.region_map((8, 8), **options)
