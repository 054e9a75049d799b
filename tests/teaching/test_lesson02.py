"""Lesson 02's weight presets and pinwheel exercise, against the library."""

import numpy as np
import pytest

from cbirlib import regions
from cbirlib.teaching.lessons.lesson02.exercises import pinwheel
from cbirlib.teaching.lessons.lesson02.widgets import weight_explorer


def test_the_area_button_gives_the_area_coefficients(starter):
    widget = weight_explorer(starter)
    next(button for button in widget.buttons if button.description == "By area").click()
    weights = np.array([widget.controls[name].value for name in regions.REGION_NAMES["pinwheel"]])
    assert weights / weights.sum() == pytest.approx(regions.area_coefficients())


def test_the_exercise_draws_the_same_pinwheel_as_the_library():
    assert np.array_equal(pinwheel(16, 24, 2, 3), regions.region_map((16, 24)))
