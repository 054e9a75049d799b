"""Grade sixty submissions of lesson 03, with `cbirlib grade` and with `nbgrader autograde`."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from cbirlib.teaching import build
from cbirlib.teaching.catalogue import find_lessons
from cbirlib.teaching.course import make_course

STUDENT_COUNT = 60
NBGRADER_SAMPLE_COUNT = 4
"""nbgrader grades one notebook after another, so its time for sixty is extrapolated from these."""

# nbgrader's own steps: no sandbox, and caches that stay warm between notebooks.
STOCK_CONFIG = """
import os, sysconfig
os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")
c = get_config()
c.CourseDirectory.course_id = "cbir"
c.Execute.timeout = 300
"""


def time_command(directory: Path, *arguments: str) -> float:
    """Return the wall-clock milliseconds of ``python -m ARGUMENTS``."""
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", *arguments], cwd=directory, check=True, capture_output=True
    )
    return 1000 * (time.perf_counter() - start)


def write_submissions(course: Path) -> None:
    """Write solved copies of the released assignment, a quarter of them with one mistake."""
    lesson = find_lessons()[3]
    assert lesson.source is not None
    solutions = {cell.id: cell.source for cell in build.make_solution_copy(lesson.source).cells}
    for number in range(STUDENT_COUNT):
        notebook = nbformat.read(course / "release" / lesson.name / lesson.path.name, 4)
        for cell in notebook.cells:
            if cell.id.startswith("answer-"):
                source = f"{solutions[cell.id]}\n# student {number}"
                cell.source = source if number % 4 else source.replace(" / values.size", "")
        path = course / "submitted" / f"{number:02}" / lesson.name / lesson.path.name
        build.write_notebook(notebook, path)


def run(_corel: Path) -> Iterator[tuple[str, str, float, float, float]]:
    with TemporaryDirectory() as directory, redirect_stdout(StringIO()):
        course = Path(directory)
        make_course(course)
        (course / "nbgrader_config.py").write_text(STOCK_CONFIG, encoding="utf-8")
        time_command(course, "nbgrader", "generate_assignment", "lesson03")
        write_submissions(course)

        def time_nbgrader(count: int) -> float:
            students = f"--student=0[0-{count - 1}]"
            return time_command(course, "nbgrader", "autograde", "lesson03", "--force", students)

        time_nbgrader(1)  # fills the caches
        first = time_nbgrader(1)
        ours = time_command(course, "cbirlib", "grade", "submitted", "-o", "marks", "--jobs", "1")
        each = (time_nbgrader(NBGRADER_SAMPLE_COUNT) - first) / (NBGRADER_SAMPLE_COUNT - 1)
    theirs = first + each * (STUDENT_COUNT - 1)
    yield f"Grade {STUDENT_COUNT} copies of lesson 03", "nbgrader autograde", ours, theirs, 5
