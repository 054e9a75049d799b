import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage import transform

from cbirlib import distortions
from cbirlib.distortions import DISTORTIONS, distort, in_words

GREY = np.full((200, 300, 3), 128, dtype=np.uint8)


@pytest.fixture(scope="module")
def photo(starter):
    return starter.image(starter.find("horse"))


def compute_mean_error(a, b):
    return np.abs(a.astype(float) - b).mean()


@pytest.mark.parametrize("kind", DISTORTIONS)
@given(st.integers(1, 12), st.integers(1, 12), st.floats(0, 1), st.integers(0, 99))
def test_output_is_a_new_array_determined_by_the_seed(kind, height, width, strength, seed):
    image = np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8)
    before, copy = image.copy(), distort(image, kind, strength, seed=seed)
    assert copy.dtype == np.uint8 and copy.shape[2] == 3 and copy.size
    assert np.array_equal(copy, distort(image, kind, strength, seed=seed))
    assert np.array_equal(distort(image, kind, 0), before)
    copy[:] = 0
    assert np.array_equal(image, before)


@pytest.mark.parametrize("kind", DISTORTIONS)
def test_error_increases_with_strength(photo, kind):
    def compute_error(strength):
        copy = distort(photo, kind, strength)
        return (
            compute_mean_error(photo, copy) if copy.shape == photo.shape else photo.size - copy.size
        )

    assert 0 < compute_error(0.2) < compute_error(1)


@pytest.mark.parametrize("kind", ["crop", "occlusion", "noise", "salt and pepper"])
def test_different_seeds_give_different_outputs(photo, kind):
    assert not np.array_equal(distort(photo, kind, 0.5), distort(photo, kind, 0.5, seed=1))


@pytest.mark.parametrize(("fill", "mode"), [("mirror", "symmetric"), ("black", "constant")])
@pytest.mark.parametrize("degrees", [30, 90, -135])
def test_rotation_matches_scikit_image(photo, fill, mode, degrees):
    expected = transform.rotate(photo, degrees, order=1, mode=mode, preserve_range=True)
    assert compute_mean_error(distortions.rotate(photo, degrees, fill=fill), expected) < 1


def test_shear_leans_a_vertical_line_to_the_right():
    line = np.zeros((5, 11, 3), dtype=np.uint8)
    line[:, 5] = 255
    assert distortions.shear(line, 45)[..., 0].argmax(axis=1).tolist() == [7, 6, 5, 4, 3]


def test_blur_matches_scipy(photo):
    expected = ndimage.gaussian_filter(photo.astype(float), (2.56, 2.56, 0), mode="nearest")
    assert compute_mean_error(distortions.blur(photo, 0.01), expected) < 1


def test_amounts_are_as_stated(photo):
    assert distortions.shrink(GREY, 0.25).shape == distortions.crop(GREY, 0.25).shape == (50, 75, 3)
    assert (distortions.occlude(GREY, 0.4) != 128).any(axis=2).mean() == pytest.approx(0.4, 0.01)
    assert distortions.gaussian_noise(GREY, 20).std() == pytest.approx(20, 0.01)
    spotted = distortions.salt_and_pepper(GREY, 0.2)
    assert [(spotted == v).mean() for v in (0, 255)] == pytest.approx([0.1, 0.1], 0.05)
    assert np.array_equal(distort(photo, "flip", 0.5), np.fliplr(photo))
    assert np.array_equal(distort(photo, "flip", 1), np.flipud(photo))


def test_values_saturate_at_255():
    assert distortions.add([[[0, 200, 255]]], 100).tolist() == [[[100, 255, 255]]]
    assert distortions.multiply([[[1, 100, 200]]], 1.6).tolist() == [[[2, 160, 255]]]


def test_in_words_formats_the_amount():
    assert [in_words("Occlusion", s) for s in (0, 0.5)] == ["unchanged", "40% hidden"]


def test_invalid_arguments_raise():
    with pytest.raises(ValueError, match="no distortion called 'smudge'; choose from rotation"):
        distort(GREY, "smudge", 0.5)
    with pytest.raises(ValueError, match="strength must be a number from 0 to 1, got 45"):
        distort(GREY, "rotation", 45)
