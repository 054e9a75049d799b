import numpy as np
from skimage.feature import local_binary_pattern

from cbirlib.descriptors import lbp_histogram
from cbirlib.descriptors.lbp import NEIGHBOURS, lbp_codes


def test_codes_follow_the_definition(noise):
    grey = noise(7, 9)[..., 0] // 64  # few levels, so many ties
    for (y, x), code in np.ndenumerate(lbp_codes(grey)):
        around = [grey[np.clip(y + dy, 0, 6), np.clip(x + dx, 0, 8)] for dy, dx in NEIGHBOURS]
        assert code == sum(2**bit for bit, value in enumerate(around) if value >= grey[y, x])


def test_the_four_straight_neighbours_agree_with_scikit_image(noise):
    # Its diagonal neighbours are interpolated on a circle, and its bits run from the right.
    grey = noise(30, 40)[..., 0]
    ours, theirs = lbp_codes(grey), local_binary_pattern(grey, 4, 1).astype(int)
    for their_bit, step in enumerate([(0, 1), (-1, 0), (0, -1), (1, 0)]):
        agree = (ours >> NEIGHBOURS.index(step) & 1) == (theirs >> their_bit & 1)
        assert agree[1:-1, 1:-1].all()


def test_each_scale_is_the_previous_at_half_size(noise):
    small = noise(12, 10)
    large = small.repeat(2, axis=0).repeat(2, axis=1)
    np.testing.assert_allclose(3 * lbp_histogram(large)[256:], 2 * lbp_histogram(small, scales=2))
    np.testing.assert_array_equal(lbp_codes(large, scale=1), lbp_codes(small))


def test_invariant_to_brightness_and_contrast(noise):
    grey = noise(20, 20)[..., 0] // 3
    np.testing.assert_array_equal(lbp_codes(2 * grey + 50), lbp_codes(grey))
