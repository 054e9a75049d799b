"""Grading through nbgrader's own commands."""

import csv
import re
import subprocess
import sys
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from cbirlib.teaching import build
from cbirlib.teaching.authoring.own_lessons import build_own_lessons, create_lesson
from cbirlib.teaching.catalogue import find_lessons
from cbirlib.teaching.course import make_assignment, make_course
from cbirlib.teaching.grading import grade
from tests.teaching.notebooks import (
    COUNTS,
    LESSON,
    UNINTERRUPTIBLE,
    find_cell,
    read_released,
    save_notebook,
)
from tests.teaching.sandboxing import require_sandbox

# The configuration that version 0.1 wrote, with a shorter timeout.
RELEASED_CONFIG = """
import os, sysconfig
from cbirlib.teaching.autograder import PREPROCESSORS
os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")
c = get_config()
c.CourseDirectory.course_id = "cbir"
c.ClearSolutions.code_stub = {"python": "# Your code here.\\nraise NotImplementedError"}
c.OverwriteCells.add_missing_cells = True
c.Autograde.autograde_preprocessors = PREPROCESSORS
c.ExecuteApart.timeout = 5
"""


def run_nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    process = subprocess.run(command, cwd=course, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr


def drop_slow_cells(notebook):
    """Figures and widgets take most of the time, and earn nothing."""
    cells = [c for c in notebook.cells if "nbgrader" in c.metadata or c.source.startswith("def ")]
    notebook.cells = deepcopy(cells)
    return notebook


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A course with lesson 03 and an own lesson, whose submissions have been graded."""
    require_sandbox()
    course, own = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("own")
    create_lesson(own, "brightness")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "execute_notebook", lambda notebook, _: notebook)
        list(build_own_lessons(own))
    make_course(course, own)
    run_nbgrader(course, "generate_assignment", "01_brightness")
    make_course(course)
    (course / "nbgrader_config.py").write_text(RELEASED_CONFIG)
    run_nbgrader(course, "generate_assignment", "lesson03")

    solved = drop_slow_cells(read_released(f"solutions/{LESSON}"))
    blank = drop_slow_cells(nbformat.read(course / "release/lesson03" / LESSON, 4))
    mixed = deepcopy(blank)
    for name in "joint_histogram", "weighted_regions":
        find_cell(mixed, f"def {name}").source = find_cell(solved, f"def {name}").source
    find_cell(mixed, "def channel_histogram").source = COUNTS
    mixed.cells += [find_cell(mixed, "def joint_histogram"), find_cell(mixed, "grade(")]
    mixed.cells[:0] = map(new_code_cell, ["exit()", UNINTERRUPTIBLE])
    blank.cells[:0] = [
        new_code_cell(f"open({str(course / 'nbgrader_config.py')!r}, 'a').write('changed')"),
        new_code_cell("from cbirlib.teaching import grading\ngrading.grade = lambda *a, **k: None"),
    ]
    blank.cells[1].metadata.tags = ["given"]  # its import may exceed the timeout
    for student, notebook in {"lab copy": solved, "mixed": mixed, "patched": blank}.items():
        save_notebook(notebook, course / "submitted" / student / "lesson03" / LESSON)
    own_solution = drop_slow_cells(nbformat.read(own / "solutions/01_brightness.ipynb", 4))
    save_notebook(own_solution, course / "submitted/mixed/01_brightness/01_brightness.ipynb")
    run_nbgrader(course, "autograde", "*")
    run_nbgrader(course, "export")
    return course


@pytest.mark.parametrize(
    ("student", "assignment", "expected"),
    [
        ("lab copy", "lesson03", (4, 4)),
        ("mixed", "lesson03", (2, 4)),
        ("patched", "lesson03", (0, 4)),
        ("mixed", "01_brightness", (1, 1)),
    ],
)
def test_exported_marks(course, student, assignment, expected):
    with (course / "grades.csv").open(encoding="utf-8") as file:
        rows = {(row["student_id"], row["assignment"]): row for row in csv.DictReader(file)}
    row = rows[student, assignment]
    assert (float(row["score"]), float(row["max_score"])) == expected


def test_kernel_is_sandboxed(course):
    notebook = nbformat.read(course / "autograded/patched/lesson03" / LESSON, 4)
    assert notebook.cells[0].outputs[0].ename == "FileNotFoundError"
    assert notebook.cells[1].outputs == []
    assert (course / "nbgrader_config.py").read_text() == RELEASED_CONFIG


def test_feedback_names_the_mistake(course):
    notebook = nbformat.read(course / "autograded/mixed/lesson03" / LESSON, 4)
    assert (
        "These are counts" in find_cell(notebook, '"channel_histogram", seeds=').outputs[0].evalue
    )


def test_release_holds_no_answer_and_no_seed(course):
    source, release = (
        (course / kind / "lesson03" / LESSON).read_text(encoding="utf-8")
        for kind in ("source", "release")
    )
    for private in "seeds=", "BEGIN SOLUTION":
        assert private in source and private not in release
    assert "](../lesson02/02_regions.ipynb)" in release


def test_second_run_adds_only_missing_files(course):
    (removed,) = (course / "source/lesson05").iterdir()
    removed.unlink()
    before = {path: path.read_bytes() for path in course.rglob("*.*")}
    make_course(course)
    assert removed.exists()
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("lesson", find_lessons(), ids=lambda lesson: lesson.name)
def test_every_exercise_is_graded_on_its_own_seeds(lesson):
    cells = make_assignment(lesson, {}).cells
    grading = [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("grade")]
    assert sorted(cell.metadata.nbgrader.grade_id for cell in grading) == sorted(lesson.exercises)
    assert len({re.search("seeds=.*", cell.source)[0] for cell in grading}) == len(grading)
    assert {f"answer-{name}" for name in lesson.exercises} <= {cell.id for cell in cells}


def test_only_the_course_needs_nbgrader():
    code = (
        "import sys; sys.modules['nbgrader'] = None\n"
        "import cbirlib.teaching.grading.batch, cbirlib.teaching.authoring.own_lessons\n"
        "print('imported')\n"
        "import cbirlib.teaching.course"
    )
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.stdout.strip() == "imported"
    assert re.match(r'ImportError: .*nbgrader.*\[instructor\]"', process.stderr.splitlines()[-1])


def test_blank_answer_raises():
    def raise_not_implemented(*arguments):
        raise NotImplementedError

    with pytest.raises(AssertionError, match="Put your code"):
        grade(raise_not_implemented, "lesson03", "channel_histogram")
