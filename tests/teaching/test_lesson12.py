"""The feedback widget of lesson 12."""

import re

import pytest

import cbirlib as cbir
from cbirlib.teaching.lessons import lesson12 as lesson
from tests.teaching.uploads import upload_file


@pytest.fixture
def widget(starter):
    return lesson.feedback_explorer(cbir.build_index(starter, "area-all"))


def list_positions(widget):
    return [int(p) for p in re.findall(r'data-position="(\d+)"', widget.view.html)]


def test_clicks_cycle_a_mark_and_change_only_the_next_results(widget, starter):
    start = list_positions(widget)
    tool = next(p for p in start[1:] if starter.labels[p] == "tools")
    for counts in ["1 ✓ and 0 ✗", "0 ✓ and 1 ✗", "0 ✓ and 0 ✗"]:
        widget.click(tool)
        assert counts in widget.view.html and list_positions(widget)[:14] == start[:14]
        assert (list_positions(widget) == start) == (counts == "0 ✓ and 0 ✗")
    widget.click(start[20])
    assert list_positions(widget)[14] == start[20] and list_positions(widget).count(start[20]) == 1
    widget.buttons[1].click()
    assert list_positions(widget) == start


def test_mark_by_class_says_that_an_upload_has_no_class(widget, starter):
    upload_file(widget.controls["query"], "mine.jpg", starter.paths[0].read_bytes())
    widget.buttons[0].click()
    assert "This query has no class" in widget.view.html
