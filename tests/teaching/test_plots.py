import re
from xml.etree import ElementTree

import numpy as np
import pytest

from cbirlib.teaching.plots import Plot

SVG = "{http://www.w3.org/2000/svg}"


def list_paths(plot):
    """Return the colour and the numbers of each path of data marks."""
    paths = ElementTree.fromstring(plot.render_svg()).iterfind(f"{SVG}g/{SVG}path")
    return [
        (path.get("fill") or path.get("stroke"), re.findall(r"-?[\d.]+", path.get("d")))
        for path in paths
    ]


def make_square_plot():
    """Return a plot in which (x, y) is at pixel (8 + 10 x, 108 - 10 y)."""
    return Plot("A square.", x_limits=(0, 10), y_limits=(0, 10), size=(116, 116))


def test_bars_have_their_heights_and_colours_and_empty_ones_are_omitted():
    colours = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255]], dtype=np.uint8)
    plot = make_square_plot().add_bars([5, 0, 10], colours, edges=[0, 2, 4, 10])
    assert list_paths(plot) == [
        ("#ff0000", ["8.0", "108.0", "58.0", "28.0", "108.0"]),
        ("#0000ff", ["48.0", "108.0", "8.0", "108.0", "108.0"]),
    ]


def test_a_line_skips_values_that_are_not_finite():
    plot = make_square_plot().add_line([0, 5, 10], [0, np.nan, 10], "red")
    assert list_paths(plot) == [("red", ["8.0", "108.0", "108.0", "8.0"])]


@pytest.mark.parametrize("values", [[], [0, 0], [3], [-2, 1e9]])
def test_any_range_gives_finite_coordinates_and_labels_stay_text(values):
    plot = Plot("<b>", "<x>", "y & z").add_points(values, values, label="<i>").add_bars(values)
    svg = plot.add_marker(0, "<m>").render_svg()
    assert "nan" not in svg and "<b>" not in plot._repr_html_()
    assert {"<x>", "y & z", "<m>"} <= set(ElementTree.fromstring(svg).itertext())


def test_a_wrong_number_of_colours_is_refused():
    with pytest.raises(ValueError, match="colours must have 3 items, got 2"):
        Plot("Bars.").add_bars([1, 2, 3], ["red", "blue"])
