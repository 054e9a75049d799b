"""Lay out an nbgrader course, with one assignment for each lesson. See docs/grading.md."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

try:
    from cbirlib.teaching.autograder import GIVEN_TAG
    from cbirlib.teaching.grading.restoration import make_nbgrader_metadata
except ModuleNotFoundError as error:
    raise ImportError(
        f"A course needs {error.name}, which is not installed; in the project's directory, run "
        'pip install ".[instructor]".'
    ) from error

from cbirlib.io.atomic import open_atomic
from cbirlib.teaching import build
from cbirlib.teaching.authoring.cells import find_function_names, is_exercise
from cbirlib.teaching.authoring.own_lessons import insert_checks_cell
from cbirlib.teaching.catalogue import (
    CHECKS_DIRECTORY,
    Lesson,
    find_lessons,
    is_authoring_directory,
)
from cbirlib.teaching.grading.runner import draw_hidden_seeds

CONFIG = '''\
"""nbgrader's settings for this course. Run nbgrader in this directory."""

import os
import sysconfig

from cbirlib.teaching.autograder import PREPROCESSORS

# nbgrader runs the alembic command, which must be found even if the environment is not active.
os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")

c = get_config()
c.CourseDirectory.course_id = "cbir"
c.ClearSolutions.code_stub = {"python": "# Your code here.\\nraise NotImplementedError"}
c.Autograde.autograde_preprocessors = PREPROCESSORS
c.ExecuteApart.timeout = 30  # seconds for each of a student's cells
c.ExecuteApart.given_timeout = 300  # seconds for each of the lesson's own cells
c.ExecuteApart.sandbox = True  # False runs students' code with your own rights
'''

GRADING_CELL = """\
# 1 point. When it is graded, your function also meets inputs that you have not seen.
from cbirlib.teaching.grading import grade

grade({name}, {lesson}, "{name}")
# BEGIN HIDDEN TESTS
grade({name}, {lesson}, "{name}", seeds={seeds})
# END HIDDEN TESTS"""


def make_course(directory: Path, lesson_directory: Path | None = None) -> None:
    """Write the files that the course in `directory` lacks, and leave the others alone.

    With `lesson_directory`, the assignments are its lessons, in place of the built-in ones.
    """
    directory = directory.expanduser()
    if is_authoring_directory(directory):
        raise ValueError(
            f"{directory} holds lessons. Run: cbirlib course COURSE --lessons {directory}"
        )
    lessons = find_lessons(lesson_directory)
    assignment_names = {lesson.path.name: lesson.name for lesson in lessons}
    files = {directory / "nbgrader_config.py": CONFIG.encode()}
    for lesson in lessons:
        notebook = make_assignment(lesson, assignment_names)
        path = directory / "source" / lesson.name / lesson.path.name
        files[path] = f"{nbformat.writes(notebook)}\n".encode()
        if lesson.checks is not None:
            files[directory / CHECKS_DIRECTORY / lesson.checks.name] = lesson.checks.read_bytes()
    missing = [path for path in files if not path.exists()]
    # The hidden seeds and the marks are here, and students may share the machine.
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in missing:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_atomic(path) as file:
            file.write(files[path])
    kept_count = len(files) - len(missing)
    print(
        f"The course is in {directory.resolve()} (new files: {len(missing)}, kept: {kept_count})."
    )
    print(f"In that directory, run: nbgrader generate_assignment {lessons[0].name}")


def make_assignment(lesson: Lesson, assignment_names: dict[str, str]) -> NotebookNode:
    """Return the lesson with a grading cell after each exercise, with fresh hidden seeds.

    `assignment_names` maps file names to assignments, each of which has its own directory.
    """
    if lesson.source is None:
        raise ValueError(f"{lesson.path} has no source. Give the directory that holds source/.")

    def redirect_link(link: re.Match[str]) -> str:
        name = assignment_names.get(link[1])
        return f"](../{name}/{link[1]}" if name else link[0]

    notebook = build.read_source(lesson.source)
    if lesson.checks is not None:
        insert_checks_cell(notebook, lesson.checks)
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if is_exercise(cell):
            cell.metadata.nbgrader = make_nbgrader_metadata(cell.id, solution=True)
            names = [name for name in find_function_names(cell.source) if name in lesson.exercises]
            cells += [_make_grading_cell(lesson, name) for name in names]
        elif cell.cell_type == "code":
            cell.metadata.setdefault("tags", []).append(GIVEN_TAG)
        else:
            cell.source = re.sub(r"\]\((\d\d_\w+\.ipynb)", redirect_link, cell.source)
    notebook.cells = cells
    return notebook


def _make_grading_cell(lesson: Lesson, name: str) -> NotebookNode:
    argument = f'"{lesson.name}"' if lesson.is_built_in else "lesson"
    return nbformat.v4.new_code_cell(
        GRADING_CELL.format(lesson=argument, name=name, seeds=draw_hidden_seeds()),
        id=f"grade-{name}"[:64],
        metadata={
            "nbgrader": make_nbgrader_metadata(name, grade=True, locked=True, points=1),
            "tags": [GIVEN_TAG, "raises-exception"],  # JupyterLab's Run All continues after it
        },
    )
