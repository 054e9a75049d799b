import numpy as np
import PIL.Image
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from skimage.color import rgb2lab

from cbirlib.descriptors.covariance import (
    compute_matrix_logarithm,
    compute_pixel_features,
    covariance_descriptor,
)
from cbirlib.descriptors.gradients import gradient_histogram
from cbirlib.descriptors.lbp import NEIGHBOURS
from cbirlib.descriptors.ltp import ltp_histogram

DIMENSIONS = {covariance_descriptor: 120, ltp_histogram: 354, gradient_histogram: 96}


@pytest.mark.parametrize("descriptor", DIMENSIONS)
@given(st.sampled_from([1, 2, 7, 66, 512]), st.sampled_from([1, 3, 300]), st.sampled_from([1, 256]))
def test_any_shape_gives_finite_values(descriptor, height, width, levels):
    image = np.random.default_rng(0).integers(0, levels, (height, width, 3), dtype=np.uint8)
    values = descriptor(image)
    assert values.shape == (DIMENSIONS[descriptor],) and np.isfinite(values).all()


def test_the_logarithm_agrees_with_scipy():
    a = np.cov(np.random.default_rng(0).random((4, 9)))
    expected, actual = scipy.linalg.logm(a), compute_matrix_logarithm(a)
    np.testing.assert_allclose(actual[:4], expected[0] * [1, 2**0.5, 2**0.5, 2**0.5])
    assert np.linalg.norm(actual) == pytest.approx(np.linalg.norm(expected))


def test_covariance_records_which_colour_is_textured():
    stripes = np.tile([0.5, 0.5, 1, 1], (64, 8))[..., None]
    flat, red, blue = np.full_like(stripes, 0.75), [1, 0.3, 0.3], [0.3, 0.3, 1]
    names = list(compute_pixel_features(stripes))
    pairs = list(zip(*np.triu_indices(len(names)), strict=True))
    entry = pairs.index((names.index("blue to yellow"), names.index("vertical edge")))
    striped_red = covariance_descriptor(np.hstack([stripes * red, flat * blue]))
    striped_blue = covariance_descriptor(np.hstack([flat * red, stripes * blue]))
    assert striped_red[entry] > 0 > striped_blue[entry]


def test_covariance_agrees_with_numpy_and_scikit_image():
    image = np.random.default_rng(0).integers(0, 256, (32, 128, 3), dtype=np.uint8)  # not resized
    image[:8] //= 16  # reaches the linear segment of Lab
    lab = np.moveaxis(rgb2lab(image), -1, 0)
    dy, dx = (2 * np.array(np.gradient(lab, axis=(1, 2))))[..., 1:-1, 1:-1]
    responses = [
        *(dx[0], dy[0], (dx[0] + dy[0]) / 2**0.5, (dx[0] - dy[0]) / 2**0.5),
        *(np.diff(lab[0], 2, axis=1)[1:-1], np.diff(lab[0], 2, axis=0)[:, 1:-1]),
        *0.4 * np.hypot(dx[1:], dy[1:]),
    ]
    y, x = np.mgrid[-2:2:30j, -2:2:126j]
    features = np.array(
        [
            *lab[:, 1:-1, 1:-1] / 10,
            *0.8 * np.sqrt(np.abs(responses)),
            *(dy[0] / 8, y, np.hypot(x, y), np.ones_like(x)),
        ]
    )
    np.testing.assert_allclose(list(compute_pixel_features(image).values()), features, atol=2e-3)

    weights = np.exp(-(x**2 + y**2) / 2)
    moments = np.einsum("iyx,jyx,yx->ij", features, features, weights / weights.sum())
    expected = compute_matrix_logarithm(moments + 0.02 * np.eye(len(moments)))
    np.testing.assert_allclose(covariance_descriptor(image), expected, atol=1e-4)


@pytest.mark.parametrize("shape", [(160, 160), (131, 196), (185, 139)])  # not resized
def test_ltp_scales_agree_with_pillow_reduce(shape):
    image = np.random.default_rng(0).integers(100, 140, (*shape, 3), dtype=np.uint8)
    flat_fractions = ltp_histogram(image, threshold=2).reshape(3, 2, 59)[:, 0, 0] * 6
    for factor, actual in zip((1, 2, 4), flat_fractions, strict=True):
        luma = np.asarray(PIL.Image.fromarray(image).convert("F").reduce(factor))
        windows = np.lib.stride_tricks.sliding_window_view(luma, (3, 3))
        assert actual == pytest.approx(np.mean(windows.max(axis=(2, 3)) <= luma[1:-1, 1:-1] + 2))


def test_ltp_agrees_with_a_direct_loop():
    grey = np.random.default_rng(0).integers(100, 130, (160, 160), dtype=np.uint8)
    histograms = ltp_histogram(grey, threshold=8.5).reshape(6, 59) * 6
    for row, signed in enumerate([grey.astype(int), -grey.astype(int)]):
        flat_count = non_uniform_count = 0
        for y, x in np.ndindex(158, 158):
            ring = [
                signed[y + 1 + i, x + 1 + j] - signed[y + 1, x + 1] > 8.5 for i, j in NEIGHBOURS
            ]
            flat_count += not any(ring)
            non_uniform_count += sum(ring[i] != ring[i - 1] for i in range(8)) > 2
        np.testing.assert_allclose(
            histograms[row, [0, 58]], np.array([flat_count, non_uniform_count]) / 158**2
        )


def test_a_diagonal_gradient_is_split_between_two_bins():
    y, x = np.mgrid[:66, :66]
    cells = gradient_histogram((x + y).astype(np.uint8)).reshape(8, 12)
    # 45° lies between directions 1 and 2; the folded half slopes at 135°, between 4 and 5.
    np.testing.assert_allclose(cells, np.tile(np.isin(range(12), [1, 2, 4, 5]) / 32, (8, 1)))


def test_gradients_are_invariant_to_horizontal_but_not_vertical_flips(starter):
    image = starter.image(0)
    np.testing.assert_allclose(
        gradient_histogram(image[:, ::-1]), gradient_histogram(image), atol=1e-4
    )
    assert np.abs(gradient_histogram(image[::-1]) - gradient_histogram(image)).sum() > 0.1
