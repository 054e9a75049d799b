"""Create and build an instructor's own lessons, outside the package. See docs/authoring.md."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from string import Template

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from cbirlib.teaching import build
from cbirlib.teaching.authoring.cells import find_function_names, is_exercise
from cbirlib.teaching.catalogue import (
    CHECKS_DIRECTORY,
    HANDOUT_DIRECTORY,
    SOURCE_DIRECTORY,
    index_exercises,
    load_checks_file,
)
from cbirlib.teaching.checking.answers import find_answers, get_code_sources
from cbirlib.teaching.checking.recording import CHECKS_CELL_ID, format_checks_cell, record_exercise
from cbirlib.teaching.checking.statements import parse_cell, select_dependencies
from cbirlib.teaching.exercises import Exercise
from cbirlib.teaching.grading.runner import Runner, Trials

VALIDATION_SEEDS = range(10)

_TEMPLATES = Path(__file__).with_name("templates")


def create_lesson(directory: Path, topic: str) -> list[Path]:
    """Write the source and the checks of a sample lesson, with the next free number."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_ -]*", topic):
        raise ValueError(f"--name must be ASCII letters, digits and separators, got {topic!r}.")
    existing = directory.glob("*/[0-9][0-9]_*.py")
    number = max((int(path.name[:2]) for path in existing), default=0) + 1
    if number > 99:
        raise ValueError(f"{directory} already has a lesson 99; use another directory.")
    words = re.split(r"[_ -]+", topic)
    paths = []
    for name in SOURCE_DIRECTORY, CHECKS_DIRECTORY:
        template = Template((_TEMPLATES / f"{name}.py.txt").read_text(encoding="utf-8"))
        path = directory / name / f"{number:02}_{'_'.join(words).lower()}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(
                template.substitute(number=f"{number:02}", title=" ".join(words).capitalize())
            )
        paths.append(path)
    return paths


def build_own_lessons(directory: Path) -> Iterator[Path]:
    """Validate and execute each lesson of `directory`, and yield each written notebook."""
    sources = build.find_sources(directory)
    if not sources:
        raise ValueError(
            f"{directory / SOURCE_DIRECTORY} holds no file named like 01_topic.py. "
            f"Start one with: cbirlib lesson new {directory}"
        )
    for source in sources:
        checks_path = directory / CHECKS_DIRECTORY / source.name
        student_copy, solution = build.make_student_copy(source), build.make_solution_copy(source)
        _validate_exercises(source, checks_path)
        for notebook in student_copy, solution:
            insert_checks_cell(notebook, checks_path)
        try:
            solution = build.execute_notebook(solution, directory)
        except CellExecutionError as error:
            raise ValueError(f"A cell of {source} raised {error.ename}: {error.evalue}") from error
        for name, notebook in ("solutions", solution), (HANDOUT_DIRECTORY, student_copy):
            path = directory / name / f"{source.stem}.ipynb"
            build.write_notebook(notebook, path)
            yield path


def insert_checks_cell(notebook: NotebookNode, checks_path: Path) -> None:
    """Insert the cell that defines `lesson` before the first code cell."""
    checks = load_checks_file(checks_path)
    records = []
    for exercise in checks.EXERCISES:
        try:
            records.append(record_exercise(exercise, _extract_comparison(exercise, checks_path)))
        except TypeError as error:
            raise TypeError(f"{checks_path}: the inputs of {exercise.name}: {error}.") from error
    cell = nbformat.v4.new_code_cell(
        format_checks_cell(checks_path.stem, records, checks.QUESTIONS),
        id=CHECKS_CELL_ID,
        metadata={"editable": False, "jupyter": {"source_hidden": True}},
    )
    code_indices = (index for index, item in enumerate(notebook.cells) if item.cell_type == "code")
    notebook.cells.insert(next(code_indices, 0), cell)


def _validate_exercises(source: Path, checks_path: Path) -> None:
    """Raise ValueError unless each solution passes, and each mistake gets its own message."""
    exercises = index_exercises(load_checks_file(checks_path))
    notebook = build.read_source(source)
    marked = [find_function_names(cell.source) for cell in filter(is_exercise, notebook.cells)]
    for name in exercises:
        if not any(name in names for names in marked):
            raise ValueError(f"{source} has no function {name} with a # BEGIN SOLUTION line.")
    for names in marked:
        if names and exercises.keys().isdisjoint(names):
            raise ValueError(f"EXERCISES in {checks_path} has no Exercise named {names[-1]}.")
    for name, exercise in exercises.items():
        inputs = exercise.make_inputs(0)
        if not inputs or not all(isinstance(arguments, tuple) for arguments in inputs):
            raise ValueError(f"{checks_path}: each input of {name} must be a tuple, as (image,).")
        for message, mistake in exercise.mistakes.items():
            if (result := exercise.judge(mistake)).message != message:
                raise ValueError(
                    f"{checks_path}: the mistake {message!r} of {name} gets {result!r} "
                    "Add an example that tells them apart."
                )
    answers = find_answers(get_code_sources(notebook), exercises)
    trials = [Trials(exercise, VALIDATION_SEEDS) for exercise in exercises.values()]
    for name, result in Runner(None).check_answers(answers, trials).items():
        if result.status != "right":
            raise ValueError(f"The solution of {name} in {source} fails: {result.message}")


def _extract_comparison(exercise: Exercise, checks_path: Path) -> str:
    """Return code that defines the exercise's `agrees`, with only the statements that it needs."""
    if exercise.agrees is None:
        return ""
    text = checks_path.read_text(encoding="utf-8")
    code, name = (
        getattr(exercise.agrees, "__code__", None),
        getattr(exercise.agrees, "__name__", ""),
    )
    if code is None or Path(code.co_filename) != checks_path:
        expressions = [
            f"__import__('importlib').import_module({exercise.agrees.__module__!r}).{name}"
        ]
    elif name == "<lambda>":
        expressions = [
            ast.unparse(node.value)
            for node in ast.walk(ast.parse(text))
            if isinstance(node, ast.keyword)
            and node.arg == "agrees"
            and node.value.lineno == code.co_firstlineno
        ]
    else:
        expressions = [name]
    if len(expressions) != 1 or not name:
        raise ValueError(f"{checks_path}: define `agrees` of {exercise.name} with a top-level def.")
    needed = select_dependencies(parse_cell(f"{text}\nagrees = {expressions[0]}"), ["agrees"])
    private_names = {"EXERCISES", getattr(exercise.answer, "__name__", "")}
    if any(statement.binds & private_names for statement in needed):
        raise ValueError(
            f"{checks_path}: `agrees` of {exercise.name} is public, so it must not use the answer."
        )
    return "\n".join(ast.unparse(statement.node) for statement in needed)
