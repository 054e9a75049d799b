"""Make the student copies and the solutions from the lesson sources.

Run ``python -m cbirlib.teaching.build``, with lesson numbers to force those to be run again.
"""

import os
import sys
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import jupytext
import nbformat
import typer
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

from cbirlib._utils.resources import NOTEBOOKS
from cbirlib.io.atomic import open_atomic
from cbirlib.teaching.authoring.cells import (
    assign_cell_ids,
    clear_solutions,
    is_exercise,
    remove_solution_markers,
)
from cbirlib.teaching.authoring.quoted_values import strip_annotations

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
VERIFY_TAG = "verify"
"""The tag of a source cell that only the tests run. It asserts what the prose claims."""
WIDGET = "application/vnd.jupyter.widget-view+json"


def find_sources(directory: Path = NOTEBOOKS) -> list[Path]:
    """Return the lesson sources of `directory`, in order."""
    return sorted((directory / "source").glob("[0-9][0-9]_*.py"))


def read_source(source: Path) -> NotebookNode:
    """Return the lesson with its marked solutions, and no outputs."""
    notebook = jupytext.read(source, fmt="py:percent")
    notebook.cells = [c for c in notebook.cells if VERIFY_TAG not in c.metadata.get("tags", [])]
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        cell.metadata = {"tags": cell.metadata.tags} if "tags" in cell.metadata else {}
        if cell.cell_type == "markdown":
            cell.source = strip_annotations(cell.source)
    assign_cell_ids(notebook.cells)
    return notebook


def make_student_copy(source: Path) -> NotebookNode:
    """Return the lesson with a stub in place of each solution."""
    notebook = read_source(source)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = clear_solutions(cell.source)
    return notebook


def make_solution_copy(source: Path) -> NotebookNode:
    """Return the lesson with its solutions, not yet executed."""
    notebook = read_source(source)
    for cell in filter(is_exercise, notebook.cells):
        cell.source = remove_solution_markers(cell.source)
    return notebook


def execute_notebook(notebook: NotebookNode, directory: Path | None = None) -> NotebookNode:
    """Return the notebook as executed in `directory`, with each widget replaced by its still."""
    config = Config(KernelManager={"transport_encryption": "auto"})  # or the kernel warns
    client = NotebookClient(
        deepcopy(notebook), config=config, record_timing=False, store_widget_state=False
    )
    environment = {key: value for key, value in os.environ.items() if key != "CBIRLIB_COLLECTION"}
    with TemporaryDirectory() as cache:  # outputs must not depend on this machine's downloads
        executed = client.execute(env=environment | {"CBIRLIB_CACHE": cache}, cwd=directory)
    executed.metadata = notebook.metadata
    for cell in executed.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _is_progress_bar(output)]
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET, None)
    return executed


def has_same_cells(notebook: NotebookNode, path: Path) -> bool:
    """Return whether the file at `path` holds this notebook's text and code."""
    stored = nbformat.read(path, as_version=4).cells if path.exists() else []
    return [cell.source for cell in stored] == [cell.source for cell in notebook.cells]


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    """Write the notebook atomically, with the same bytes on every platform."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_atomic(path) as file:
        file.write(f"{nbformat.writes(notebook)}\n".encode())


def build_lessons(
    numbers: Annotated[list[int] | None, typer.Argument()] = None,
    execute: Annotated[bool, typer.Option(help="Execute and write the solutions too.")] = True,
) -> None:
    """Write both copies of the numbered lessons, or of those whose source has changed."""
    sources = find_sources()
    if unknown := set(numbers or []) - {int(source.name[:2]) for source in sources}:
        sys.exit(
            f"Error: {NOTEBOOKS / 'source'} has no lesson {min(unknown):02}. "
            "For lessons of your own, run: cbirlib lesson build DIRECTORY"
        )
    for source in sources:
        if numbers and int(source.name[:2]) not in numbers:
            continue
        name, solution = f"{source.stem}.ipynb", make_solution_copy(source)
        solution_path = NOTEBOOKS / "solutions" / name
        if execute and (numbers or not has_same_cells(solution, solution_path)):
            print(f"Building {name}")
            write_notebook(execute_notebook(solution), solution_path)
        write_notebook(make_student_copy(source), NOTEBOOKS / name)


def _is_progress_bar(output: NotebookNode) -> bool:
    """Bars appear only during slow work: on stderr, or as a widget with no still."""
    data = output.get("data", {})
    return output.get("name") == "stderr" or (WIDGET in data and "text/html" not in data)


if __name__ == "__main__":
    typer.run(build_lessons)
