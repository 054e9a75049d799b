"""An nbgrader preprocessor that gives any copy of a lesson the cells of its assignment."""

from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook
from nbgrader.preprocessors import NbGraderPreprocessor

from cbirlib.teaching.authoring.cells import find_function_names


def make_nbgrader_metadata(grade_id: str, **fields: Any) -> NotebookNode:
    """Return a cell's `nbgrader` metadata. Flags that `fields` omits are False."""
    flags = {"grade": False, "solution": False, "locked": False, "task": False}
    return from_dict({"schema_version": 3, "grade_id": grade_id, **flags, **fields})


class RestoreAssignmentCells(NbGraderPreprocessor):
    """Leave exactly one cell for each `grade_id` of the gradebook, with the right metadata.

    An answer cell is found by its function's name. A missing cell is inserted.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        labelled = {}
        for cell in nb.cells:
            if isinstance(metadata := cell.metadata.pop("nbgrader", None), dict):
                labelled[str(metadata.get("grade_id"))] = cell
        context, index = resources["nbgrader"], len(nb.cells) - 1
        with Gradebook(context["db_url"]) as gradebook:
            record = gradebook.find_notebook(context["notebook"], context["assignment"])
            points = {cell.name: cell.max_score for cell in record.grade_cells}
            task_points = {cell.name: cell.max_score for cell in record.task_cells}
            solutions = {cell.name for cell in record.solution_cells}
            for original in record.source_cells:
                name = original.name
                candidates = [labelled[name]] if name in labelled else []
                if name in solutions:
                    candidates += _find_defining_cells(nb, original.source)
                if free := [cell for cell in candidates if "nbgrader" not in cell.metadata]:
                    index = next(i for i, cell in enumerate(nb.cells) if cell is free[-1])
                else:
                    index += 1
                    make_cell = new_code_cell if original.cell_type == "code" else new_markdown_cell
                    nb.cells.insert(index, make_cell(original.source))
                score = (points | task_points).get(name)
                nb.cells[index].metadata.nbgrader = make_nbgrader_metadata(
                    name,
                    grade=name in points,
                    task=name in task_points,
                    solution=name in solutions,
                    locked=original.locked,
                    **({} if score is None else {"points": score}),
                )
        return nb, resources


def _find_defining_cells(notebook: NotebookNode, source: str) -> list[NotebookNode]:
    """Return the code cells that define a function of `source`, unless they equal `source`."""
    names = set(find_function_names(source))
    cells = [
        cell
        for cell in notebook.cells
        if cell.cell_type == "code" and not names.isdisjoint(find_function_names(cell.source))
    ]
    return [cell for cell in cells if cell.source != source] or cells
