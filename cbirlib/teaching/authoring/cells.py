"""Cell ids that do not depend on position, and the solution markers of an exercise cell."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from nbformat import NotebookNode

BEGIN_SOLUTION, END_SOLUTION = "# BEGIN SOLUTION", "# END SOLUTION"
ANSWER_STUB = "# Your code here.\nraise NotImplementedError"

_SOLUTION = re.compile(
    rf"^([ \t]*)#*{BEGIN_SOLUTION}\b.*?^[ \t]*#*{END_SOLUTION}\b.*?$", re.M | re.S
)
_FUNCTION_NAME = re.compile(r"^def\s+(\w+)", re.MULTILINE)


def find_function_names(source: str) -> list[str]:
    """Return the names of the top-level functions in `source`, even if it has a syntax error."""
    return _FUNCTION_NAME.findall(source)


def is_exercise(cell: NotebookNode) -> bool:
    """Return whether a cell of a lesson source has solution markers."""
    return cell.cell_type == "code" and BEGIN_SOLUTION in cell.source


def compute_content_id(cell: NotebookNode) -> str:
    """Return the id that a lesson cell with this type and source has, unless it is an exercise."""
    return f"{cell.cell_type}-{sha256(cell.source.encode(errors='replace')).hexdigest()[:12]}"


def assign_cell_ids(cells: Iterable[NotebookNode]) -> None:
    """Set the id of an exercise from its function's name, and of other cells from their source."""
    counts: Counter[str] = Counter()
    for cell in cells:
        names = find_function_names(cell.source.partition(BEGIN_SOLUTION)[0])
        is_named = names and is_exercise(cell)
        cell_id = f"answer-{names[-1]}"[:60] if is_named else compute_content_id(cell)
        counts[cell_id] += 1
        cell.id = cell_id if counts[cell_id] == 1 else f"{cell_id}-{counts[cell_id]}"


def clear_solutions(source: str) -> str:
    """Replace each marked solution in a cell's source with the stub, at the same indentation."""
    cleared = _SOLUTION.sub(
        lambda match: "\n".join(match[1] + line for line in ANSWER_STUB.split("\n")), source
    )
    if BEGIN_SOLUTION in cleared or END_SOLUTION in cleared:
        raise ValueError(
            f"{BEGIN_SOLUTION} and {END_SOLUTION} must be paired, each on a line of its own, "
            f"in the cell that starts {source.partition('\n')[0]!r}."
        )
    return cleared


def remove_solution_markers(source: str) -> str:
    """Return a cell's source with its solutions, but without the lines that mark them."""
    lines = source.split("\n")
    return "\n".join(line for line in lines if line.strip() not in (BEGIN_SOLUTION, END_SOLUTION))
