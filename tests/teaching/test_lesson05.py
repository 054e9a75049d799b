"""The widgets and checks of lesson 05."""

import numpy as np
import pytest

from cbirlib.teaching.lessons import lesson05


def test_first_result_is_explained_and_a_click_sets_the_query(starter):
    widget = lesson05.edge_explorer(starter)
    assert "kingfisher.jpg</code> is result #1." in widget.view.html
    widget.click(starter.find("kingfisher"))
    assert widget.controls["query"].value == starter.find("kingfisher")
    assert "kingfisher.jpg</code> is result" not in widget.view.html


@pytest.mark.parametrize(
    "clip",
    [
        lambda overlap: overlap,
        lambda overlap: max(overlap, 1e-12),
        lambda overlap: overlap + 1e-12,
        lambda overlap: np.clip(overlap, 1e-12, 1),
    ],
)
def test_bhattacharyya_without_normalisation_is_named(clip):
    def bhattacharyya(a, b):
        return -np.log(clip(np.sqrt(a * b).sum()))

    assert "normalising" in lesson05.check(bhattacharyya).message
