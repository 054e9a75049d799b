"""Lesson 13 on the default install."""

import numpy as np
import PIL.Image
import pytest

import cbirlib as cbir
from cbirlib._utils.resources import NOTEBOOKS
from cbirlib.descriptors.precomputed import QUERY_EDITS
from cbirlib.teaching.lessons import lesson13
from cbirlib.teaching.lessons.lesson13.exercises import attend
from tests.teaching.execution import run_lesson

pytestmark = pytest.mark.usefixtures("without_deep_extra")


def test_lesson_runs_without_the_extra(cache):
    outputs = run_lesson(NOTEBOOKS / "source" / "13_learned_features.py", verify=False)
    assert not any(getattr(output, "error_message", "") for output in outputs)


def test_own_photos_omit_dinov2_and_print_the_reason(starter, tmp_path, capsys):
    for position in range(0, 60, 3):
        directory = tmp_path / starter.labels[position]
        directory.mkdir(exist_ok=True)
        PIL.Image.fromarray(starter.image(position)[1:]).save(directory / f"{position}.jpg")
    indexes = lesson13.available_indexes(cbir.load_collection(tmp_path))
    assert list(indexes) == ["hsv", "ehd", "ensemble"]
    assert "deep extra" in capsys.readouterr().out
    reports = {name: cbir.evaluate(index) for name, index in indexes.items()}
    maps = lesson13.flat_maps(indexes, "hsv", "dinov2")
    assert list(maps) == ["hsv"] and "hsv" in lesson13.draw_maps(maps).alt
    for widget in lesson13.change_explorer(indexes), lesson13.upset_explorer(indexes, reports):
        assert not widget.error_message and "ensemble" in widget.view.html


def test_every_edit_works_and_an_upload_asks_for_the_extra(starter, encode):
    widget = lesson13.change_explorer(lesson13.available_indexes(starter))
    assert widget.controls["change"].value == "none" and "unchanged" not in widget.view.html
    for collection in ("produce", "starter"):
        widget.controls["photos"].menu.value = collection
        for edit in QUERY_EDITS:
            widget.controls["change"].value = edit
            assert not widget.error_message and "dinov2" in widget.view.html
    assert "<code>hsv</code>, the unchanged photo would be #1:" in widget.view.html
    widget.controls["query"].add_upload("mine.png", encode("PNG"))
    assert "deep extra" in widget.error_message


def test_attention_matches_the_worked_example():
    assert attend(np.array([[1.0], [0]])).ravel() == pytest.approx([0.73, 0.5], abs=0.005)
