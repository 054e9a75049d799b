"""Make a page of each lesson: its stored outputs, with exercises blank and answers folded."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from cbirlib._utils.resources import NOTEBOOKS

FOLDED = {
    "tags": ["hide-cell"],
    "mystnb": {"code_prompt_show": "Show a solution", "code_prompt_hide": "Hide the solution"},
}


def page(name: str) -> NotebookNode:
    """The solution, with the student's cell before each cell that differs from it."""
    student = nbformat.read(NOTEBOOKS / name, as_version=4)
    notebook = nbformat.read(NOTEBOOKS / "solutions" / name, as_version=4)
    cells = []
    for blank, solved in zip(student.cells, notebook.cells, strict=True):
        if blank.source != solved.source:
            cells.append(nbformat.v4.new_code_cell(blank.source, id=f"{blank.id}-blank"))
            solved.metadata.update(FOLDED)
        cells.append(solved)
    notebook.cells = cells
    return notebook


def write_pages(app: Sphinx) -> None:
    folder = Path(app.srcdir) / "lessons"
    folder.mkdir(exist_ok=True)
    for stale in folder.glob("*.ipynb"):
        stale.unlink()
    for lesson in NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"):
        nbformat.write(page(lesson.name), folder / lesson.name)


def relink(_app: Sphinx, _name: str, source: list[str]) -> None:
    """A link that opens a notebook in the repository opens its page on the site."""
    source[0] = re.sub(r"\]\(\.\./notebooks/(\d\d_\w+\.ipynb)", r"](/lessons/\1", source[0])


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", write_pages)
    app.connect("source-read", relink)
    return {"parallel_read_safe": True}
