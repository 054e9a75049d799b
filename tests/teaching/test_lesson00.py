"""Lesson 00's widget and checks."""

import numpy as np
import pytest

from cbirlib.teaching.lessons import lesson00 as lesson


def test_an_upload_may_be_smaller_than_the_thumbnail(starter):
    widget = lesson.search_explorer(starter)
    widget.controls["query"].value = np.zeros((1, 2, 3), np.uint8)
    assert not widget.error_message and "your photo" in widget.view.html


@pytest.mark.parametrize("divisor_offset", [0, 1])
def test_a_slice_that_is_one_short_is_named(divisor_offset):
    def precision_at(is_right, n):
        return np.sum(is_right[: n - 1]) / (n - divisor_offset)

    assert "one result too few" in lesson.check(precision_at).message


def test_thumbnails_are_explained_by_patch_and_channel(starter):
    widget = lesson.search_explorer(starter)
    widget.ask_why(starter.find("pig"))
    assert "by region" in widget.view.html and "by channel" in widget.view.html
