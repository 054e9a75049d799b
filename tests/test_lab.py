import json
import os
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from cbirlib import lab
from cbirlib._utils.resources import NOTEBOOKS
from cbirlib.teaching.authoring.cells import assign_cell_ids, find_function_names
from cbirlib.teaching.progress import report_progress
from tests.teaching.notebooks import (
    COUNTS,
    LESSON,
    RIGHT,
    find_cell,
    make_notebook,
    read_released,
    read_released_bytes,
    save_notebook,
)

NAME = "00_a.ipynb"
IMPORTS, PLOT, END = "import numpy as np", "size = 3\nplot(photo, size)", "finish(everything)"
BLANK, ANSWER = "def f(x):\n    raise NotImplementedError", "def f(x):\n    return x"


@pytest.fixture
def work(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    return tmp_path / "work"


@pytest.fixture
def ship(tmp_path, monkeypatch, work):
    """Hand out a first version, and return the function that ships another."""

    def ship_version(*sources):
        notebook = make_notebook(*sources)
        assign_cell_ids(notebook.cells)
        find_cell(notebook, "def ").id = "answer-f"
        save_notebook(notebook, tmp_path / "shipped" / NAME)
        return lab.update_lessons(work)

    monkeypatch.setattr(lab, "NOTEBOOKS", tmp_path / "shipped")
    assert ship_version(IMPORTS, PLOT, BLANK, END) == []
    return ship_version


def edit_copy(work, replacements, added=None):
    notebook = nbformat.read(work / NAME, 4)
    for old, new in replacements.items():
        find_cell(notebook, old).source = new
    for index, source in (added or {}).items():
        notebook.cells.insert(index, new_code_cell(source))
    notebook.cells[0].outputs = [new_output("stream", text="ran")]
    save_notebook(notebook, work / NAME)
    return (work / NAME).read_bytes()


def read_sources(path):
    notebook = json.loads(path.read_bytes())
    assert len({cell["id"] for cell in notebook["cells"]}) == len(notebook["cells"])
    nbformat.validate(notebook)
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def test_untouched_copy_is_replaced_without_backup(ship, work):
    assert ship(IMPORTS, BLANK) == []
    assert read_sources(work / NAME) == [IMPORTS, BLANK]


def test_update_keeps_answers_edits_added_cells_and_outputs(ship, work):
    before = edit_copy(work, {BLANK: ANSWER, PLOT: PLOT.replace("3", "9")}, {3: "mine", 0: "top"})
    (update,) = ship("new", IMPORTS, PLOT.replace("plot", "draw"), BLANK.replace("x", "y"), "end")
    expected = ["top", "new", IMPORTS, "size = 9\ndraw(photo, size)", ANSWER, "mine", "end"]
    assert read_sources(work / NAME) == expected
    assert nbformat.read(work / NAME, 4).cells[0].outputs[0].text == "ran"
    assert update.backup.read_bytes() == before
    assert lab.update_lessons(work) == []

    (second,) = ship(IMPORTS, PLOT.replace("plot", "draw"), BLANK)
    assert read_sources(work / NAME) == ["top", IMPORTS, *expected[3:6]]
    assert second.backup != update.backup


def test_unchanged_lesson_is_not_rewritten(ship, work):
    before = edit_copy(work, {BLANK: ANSWER})
    assert lab.copy_lessons(work) == [] and (work / NAME).read_bytes() == before


def test_answer_to_removed_exercise_is_kept(ship, work):
    edit_copy(work, {BLANK: ANSWER})
    ship(IMPORTS, PLOT, BLANK.replace("f(", "g("), END)
    assert read_sources(work / NAME) == [IMPORTS, PLOT, ANSWER, BLANK.replace("f(", "g("), END]


def test_update_works_without_stored_original(ship, work):
    edit_copy(work, {BLANK: ANSWER})
    (work / ".cbirlib-originals" / f"{NAME}.json").unlink()
    ship(IMPORTS, "replaced", BLANK, END)
    assert read_sources(work / NAME) == [IMPORTS, "replaced", ANSWER, END]


@pytest.mark.parametrize("new_cells", [[PLOT.replace("3", "4")], []], ids=["changed", "removed"])
def test_conflicting_edit_leaves_file_alone(ship, work, new_cells):
    before = edit_copy(work, {PLOT: PLOT.replace("3", "9")})
    (update,) = ship(IMPORTS, *new_cells, BLANK, END)
    assert 'cell 2 ("size = 9")' in update.reason and (work / NAME).read_bytes() == before


@pytest.mark.parametrize("content", ["mine", nbformat.writes(make_notebook("mine"))])
def test_foreign_file_is_kept(ship, work, content):
    (work / NAME).write_text(content)
    assert lab.copy_lessons(work) == [NAME] and (work / NAME).read_text() == content


def test_deleted_lesson_comes_back(ship, work):
    (work / NAME).unlink()
    lab.copy_lessons(work)
    assert read_sources(work / NAME) == [IMPORTS, PLOT, BLANK, END]


def test_open_notebook_is_left_alone(ship, work, tmp_path):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps([{"path": f"work/{NAME}"}]).encode())

    before = edit_copy(work, {BLANK: ANSWER})
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        record = {"pid": os.getpid(), "url": url, "token": "", "root_dir": str(tmp_path)}
        (tmp_path / "runtime").mkdir()
        (tmp_path / "runtime/jpserver-1.json").write_text(json.dumps(record))
        (update,) = ship(IMPORTS, BLANK)
    assert "is open" in update.reason and (work / NAME).read_bytes() == before


@pytest.mark.parametrize("keeps_ids", [True, False], ids=["JupyterLab", "editor without ids"])
def test_released_copies_update_with_all_work(work, keeps_ids):
    work.mkdir()
    own_sources = {}
    for name in sorted(path.name for path in NOTEBOOKS.glob("[01]*.ipynb"))[:15]:
        with (work / ".cbirlib-copies").open("a") as record:
            record.write(f"{sha256(read_released_bytes(name)).hexdigest()} {name}\n")
        notebook, solved = read_released(name), read_released(f"solutions/{name}")
        own_sources[name] = []
        for index, cell in reversed(list(enumerate(notebook.cells))):
            if "raise NotImplementedError" in cell.source and cell.cell_type == "code":
                cell.source = solved.cells[index].source
                own_sources[name].append(cell.source)
            if index % 7 == 0:
                notebook.cells.insert(index, new_markdown_cell(f"My note {index}"))
                own_sources[name].append(f"My note {index}")
        for cell in [] if keeps_ids else notebook.cells:
            del cell["id"]
        save_notebook(notebook, work / name)
    assert lab.copy_lessons(work, solutions=False) == []
    for name, own in own_sources.items():
        shipped = read_sources(NOTEBOOKS / name)
        if (work / "backups" / name.replace(".ipynb", ".1.ipynb")).exists():
            answered = {function for source in own for function in find_function_names(source)}
            given = [
                source for source in shipped if answered.isdisjoint(find_function_names(source))
            ]
            assert sorted(read_sources(work / name)) == sorted(given + own)
        else:
            assert shipped == [cell.source for cell in read_released(name).cells]


def test_lab_starts_at_last_saved_lesson_and_progress_says_where_to_go_on(work):
    lab.copy_lessons(work, solutions=False)
    assert lab.find_start_lesson(work).startswith("00_")
    assert list(report_progress(work))[-1].startswith("Go on with 00_")
    notebook = nbformat.read(work / LESSON, 4)
    find_cell(notebook, "def channel_histogram").source = COUNTS
    notebook.cells.append(new_code_cell(RIGHT))
    save_notebook(notebook, work / LESSON)
    next(work.glob("05_*")).unlink()
    lab.copy_lessons(work, solutions=False)
    assert lab.find_start_lesson(work) == LESSON
    lines = list(report_progress(work))
    assert "    channel_histogram: passes" in lines
    assert lines[-1] == f"Go on with joint_histogram in {LESSON}."
