"""Read a student's notebook, and find each answer in it by function name."""

import ast
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import nbformat
from nbformat import NotebookNode

from cbirlib.teaching.authoring.cells import find_function_names
from cbirlib.teaching.checking.statements import Statement, parse_cell, select_dependencies

MAX_NOTEBOOK_BYTES = 100 * 10**6


@dataclass(frozen=True)
class Answer:
    """The definition of an exercise's function that counts.

    Attributes
    ----------
    source
        The definition, or the whole cell if it has a syntax error.
    node
        The parsed definition. None if it is blank or has a syntax error.
    programs
        Sequences of statements that define the function: with the helpers as they are at the end
        of the notebook and, if that differs, as they are at the end of the answer's cell.
    syntax_error
        The error, if the only definition that is not blank has one.
    """

    source: str
    node: ast.stmt | None = None
    programs: tuple[list[Statement], ...] = ()
    syntax_error: SyntaxError | None = None


def parse_notebook(content: bytes) -> NotebookNode:
    """Return the notebook in `content`, without schema validation, or raise ValueError."""
    try:
        notebook = nbformat.from_dict(json.loads(content))
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell.get("source", ""))
            cell["cell_type"] = str(cell["cell_type"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("it is not a Jupyter notebook, or it is damaged") from error
    return notebook


def get_code_sources(notebook: NotebookNode) -> list[str]:
    """Return the source of each code cell."""
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def find_defined_functions(source: str) -> list[str]:
    """Return the names of the functions that a cell defines, even if it has a syntax error."""
    try:
        return [name for item in parse_cell(source) for name, _ in _find_definitions(item.node)]
    except SyntaxError:
        return find_function_names(source)


def find_answers(sources: list[str], names: Collection[str]) -> dict[str, Answer]:
    """Return the answer for each of `names` that the code cells in `sources` define.

    The last definition that parses and is not blank counts. Nothing is executed.
    """
    statements: list[Statement] = []
    fallbacks: dict[str, Answer] = {}
    definitions: dict[str, tuple[int, int, ast.stmt]] = {}
    for source in sources:
        try:
            parsed = parse_cell(source)
        except SyntaxError as error:
            for name in set(find_function_names(source)).intersection(names):
                fallbacks[name] = Answer(source, syntax_error=error)
            continue
        start = len(statements)
        for statement in parsed:
            found = [item for item in _find_definitions(statement.node) if item[0] in names]
            for name, node in found:
                if _is_blank(node):
                    fallbacks.setdefault(name, Answer(_get_segment(statement, node)))
                else:
                    definitions[name] = (len(statements), start + len(parsed), node)
            if not (found and statement.is_function and _is_blank(statement.node)):
                statements.append(statement)

    for position, statement in enumerate(statements):
        match statement.node:  # an alias, as in `hue = my_hue`
            case ast.Assign([ast.Name(name)], ast.Name() | ast.Attribute()) if name in names:
                definitions.setdefault(name, (position, position + 1, statement.node))

    answers = dict(fallbacks)
    for name, (position, cell_end, node) in definitions.items():
        # A later `hue = hsv[..., 0]` must not replace the function `hue`.
        shadowing = {
            index
            for other, (defined_at, _, _) in definitions.items()
            for index in range(defined_at + 1, len(statements))
            if other in statements[index].binds and index != position
        }
        whole, prefix = (
            select_dependencies(
                [item for index, item in enumerate(statements[:end]) if index not in shadowing],
                [name],
            )
            for end in (len(statements), cell_end)
        )
        programs = (whole,) if whole == prefix else (whole, prefix)
        answers[name] = Answer(_get_segment(statements[position], node), node, programs)
    return answers


def dump_function_body(node: ast.stmt | None) -> list[str]:
    """Return a function's body in a form that ignores layout, comments and the docstring."""
    return list(map(ast.dump, _get_body(node))) if isinstance(node, ast.FunctionDef) else []


def _find_definitions(node: ast.AST) -> Iterator[tuple[str, ast.stmt]]:
    """Yield the functions that a statement defines globally, also under `if`, `try` or `with`."""
    match node:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            yield name, node
        case ast.If() | ast.Try() | ast.With() | ast.ExceptHandler():
            for child in ast.iter_child_nodes(node):
                yield from _find_definitions(child)


def _get_body(node: ast.FunctionDef) -> list[ast.stmt]:
    return [
        item
        for item in node.body
        if not isinstance(item, ast.Pass)
        and not (isinstance(item, ast.Expr) and isinstance(item.value, ast.Constant))
    ]


def _is_blank(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    body = _get_body(node)
    return not body or (
        len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError")
    )


def _get_segment(statement: Statement, node: ast.stmt) -> str:
    return ast.get_source_segment(statement.cell_source, node, padded=True) or ""
