"""Paired gains of methods and options on several collections."""

import pytest

import cbirlib as cbir
from cbirlib.teaching import compare_collections, compare_methods

BUILT_IN = ["starter", "produce", "clothing"]


def test_scorable_user_photos_get_a_panel_with_their_own_gain(starter):
    photos = starter.subset(range(57))
    comparison = compare_collections(photos, "hsv", "distance", ["l1", "l2"], measure="P@5")
    l1, l2 = (cbir.evaluate(cbir.build_index(photos, "hsv", distance=d)) for d in ("l1", "l2"))
    assert list(comparison.gains) == [*BUILT_IN, "your photos"]
    assert comparison.gains["your photos"]["l2"].mean == pytest.approx(
        l2.precision(5) - l1.precision(5)
    )
    assert len(comparison.plot_gains().axes) == 4


def test_unscorable_user_photos_are_reported(starter, capsys):
    comparison = compare_collections(starter.subset(range(9)), "hsv", "distance", ["l1", "l2"])
    assert list(comparison.gains) == BUILT_IN
    assert "Your photos have no panel" in capsys.readouterr().out


def test_a_single_value_is_refused(starter):
    with pytest.raises(ValueError, match="at least one other"):
        compare_collections(starter, "hsv", "distance", ["l1"])


def test_swapping_the_baseline_negates_each_methods_gain():
    colour, edges = cbir.make_method("hsv"), cbir.make_method("ehd")
    forward = compare_methods({"colour": colour, "edges": edges})
    backward = compare_methods({"edges": edges, "colour": colour})
    assert list(forward.gains) == BUILT_IN
    for name in BUILT_IN:
        difference = backward.baseline_scores[name] - forward.baseline_scores[name]
        assert forward.gains[name]["edges"].mean == pytest.approx(difference)
        assert backward.gains[name]["colour"].mean == pytest.approx(-difference)
