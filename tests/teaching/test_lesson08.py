"""The widgets and answers of lesson 08."""

import re

import pytest

import cbirlib as cbir
from cbirlib.teaching import load_built_in
from cbirlib.teaching.lessons import lesson08 as lesson
from cbirlib.teaching.lessons.lesson08 import exercises


@pytest.fixture(scope="module")
def index(starter):
    return cbir.build_index(starter, "ycbcr+ehd")


def list_results(widget):
    return [int(p) for p in re.findall(r'data-position="(\d+)"', widget.view.html)[1:]]


@pytest.mark.parametrize("collection", ["starter", "produce"])
def test_mean_scaling_cancels_the_edge_factor(index, collection):
    widget = lesson.units_explorer(index)
    widget.controls["photos"].menu.value = collection
    widget.controls["factor"].value = 1000
    unscaled = list_results(widget)
    widget.controls["by_mean"].value = True
    hits = cbir.build_index(load_built_in(collection), "ycbcr+ehd").search(
        widget.controls["query"].value
    )
    assert unscaled != list_results(widget) == hits.positions.tolist()


@pytest.mark.parametrize("make_widget", [lesson.weights_explorer, lesson.why_explorer])
@pytest.mark.parametrize(("scales", "scaling"), [((), "mean"), ((1, 1360), "paper")])
def test_explanation_follows_the_weights_and_scaling(starter, index, make_widget, scales, scaling):
    widget, query = make_widget(index), starter.find("parthenon")
    widget.click(query)
    widget.controls["w2"].value = 0.3
    widget.controls["scales"].value = scales
    widget.ask_why(list_results(widget)[2])
    hits = cbir.build_index(starter, "ycbcr+ehd", weights=(1, 0.3), scaling=scaling).search(query)
    assert f"{hits.names[2]}</code> is result #3." in widget.view.html
    assert f"its distance of {hits.distances[2]:.3g} comes" in widget.view.html
    terms = re.search(r"is 1 × (\S+) for colour \+ 0.3 × (\S+) for edges", widget.view.html)
    assert float(terms[1]) + 0.3 * float(terms[2]) == pytest.approx(hits.distances[2], rel=0.01)


def test_second_paper_equals_the_library_method(index):
    assert exercises.second_paper(*index.features) == pytest.approx(
        index.distance_table(), abs=1e-3
    )
