import numpy as np
import PIL.Image
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cbirlib.descriptors.resizing import resize_luma, resize_to_area

sides = st.integers(1, 520)


@settings(max_examples=40, deadline=None)
@given(sides, sides, st.sampled_from([64, 160]))
@example(256, 384, 64)
@example(5, 7, 64)  # the pixel count is not a multiple of 4
@example(512, 100, 160)  # Pillow filters this one vertically first
def test_resizing_equals_pillow_bit_for_bit(height, width, side):
    image = np.random.default_rng(0).integers(0, 256, (height, width, 3), dtype=np.uint8)
    picture = PIL.Image.fromarray(image)

    packed = resize_to_area(image, side)
    expected = picture.resize(packed.shape[::-1], PIL.Image.Resampling.HAMMING)
    np.testing.assert_array_equal(packed[..., None] >> [0, 8, 16] & 255, expected)

    expected = picture.convert("L").resize((side, side), PIL.Image.Resampling.BILINEAR)
    np.testing.assert_array_equal(resize_luma(image, side), expected)

    expected = picture.convert("L").resize((side, side), PIL.Image.Resampling.LANCZOS)
    np.testing.assert_array_equal(resize_luma(image, side, "lanczos"), expected)


def test_aspect_ratio_is_clipped_to_eight():
    assert resize_to_area(np.zeros((1, 500, 3)), 64).shape == (23, 181)  # 64 / √8 and 64 √8
