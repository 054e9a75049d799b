import numpy as np
import pytest
from scipy import ndimage, stats

from cbirlib.descriptors import tamura, tamura_features


def test_coarseness_map_follows_the_definition(noise):
    grey = noise(6, 7)[..., 0].repeat(3, axis=0).repeat(4, axis=1)
    padded = np.pad(grey, 64, mode="edge")

    def mean(y, x, side):
        return padded[64 + y - side // 2 :, 64 + x - side // 2 :][:side, :side].mean()

    def difference(y, x, side):
        step = side // 2
        across = mean(y, x + step, side) - mean(y, x - step, side)
        return max(abs(across), abs(mean(y + step, x, side) - mean(y - step, x, side)))

    for (y, x), size in np.ndenumerate(tamura.compute_coarseness_map(grey)):
        assert size == max((32, 16, 8, 4, 2), key=lambda side: difference(y, x, side))


def test_larger_texture_elements_are_coarser(noise):
    grains = noise(128, 128)[..., 0]
    images = [grains.repeat(n, axis=0).repeat(n, axis=1)[:128, :128] for n in (1, 2, 4, 8)]
    assert (np.diff([tamura_features(image)[0] for image in images]) > 0).all()


def test_contrast_and_directions_agree_with_scipy(noise):
    grey = ndimage.gaussian_filter(noise(40, 50)[..., 0], 1.5)
    values = grey.astype(float)
    across, down = (ndimage.prewitt(values, axis, mode="nearest") for axis in (1, 0))
    angles = (np.arctan2(down, across) + np.pi / 2)[(abs(across) + abs(down)) / 2 >= 12] % np.pi
    counts = np.bincount(np.round(16 * angles / np.pi).astype(int) % 16, minlength=16)

    features = tamura_features(grey)
    kurtosis = stats.kurtosis(values.ravel(), fisher=False)
    assert features[1] == pytest.approx(values.std() / kurtosis**0.25)
    np.testing.assert_allclose(features[2:], counts / counts.sum())


def test_directions_increase_clockwise_from_horizontal():
    y, x = np.indices((64, 64))
    halves = [y > 30, y > x, x > 30, x + y > 63]
    assert [tamura_features(half)[2:].argmax() for half in halves] == [0, 4, 8, 12]


def test_a_flat_image():
    assert tamura_features(np.full((9, 9, 3), 77)).tolist() == [32] + [0] * 17
