import pandas as pd
import pytest
from matplotlib.figure import Figure

from cbirlib.charts import chart
from cbirlib.display.gallery import Tile
from cbirlib.display.page import Heading, Markdown, Preformatted, render_page, write_page

NAME = '<b x="1">café & co'


def test_names_stay_text_everywhere():
    table = pd.DataFrame({NAME: [NAME], "score": [0.12345]}, index=[NAME])
    tables = [table, table.rename_axis(index=NAME), table.rename_axis(columns=NAME)]
    others = [Markdown(NAME), Preformatted(NAME), [Tile(0, "data:", NAME, NAME, NAME)]]
    html = render_page(NAME, [*[Heading(NAME)] * 3, NAME, *tables, *others, chart(NAME)[0]])
    assert "<b " not in html
    assert html.count(">0.123<") == 3
    assert 'alt="&lt;b x=&#34;1&#34;&gt;café &amp; co"' in html
    assert html.count('src="') == html.count('src="data:') == 2


def test_a_figure_without_alt_text_is_refused():
    with pytest.raises(TypeError, match="cannot show a Figure"):
        render_page("Title", [Figure()])


def test_only_an_earlier_page_is_replaced(tmp_path):
    file = write_page(tmp_path / "report.html", "First", [])
    write_page(file, "Second é", [])
    assert "<h1>Second é</h1>" in file.read_text(encoding="utf-8")

    essay = tmp_path / "essay.html"
    essay.write_text("<!doctype html>my own work")
    with pytest.raises(FileExistsError, match="not a report"):
        write_page(essay, "Title", [])
    assert essay.read_text() == "<!doctype html>my own work"


def test_a_bad_path_is_named(tmp_path):
    with pytest.raises(OSError, match="is a directory"):
        write_page(tmp_path, "Title", [])
    with pytest.raises(OSError, match="directory does not exist"):
        write_page(tmp_path / "missing" / "report.html", "Title", [])


def test_markdown_renders_lists_and_loads_nothing():
    text = "Found:\n- **one**\n- two\n\n<script>x</script>\n\n![a](a.png) [b](javascript:x)"
    html = render_page("Title", [Markdown(text)])
    assert "<li><strong>one</strong></li>\n<li>two</li>" in html
    assert "&lt;script&gt;x&lt;/script&gt;" in html
    assert "<img" not in html
    assert 'href="javascript' not in html


def test_a_file_created_during_rendering_is_not_replaced(tmp_path):
    path = tmp_path / "report.html"

    def generate_blocks():
        path.write_text("notes")
        yield "text"

    with pytest.raises(FileExistsError):
        write_page(path, "Title", generate_blocks())
    assert path.read_text() == "notes"
