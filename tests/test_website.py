"""The website's own extensions. CI builds the whole site, with warnings as errors."""

import importlib
import re
from pathlib import Path

import pytest

from cbirlib.teaching import build

pytest.importorskip("sphinx", reason="needs the docs extra")
EXTENSIONS = Path(__file__).parents[1] / "docs" / "extensions"


@pytest.fixture(autouse=True)
def extensions(monkeypatch):
    monkeypatch.syspath_prepend(EXTENSIONS)


@pytest.mark.parametrize("source", build.find_sources(), ids=lambda source: source.stem)
def test_a_page_shows_the_student_copy_and_folds_the_answers(source):
    cells = importlib.import_module("lesson_pages").page(f"{source.stem}.ipynb").cells
    folded = [cell for cell in cells if "hide-cell" in cell.metadata.get("tags", [])]
    shown = [cell.source for cell in cells if cell not in folded]
    assert shown == [cell.source for cell in build.make_student_copy(source).cells]
    assert len(folded) == sum(map(build.is_exercise, build.read_source(source).cells))


def test_formulas_need_no_script_and_an_unknown_command_is_a_warning(tmp_path, capsys):
    from sphinx.cmd.build import main

    (tmp_path / "conf.py").write_text("extensions = ['mathml']\nhtml_math_renderer = 'mathml'")
    (tmp_path / "index.rst").write_text(r":math:`\frac{a}{b} < \arg\min x` :math:`\nosuch`")
    assert main(["-q", "-W", str(tmp_path), str(tmp_path / "site")]) == 1
    assert re.findall("Cannot draw the formula (.\\w+)", capsys.readouterr().err) == [r"\nosuch"]
    page = (tmp_path / "site" / "index.html").read_text(encoding="utf-8")
    assert "<mfrac>" in page and "mathjax" not in page.lower()
