"""How nbgrader runs a handed-in notebook: in a sandbox, with the marks computed outside it.

A course's nbgrader_config.py imports this module.
"""

import ast
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, is_solution
from traitlets import Bool, Integer

from cbirlib.teaching.authoring.cells import compute_content_id
from cbirlib.teaching.catalogue import (
    CHECKS_DIRECTORY,
    index_exercises,
    load_built_in_exercises,
    load_checks_file,
)
from cbirlib.teaching.checking.answers import find_answers, get_code_sources
from cbirlib.teaching.grading.restoration import RestoreAssignmentCells
from cbirlib.teaching.grading.runner import Runner, Trials
from cbirlib.teaching.grading.sandbox import DEFAULT_MEMORY_MB, Sandbox

GIVEN_TAG = "given"
"""The tag of the cells that the course wrote, as against the student's."""

_GRADE_IMPORT = "from cbirlib.teaching.grading import grade"


class ExecuteApart(Execute):
    """Execute a notebook in a sandboxed kernel, and judge its `grade` calls outside that kernel.

    When a cell hangs or ends the kernel, it starts again without that cell. nbgrader would
    interrupt the cell, and a bare ``except:`` would catch the interruption.
    """

    given_timeout = Integer(
        300, help="Seconds for a cell that the course wrote. On a cold cache these are slow."
    ).tag(config=True)
    sandbox = Bool(True, help="Run students' code under bubblewrap.").tag(config=True)
    interrupt_on_timeout = False
    shutdown_kernel = "immediate"
    iopub_timeout = 60  # on a busy machine, a finished cell's output can be slow to arrive

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Any:
        self._sandbox = Sandbox((Path.cwd(),)) if self.sandbox else None
        if self._sandbox and (fault := self._sandbox.find_fault()):
            raise NbGraderException(
                f"Students' code needs a sandbox, but {fault}. Install bubblewrap on Linux, or set "
                "c.ExecuteApart.sandbox = False to run their code with your own rights."
            )
        grading_cells = [
            cell
            for cell in nb.cells
            if cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)
        ]
        original_sources = [cell.source for cell in grading_cells]
        trials = [_extract_trials(cell, resources) for cell in grading_cells]
        failures = self._judge_answers(nb, [item for items in trials for item in items])
        self._skipped_indices: set[int] = set()
        while not self._execute_once(nb, resources, km):
            self.log.warning("A cell did not finish. Running the notebook again without it.")
        for cell, source, items in zip(grading_cells, original_sources, trials, strict=True):
            cell.source = source
            names = [item.exercise.name for item in items]
            cell.outputs[:0] = [
                _make_error("AssertionError", failures[n]) for n in names if n in failures
            ]
        return nb, resources

    def _judge_answers(self, notebook: NotebookNode, trials: list[Trials]) -> dict[str, str]:
        """Return the message for each exercise that fails."""
        answers = find_answers(get_code_sources(notebook), [item.exercise.name for item in trials])
        failures = {}
        for name, result in Runner(self._sandbox).check_answers(answers, trials).items():
            if result.status == "not graded":
                raise NbGraderException(result.message)
            if result.status != "right":
                failures[name] = f"{result.message}\n{result.detail}".strip()
        return failures

    def _execute_once(self, notebook: NotebookNode, resources: Any, km: Any) -> bool:
        """Return whether the notebook ran to its end."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
            self._kernel_directory = Path(directory)
            if self._sandbox:  # the notebooks there hold the hidden seeds
                shutil.copytree(
                    resources["metadata"]["path"],
                    directory,
                    symlinks=True,
                    ignore=shutil.ignore_patterns("*.ipynb"),
                    dirs_exist_ok=True,
                )
            try:
                super().preprocess(notebook, resources, km)
            except _CellSkippedError:
                return False
        return True

    def create_kernel_manager(self) -> Any:
        manager = super().create_kernel_manager()
        if self._sandbox:
            sandbox = replace(self._sandbox, memory_mb=2 * DEFAULT_MEMORY_MB)  # a whole lesson runs
            directory, format_command = self._kernel_directory, manager.format_kernel_cmd
            # The sandbox has no network, so the kernel uses Unix sockets in its directory.
            manager.transport, manager.ip = "ipc", str(directory / ".kernel")
            manager.connection_file = str(directory / ".kernel.json")
            # Without a parent's id, the kernel prints instructions for connecting by hand.
            manager.format_kernel_cmd = lambda *arguments, **options: sandbox.wrap_command(
                [*format_command(*arguments, **options), "--IPKernelApp.parent_handle=1"],
                writable=directory,
                hide_answers=False,
            )
        return manager

    def timeout_func(self, cell: NotebookNode) -> int:
        is_given = GIVEN_TAG in cell.metadata.get("tags", [])
        is_given |= cell.get("id") == compute_content_id(cell)
        return self.given_timeout if is_given else self.timeout

    def on_cell_executed(self, **details: Any) -> None:
        super().on_cell_executed(**details)
        # After exit() the kernel replies and only then ends, so the next cell would be blamed.
        requests = details["execute_reply"]["content"].get("payload", [])
        if any(request["source"] == "ask_exit" for request in requests):
            raise DeadKernelError

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        if index in self._skipped_indices:
            return cell, resources
        try:
            return super().preprocess_cell(cell, resources, index)
        except (CellTimeoutError, DeadKernelError) as error:
            message = "This cell ran out of time or ended the kernel, so it was left out."
            cell.outputs = [_make_error("Stopped", message)]
            self._skipped_indices.add(index)
            raise _CellSkippedError from error


class _CellSkippedError(Exception):
    pass


def _make_error(name: str, message: str) -> NotebookNode:
    message = message.encode(errors="replace").decode()
    return new_output("error", ename=name, evalue=message, traceback=[message])


def _extract_trials(cell: NotebookNode, resources: Any) -> list[Trials]:
    """Remove the `grade` calls from a grading cell, and return the trials that they stand for.

    Whatever else the instructor wrote in the cell stays, and runs in the kernel.
    """
    try:
        statements = ast.parse(cell.source).body
    except SyntaxError:  # IPython syntax, in a cell of the instructor's own
        return []
    seeds: dict[tuple[str | None, str], list[int]] = {}
    remainder = []
    for statement in statements:
        if call := _parse_grade_call(statement):
            seeds.setdefault(call[:2], []).extend(call[2])
        else:
            remainder.append(ast.unparse(statement))
    if seeds:
        cell.source = "" if remainder == [_GRADE_IMPORT] else "\n".join(remainder)
    checks_path = Path(CHECKS_DIRECTORY, f"{resources['nbgrader']['notebook']}.py")
    trials = []
    for (lesson, name), values in seeds.items():
        exercises = (
            load_built_in_exercises(lesson)
            if lesson
            else index_exercises(load_checks_file(checks_path))
        )
        trials.append(Trials(exercises[name], values))
    return trials


def _parse_grade_call(statement: ast.stmt) -> tuple[str | None, str, list[int]] | None:
    """Return the built-in lesson's name or None, the exercise's name and the seeds."""
    match statement:
        case ast.Expr(
            ast.Call(ast.Name("grade"), [ast.Name(function), lesson, ast.Constant(name)], keywords)
        ) if function == name:
            try:
                options = {keyword.arg: ast.literal_eval(keyword.value) for keyword in keywords}
                lesson_name = None if isinstance(lesson, ast.Name) else ast.literal_eval(lesson)
            except ValueError:
                return None
            return lesson_name, function, list(options.get("seeds", [0]))
    return None


PREPROCESSORS = [
    ExecuteApart if step is Execute else step
    for step in Autograde.autograde_preprocessors.default()
]
"""nbgrader's autograding steps, with `ExecuteApart` in place of `Execute`."""

# A course's configuration names only PREPROCESSORS, which run after the step that a duplicated or
# unlabelled cell would crash. So that step is added as a default, for existing courses too.
Autograde.sanitize_preprocessors.default_args = (
    [RestoreAssignmentCells, *Autograde.sanitize_preprocessors.default()],
)
