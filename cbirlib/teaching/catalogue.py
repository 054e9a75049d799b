"""Find the built-in lessons, or those in an instructor's own directory."""

import runpy
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from nbformat import NotebookNode

from cbirlib._utils.resources import NOTEBOOKS
from cbirlib.teaching.authoring.cells import find_function_names
from cbirlib.teaching.checking.answers import parse_notebook
from cbirlib.teaching.checking.recording import CHECKS_CELL_ID, parse_checks_cell
from cbirlib.teaching.exercises import Exercise

NOTEBOOK_PATTERN = "[0-9][0-9]_*.ipynb"
SOURCE_DIRECTORY, CHECKS_DIRECTORY, HANDOUT_DIRECTORY = "source", "checks", "handout"


@dataclass(frozen=True)
class Lesson:
    """One lesson.

    Attributes
    ----------
    name
        "lesson03" for a built-in lesson, and the file's stem for an own one.
    path
        The student copy.
    source, checks
        The hand-written files. A built-in lesson has no `checks`, and a handout has neither.
    """

    name: str
    path: Path
    source: Path | None = None
    checks: Path | None = None

    @property
    def is_built_in(self) -> bool:
        return self.source is not None and self.checks is None

    @cached_property
    def notebook(self) -> NotebookNode:
        return parse_notebook(self.path.read_bytes())

    @cached_property
    def function_names(self) -> set[str]:
        """The functions in the exercise cells, found without importing the lesson."""
        cells = [cell for cell in self.notebook.cells if cell.get("id", "").startswith("answer-")]
        return {name for cell in cells for name in find_function_names(cell.source)}

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        if self.is_built_in:
            return load_built_in_exercises(self.name)
        if self.checks is not None:
            return index_exercises(load_checks_file(self.checks))
        cells = [cell for cell in self.notebook.cells if cell.get("id") == CHECKS_CELL_ID]
        return index_exercises(parse_checks_cell(cells[0].source)) if cells else {}


def index_exercises(checks: Any) -> dict[str, Exercise]:
    """Return `checks.EXERCISES` by name."""
    return {exercise.name: exercise for exercise in checks.EXERCISES}


def load_built_in_exercises(name: str) -> dict[str, Exercise]:
    """Return the exercises of a lesson such as "lesson03", by name."""
    return index_exercises(import_module(f"cbirlib.teaching.lessons.{name}"))


def load_checks_file(path: Path) -> SimpleNamespace:
    """Execute an own lesson's checks file, and return its `EXERCISES` and `QUESTIONS`."""
    if not path.is_file():
        raise FileNotFoundError(f"{path} is missing. It must define EXERCISES and QUESTIONS.")
    names = runpy.run_path(str(path))
    return SimpleNamespace(
        EXERCISES=names.get("EXERCISES", ()), QUESTIONS=names.get("QUESTIONS", {})
    )


def is_authoring_directory(directory: Path) -> bool:
    """Return whether `directory` has the layout that `cbirlib lesson new` writes."""
    sources = (directory / SOURCE_DIRECTORY).glob("[0-9][0-9]_*.py")
    return (directory / CHECKS_DIRECTORY).is_dir() and any(sources)


def find_lessons(directory: Path | None = None) -> list[Lesson]:
    """Return the lessons of an authoring or handout directory, or else the built-in ones."""
    if directory is None:
        return [
            Lesson(f"lesson{path.name[:2]}", path, NOTEBOOKS / SOURCE_DIRECTORY / f"{path.stem}.py")
            for path in sorted(NOTEBOOKS.glob(NOTEBOOK_PATTERN))
        ]
    directory = directory.expanduser().resolve()
    if is_authoring_directory(directory):
        lessons = [
            Lesson(
                source.stem,
                directory / HANDOUT_DIRECTORY / f"{source.stem}.ipynb",
                source,
                directory / CHECKS_DIRECTORY / source.name,
            )
            for source in sorted((directory / SOURCE_DIRECTORY).glob("[0-9][0-9]_*.py"))
        ]
    else:
        lessons = [Lesson(path.stem, path) for path in sorted(directory.glob(NOTEBOOK_PATTERN))]
    if not lessons:
        raise ValueError(f"{directory} holds no lessons. Start one with: cbirlib lesson new")
    for lesson in lessons:
        if not lesson.path.is_file():
            raise ValueError(f"{lesson.name} is not built. Run: cbirlib lesson build {directory}")
    return lessons
