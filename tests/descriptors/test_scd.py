import numpy as np
import pytest

from cbirlib.descriptors import scalable_colour, scd


@pytest.mark.parametrize(
    ("pixel", "row", "column"),
    [
        ((0, 0, 0), 0, 0),
        ((255, 255, 255), 12, 0),
        ((255, 0, 0), 15, 0),  # LIRE sends pure red to the last hue bin
        ((255, 0, 1), 15, 15),
        ((0, 127, 0), 7, 5),  # hue byte 85
        ((0, 0, 128), 11, 10),  # hue byte 170
        ((255, 96, 0), 15, 1),  # hue byte 16 exactly
        ((255, 95, 0), 15, 0),
        ((200, 150, 150), 12, 0),  # saturation byte 63
        ((255, 191, 191), 13, 0),  # saturation byte 64 exactly
    ],
)
def test_histogram_bin_edges(pixel, row, column):
    assert scd.compute_mpeg7_histogram([[pixel]])[row, column] == 1


def test_haar_transform_is_orthogonal():
    zero = scd.apply_haar_transform(np.zeros((16, 16), dtype=int))
    matrix = [
        scd.apply_haar_transform(one.reshape(16, 16)) - zero for one in np.eye(256, dtype=int)
    ]
    matrix = np.array(matrix).T
    assert (matrix[0] == 1).all()  # the sum of all bins comes first
    assert np.abs(matrix).sum(axis=1)[128:].max() == 2  # single pairs of hues come last
    products = matrix @ matrix.T
    assert (products == np.diag(products.diagonal())).all()


def test_short_descriptor_is_a_prefix_of_the_full_one(noise):
    image = noise(30, 40)
    assert scalable_colour(image, coefficients=32).tolist() == scalable_colour(image)[:32].tolist()


def test_discarding_bits():
    red = [[[255, 0, 0]]]  # -202, 56, 12 and 54, in 9, 9, 8 and 9 bits
    assert scalable_colour(red, coefficients=4, discarded_bits=3).tolist() == [-25, 7, 1, 6]
    assert scalable_colour(red, coefficients=4, discarded_bits=7).tolist() == [-1, 0, 1, 0]
    assert scalable_colour(red, coefficients=4, discarded_bits=8).tolist() == [0, 1, 1, 1]


def test_bright_colours_are_distinguished():
    assert (scalable_colour([[[255, 0, 0]]]) != scalable_colour([[[0, 0, 255]]])).any()
