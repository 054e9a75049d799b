"""Lesson 04's exercises against the library, and its widgets."""

import re

import numpy as np
import pytest

from cbirlib import edges
from cbirlib._utils.resources import NOTEBOOKS
from cbirlib.teaching import build, starter_photo
from cbirlib.teaching.lessons.lesson04.exercises import mirrored
from cbirlib.teaching.lessons.lesson04.widgets import SCALES, edges_explorer, search_explorer


def test_composed_solutions_equal_edge_histogram():
    cells = build.read_source(NOTEBOOKS / "source" / "04_edge_histogram.py").cells
    namespace = {"np": np, "edges": edges, "temple": starter_photo("parthenon")}
    for cell in filter(build.is_exercise, cells):
        exec(cell.source.partition("lesson.check")[0], namespace)
    exec(
        re.search(r"```python\n(.*?)```", "".join(c.source for c in cells), re.DOTALL)[1], namespace
    )
    for name in "parthenon", "jaguar", "burj":
        actual = namespace["my_edge_histogram"](starter_photo(name))
        assert actual == pytest.approx(edges.edge_histogram(starter_photo(name)))


def test_mirrored_equals_the_histogram_of_the_flipped_image():
    image = np.random.default_rng(0).integers(0, 256, (96, 128, 3), dtype=np.uint8)
    flipped = edges.edge_histogram(image[:, ::-1])
    assert mirrored(edges.edge_histogram(image)) == pytest.approx(flipped)


def test_caption_states_the_target_and_the_actual_block_count(starter):
    widget = edges_explorer(starter)
    widget.controls["blocks"].value = 5000
    assert f"of 5,000 gives a side of 2, and so {190 // 2 * 256 // 2:,} blocks" in widget.view.html


@pytest.mark.parametrize("scale", SCALES)
def test_why_explains_the_displayed_distance_by_edge_type(starter, scale):
    widget = search_explorer(starter)
    widget.controls["threshold"].value, widget.controls["bins"].value = 40, scale
    widget.ask_why(int(re.search(r'data-why="0 (\d+)"', widget.view.html)[1]))
    distance = re.search(r"#1 · ([\d.]+)", widget.view.html)[1]
    assert f"its distance of {distance} comes" in widget.view.html
    assert "by edge type" in widget.view.html
