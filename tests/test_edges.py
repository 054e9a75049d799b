import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbirlib import edges

ROOT2 = 2**0.5
FILTERS = [
    (1, -1, 1, -1),
    (1, 1, -1, -1),
    (ROOT2, 0, 0, -ROOT2),
    (0, ROOT2, -ROOT2, 0),
    (2, -2, -2, 2),
]


def compute_reference(image, threshold, blocks):
    grey = image @ [0.299, 0.587, 0.114]
    height, width = grey.shape
    side = max(2, 2 * int((height * width / blocks) ** 0.5 / 2))
    counts, totals = np.zeros((16, 5)), np.zeros((16, 1))
    for y in range(0, height - side + 1, side):
        for x in range(0, width - side + 1, side):
            block = grey[y : y + side, x : x + side].reshape(2, side // 2, 2, side // 2)
            strengths = np.abs(FILTERS @ block.mean(axis=(1, 3)).ravel()).round(9)
            sub_image = 4 * (4 * y // height) + 4 * x // width
            totals[sub_image] += 1
            counts[sub_image, strengths.argmax()] += strengths.max() >= threshold
    return (counts / totals).ravel()


@pytest.mark.parametrize(
    ("photo", "threshold", "blocks"), [(0, 11, 1100), (99, 30, 200), (150, 3, 5000)]
)
def test_matches_the_rule_applied_block_by_block(starter, photo, threshold, blocks):
    image = starter.image(photo)
    actual = edges.edge_histogram(image, threshold=threshold, blocks=blocks)
    assert actual == pytest.approx(compute_reference(image, threshold, blocks))


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ([[0, 9], [0, 9]], 0),
        ([[0, 0], [9, 9]], 1),
        ([[18, 9], [9, 0]], 2),
        ([[9, 18], [0, 9]], 3),
        ([[9, 0], [0, 9]], 4),
        ([[6, 0], [5, 0]], 0),  # exactly the threshold
        ([[5, 0], [5, 0]], edges.NO_EDGE),
    ],
)
def test_each_pattern_gets_its_type(block, expected):
    assert (edges.block_edges(np.tile(block, (40, 40)) + 100) == expected).all()


@given(st.integers(1, 70), st.integers(1, 70))
def test_small_images_have_a_finite_descriptor(height, width):
    image = np.random.default_rng(0).integers(0, 256, (height, width, 3))
    local = edges.edge_histogram(image).reshape(16, 5)
    assert (local >= 0).all() and (local.sum(axis=1) <= 1 + 1e-9).all()


def test_extended_bins_by_hand():
    extended = edges.extended_bins(np.arange(16.0).repeat(5))
    assert extended[80] == 7.5
    assert extended[85::5].tolist() == [6, 7, 8, 9, 1.5, 5.5, 9.5, 13.5, 2.5, 4.5, 10.5, 12.5, 7.5]


def test_codes_are_the_nearest_levels(starter):
    assert edges.edge_codes(np.tile([0, 0.07, 0.1, 0.2, 1], 16))[:5].tolist() == [0, 1, 4, 7, 7]
    plain = edges.edge_histogram(starter.image(0))
    quantised = edges.edge_histogram(starter.image(0), quantised=True)
    assert np.isin(quantised, edges.LEVELS).all()
    assert (edges.edge_codes(quantised) == edges.edge_codes(plain)).all()
