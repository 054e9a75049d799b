import numpy as np
import PIL.Image
import pytest

from cbirlib._utils.validation import check_image, check_integer, check_range, check_weights


@pytest.mark.parametrize(
    "pixels",
    [
        np.full((2, 3), 0.2),
        np.full((2, 3, 1), 51),
        np.full((2, 3, 3), 51 * 257, dtype=np.uint16),
        np.full((3, 2, 3), 51, dtype=np.uint8).transpose(1, 0, 2),
        np.full((2, 3, 4), (0, 0, 0, 204), dtype=np.uint8),
        np.full((2, 3, 2), (0, 0.8)),
        PIL.Image.new("L", (3, 2), 51),
    ],
)
def test_every_form_of_one_grey_gives_the_same_pixels(pixels):
    image = check_image(pixels)
    assert (image.shape, image.dtype) == ((2, 3, 3), np.uint8)
    assert (image == 51).all()


@pytest.mark.parametrize(
    ("pixels", "message"),
    [
        (np.full((2, 2, 3), 200.0), "from 0 to 1, got 200"),
        (np.full((2, 2, 3), np.nan), "from 0 to 1"),
        (np.full((2, 2, 3), -1), "from 0 to 255"),
        (np.zeros((3, 8, 8)), r"\(height, width, 3\), got \(3, 8, 8\)"),
        (np.zeros((0, 2, 3)), "shape"),
        ("photo.jpg", "read_image"),
        (PIL.Image.new("P", (2, 2)), "read_image"),
    ],
)
def test_what_is_not_an_image_is_refused(pixels, message):
    with pytest.raises((ValueError, TypeError), match=message):
        check_image(pixels)


def test_the_callers_array_stays_writable():
    pixels = np.zeros((2, 2, 3), dtype=np.uint8)
    assert not check_image(pixels).flags.writeable and pixels.flags.writeable


@pytest.mark.parametrize("value", [0, 2.5, "3", True, None])
def test_count_must_be_a_positive_integer(value):
    with pytest.raises(ValueError, match="n must be an integer of at least 1"):
        check_integer("n", value)


def test_nan_is_in_no_range():
    with pytest.raises(ValueError, match="from 0 to 1"):
        check_range("keep", float("nan"), 0, 1)


@pytest.mark.parametrize("weights", [(1,), (0, 0), (-1, 2), (1, np.nan), (1, np.inf)])
def test_weights_are_checked(weights):
    with pytest.raises(ValueError, match="Expected 2 weights"):
        check_weights(weights, 2)
