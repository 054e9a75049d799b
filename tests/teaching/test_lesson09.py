"""The worked examples and reconstructions of lesson 09."""

import numpy as np

from cbirlib import descriptors
from cbirlib.descriptors.lbp import lbp_codes
from cbirlib.teaching import starter_photo
from cbirlib.teaching.lessons.lesson09 import exercises, figures, sizes, views


def test_the_worked_examples_agree_with_the_library():
    assert exercises.wave_amounts(np.array([8, 8, 2, 2])).round(1).tolist() == [10, 5.5, 0, -2.3]
    np.testing.assert_allclose(exercises.wave_amounts(np.eye(8)), descriptors.cld.COSINES)
    assert lbp_codes(figures.PATCH)[1, 1] == exercises.pattern_codes(figures.PATCH).item() == 15
    assert len(set(exercises.turn_proof_codes(np.arange(256)))) == 36
    assert sizes.count_layout_bytes(6, 3) == 63 / 8


def test_all_the_codes_rebuild_the_thumbnail():
    image = starter_photo("horse")
    errors = views.reconstruct_layout(image, 64, 64).astype(int) - views.draw_thumbnail(image)
    assert np.abs(errors).mean() < 8
