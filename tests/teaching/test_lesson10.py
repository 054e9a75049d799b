"""The exercises of lesson 10."""

import numpy as np
import pytest

from cbirlib.edges import edge_histogram
from cbirlib.teaching import starter_photo
from cbirlib.teaching.lessons.lesson10.exercises import RELIGHT, mirrored_edges


def test_mirrored_edges_are_those_of_the_mirror_image():
    photo = starter_photo("parthenon")[:160, :256]  # whole blocks, which a mirror maps to blocks
    expected = edge_histogram(photo[:, ::-1], blocks=640)
    assert mirrored_edges(edge_histogram(photo, blocks=640)) == pytest.approx(expected)


def test_relight_must_return_uint8():
    def floats(image, gain, offset):
        return np.rint(image * gain + offset).clip(0, 255)

    assert "the type is not" in RELIGHT.check(floats).message
    assert RELIGHT.check(lambda *given: floats(*given).astype(np.uint8)).status == "right"
