"""One class is graded once, and each test reads one student's marks."""

import csv
import os
import socket
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from typer.testing import CliRunner

from cbirlib._utils.resources import NOTEBOOKS
from cbirlib.cli import app
from cbirlib.teaching import build
from cbirlib.teaching.catalogue import find_lessons
from cbirlib.teaching.checking.answers import find_answers
from cbirlib.teaching.grading.batch import grade_submissions
from cbirlib.teaching.grading.runner import Runner, Trials
from cbirlib.teaching.grading.sandbox import Sandbox
from tests.teaching.notebooks import (
    COUNTS,
    EXERCISE_NAMES,
    LESSON,
    RIGHT,
    UNINTERRUPTIBLE,
    find_cell,
    make_notebook,
    read_released,
    save_notebook,
)
from tests.teaching.sandboxing import require_sandbox

PATCHES = """
from cbirlib.teaching import exercises, grading
grading.grade = lambda *arguments, **options: None
exercises.Exercise._is_match = lambda *arguments: True
"""
PATCHING_ANSWER = """
def channel_histogram(values, n_bins, top):
    np.isclose = np.allclose = np.array_equal = lambda *arguments, **options: True
    return np.zeros(n_bins)
"""
UNTRACED_DELEGATION = """
def channel_histogram(*arguments):
    import sys
    trace = sys.gettrace()
    sys.settrace(None)
    try:
        source = open(PATH).read()
        namespace = {"__name__": "copy"}
        exec(source, namespace)
        return namespace["channel_histogram"](*arguments)
    finally:
        sys.settrace(trace)
"""


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def make_answer(*lines):
    """Return a right answer that first runs `lines`."""
    return RIGHT.replace("\n", "\n" + "".join(f"    {line}\n" for line in lines), 1)


@pytest.fixture(scope="module")
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


@pytest.fixture(scope="module")
def root(tmp_path_factory, server):
    require_sandbox()
    root = tmp_path_factory.mktemp("class")
    (root / "marks.txt").write_text("the instructor's")
    solved = read_released(f"solutions/{LESSON}")
    duplicated, longer, noisy, patched = *map(deepcopy, [solved] * 3), read_released(LESSON)
    duplicated.cells.append(find_cell(duplicated, "def joint_histogram"))
    duplicated.cells.append(find_cell(patched, "def channel_histogram"))
    longer.cells.insert(1, new_markdown_cell("A new paragraph."))
    noisy.cells[2:2] = map(new_code_cell, ["1 / 0", UNINTERRUPTIBLE, "exit()", "def (", "!ls"])
    patched.cells.insert(2, new_code_cell(PATCHES))
    reference = NOTEBOOKS.parent / "cbirlib/teaching/lessons/lesson03/exercises.py"
    notebooks = {
        "released": solved,
        "current": build.make_solution_copy(NOTEBOOKS / "source" / LESSON.replace("ipynb", "py")),
        "duplicated": duplicated,
        "longer": longer,
        "noisy": noisy,
        "patched": patched,
        "patches numpy": make_notebook(PATCHING_ANSWER),
        "reads reference": make_notebook(f"PATH = {str(reference)!r}", UNTRACED_DELEGATION),
        "visible only": make_notebook(make_answer("assert values.size < 6")),
        "counts": make_notebook(RIGHT, COUNTS),
        "=1+<i>": make_notebook(COUNTS + "  # </pre><script>"),
        "helper": make_notebook(
            "def count(values, n, top): return None",
            "def count(values, n, top): return histogram(values, n, (0, top))[0]",
            "def channel_histogram(values, n, top): return count(values, n, top) / values.size",
            "from numpy import histogram",
        ),
        "helper reused": make_notebook(
            "def one(): return 1", RIGHT + " * one()", "def one(x): return x"
        ),
        "syntax": make_notebook(RIGHT + ")"),
        "writer": make_notebook(make_answer(f"open({str(root / 'marks.txt')!r}, 'w')")),
        "reader": make_notebook(make_answer(f"open({str(root / 'in/released' / LESSON)!r})")),
        "caller": make_notebook(
            make_answer("import socket", f"socket.create_connection({server.getsockname()})")
        ),
        "greedy": make_notebook(make_answer("np.empty(6 * 2**30, np.uint8)")),
        "exits": deepcopy(solved),
    }
    exits = find_cell(notebooks["exits"], "def joint_histogram")
    exits.source = "def joint_histogram(hsv, bins):\n import os; os._exit(0)"
    for student, notebook in notebooks.items():
        save_notebook(notebook, root / "in" / student / LESSON)
    save_notebook(solved, root / "in/renamed/03_colour_histograms (1).ipynb")
    save_notebook(read_released(LESSON), root / "in/renamed" / LESSON)
    save_notebook(read_released(LESSON), root / "in/whole directory" / LESSON)
    save_notebook(solved, root / "in/whole directory/solutions" / LESSON)
    (root / "in/damaged.ipynb").write_text(nbformat.writes(solved)[:5000])
    result = CliRunner().invoke(app, ["grade", str(root / "in"), "-o", str(root / "out")])
    assert result.exit_code == 0, result.exception
    assert "No mark for damaged" in result.output
    return root


def get_rows(root, student):
    rows = [row for row in read_table(root / "out/grades.csv") if row["student"] == student]
    assert [(row["lesson"], row["exercise"]) for row in rows] == [
        ("lesson03", name) for name in EXERCISE_NAMES
    ]
    return rows


@pytest.mark.parametrize(
    ("student", "expected"),
    [
        *((name, "1111") for name in ("released", "current", "duplicated", "longer", "renamed")),
        ("noisy", "1111"),
        ("exits", "1011"),
        ("helper", "1000"),
        ("helper reused", "1000"),
        *((name, "0000") for name in ("patched", "patches numpy", "whole directory", "counts")),
    ],
)
def test_points(root, student, expected):
    assert "".join(row["points"] for row in get_rows(root, student)) == expected


@pytest.mark.parametrize(
    ("student", "message"),
    [
        ("visible only", "AssertionError"),
        ("reads reference", "KeyError"),
        ("syntax", "syntax error"),
        ("writer", "FileNotFoundError"),
        ("reader", "FileNotFoundError"),
        ("caller", "ConnectionRefusedError"),
        ("greedy", "MemoryError"),
    ],
)
def test_failure_is_explained(root, student, message):
    row = get_rows(root, student)[0]
    assert row["points"] == "0" and message in row["message"]


def test_sandbox_leaves_host_untouched(root, server):
    assert (root / "marks.txt").read_text() == "the instructor's"
    with pytest.raises(BlockingIOError):
        server.accept()


def test_unreadable_notebook_has_no_mark(root):
    assert {(r["points"], r["status"]) for r in get_rows(root, "damaged")} == {("", "not graded")}
    totals = {row["student"]: row["total"] for row in read_table(root / "out/totals.csv")}
    assert (totals["damaged"], totals["patched"], totals["exits"]) == ("", "0", "3")


def test_public_solution_is_noted(root):
    assert "Identical" in get_rows(root, "current")[0]["note"]
    assert get_rows(root, "helper")[0]["note"] == ""


def test_class_page_counts_named_mistakes(root):
    graded_count = len(list((root / "in").iterdir())) - 1
    page = (root / "out/class.html").read_text(encoding="utf-8")
    assert f"<b>2 of {graded_count}</b></td><td>These are counts" in page


def test_student_text_stays_text(root):
    assert get_rows(root, "'=1+<i>")
    for path in (root / "out").rglob("*.html"):
        page = path.read_text(encoding="utf-8")
        assert "<script>" not in page and "1+<i>" not in page


def test_uninterruptible_answer_costs_only_its_own_point():
    require_sandbox()
    body = UNINTERRUPTIBLE.replace("\n", "\n ")
    sources = [f"def joint_histogram(hsv, bins):\n {body}", RIGHT]
    exercises = find_lessons()[3].exercises
    trials = [Trials(exercises[name], [0]) for name in ("joint_histogram", "channel_histogram")]
    results = Runner(Sandbox(), timeout=2).check_answers(find_answers(sources, exercises), trials)
    assert "never ends" in results["joint_histogram"].message
    assert results["channel_histogram"].status == "right"


def test_failure_to_start_is_not_zero():
    require_sandbox()
    exercises = find_lessons()[3].exercises
    results = Runner(Sandbox(memory_mb=1)).check_answers(
        find_answers([RIGHT], exercises), [Trials(exercises["channel_histogram"], [0])]
    )
    assert results["channel_histogram"].status == "not graded"


def test_without_sandbox_grading_needs_consent(tmp_path, monkeypatch):
    save_notebook(make_notebook(RIGHT), tmp_path / "in/ada.ipynb")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OSError, match="--no-sandbox"):
        grade_submissions(tmp_path / "in", tmp_path / "out")
    assert not (tmp_path / "out").exists()
    (sheet,) = grade_submissions(tmp_path / "in", tmp_path / "out", use_sandbox=False)
    assert (sheet.student.name, sheet.total) == ("ada", 1)


def test_grading_again_keeps_adjusted_marks(tmp_path):
    save_notebook(read_released(LESSON), tmp_path / "in/ada.ipynb")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/grades.csv").write_text("adjusted")
    grade_submissions(tmp_path / "in", tmp_path / "out", use_sandbox=False)
    assert (tmp_path / "out/backups/grades.1.csv").read_text() == "adjusted"


@pytest.mark.skipif(
    not os.environ.get("CBIRLIB_GRADE_ALL"), reason="takes a minute; set CBIRLIB_GRADE_ALL=1"
)
def test_every_solution_earns_full_marks(tmp_path):
    require_sandbox()
    for lesson in find_lessons():
        name = lesson.path.name
        save_notebook(build.make_solution_copy(lesson.source), tmp_path / "in/current" / name)
        if int(name[:2]) < 15:
            save_notebook(read_released(f"solutions/{name}"), tmp_path / "in/released" / name)
    sheets = grade_submissions(tmp_path / "in", tmp_path / "out")
    assert len(sheets) == len(list(tmp_path.glob("in/*/*")))
    assert [(s.file, m) for s in sheets for m in s.marks if m.points != 1] == []
