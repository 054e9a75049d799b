"""Split notebook cells into top-level statements, and select those that a name depends on."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

lazy from IPython.core.inputtransformer2 import TransformerManager

# These magics run their argument as ordinary Python.
_TRANSPARENT_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|^%time[ \t]+", re.MULTILINE)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement, and the global names that it involves.

    Attributes
    ----------
    cell_source, index
        The cell as plain Python, and the statement's index in it.
    binds, reads
        The names that it assigns or imports, and those that it or a function in it refers to.
    assigns_into
        Names whose items or attributes it assigns, or that a function in it declares global.
    passes
        Names that it passes to a call whose result is discarded, as in ``table.append(row)``.
    """

    cell_source: str
    index: int
    node: ast.stmt
    binds: frozenset[str]
    reads: frozenset[str]
    assigns_into: frozenset[str]
    passes: frozenset[str]

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, _FUNCTIONS)


@lru_cache(maxsize=4096)  # a class's notebooks share most of their cells
def parse_cell(source: str) -> tuple[Statement, ...]:
    """Return the statements of a code cell, without executing it. May raise SyntaxError."""
    with warnings.catch_warnings(action="ignore"):
        try:
            try:
                tree = ast.parse(source)
            except SyntaxError:
                source = TransformerManager().transform_cell(_TRANSPARENT_MAGIC.sub("", source))
                tree = ast.parse(source)
            return tuple(_analyse_statement(source, *item) for item in enumerate(tree.body))
        except (RecursionError, MemoryError, RuntimeError, ValueError) as error:
            raise SyntaxError(f"the cell cannot be parsed ({type(error).__name__})") from error


def select_dependencies(statements: Sequence[Statement], names: Iterable[str]) -> list[Statement]:
    """Return, in order, the statements that may affect the values of `names`.

    Changes to a built-in or an imported module are left out.

    Examples
    --------
    >>> statements = parse_cell("a = []; b = 1; a.append(2); c = len(a); print(b)")
    >>> [ast.unparse(statement.node) for statement in select_dependencies(statements, ["c"])]
    ['a = []', 'a.append(2)', 'c = len(a)']
    """
    read_only = {name for item in statements if item.is_import for name in item.binds}
    read_only |= set(vars(builtins)).difference(*(item.binds for item in statements))
    functions = {name: item for item in statements if item.is_function for name in item.binds}
    writers: dict[str, list[int]] = {}
    for position, statement in enumerate(statements):
        changed: set[str] = set()
        if not statement.is_function:
            for item in statement, *(functions[n] for n in statement.reads if n in functions):
                changed |= item.assigns_into | item.passes.difference(functions)
        for name in statement.binds | (changed - read_only):
            writers.setdefault(name, []).append(position)

    selected: set[int] = set()
    pending = [*names, "*"]
    while pending:
        for position in writers.pop(pending.pop(), []):
            selected.add(position)
            pending += statements[position].reads
    return [statements[position] for position in sorted(selected)]


def _analyse_statement(cell_source: str, index: int, node: ast.stmt) -> Statement:
    table = symtable.symtable(ast.unparse(node), "<cell>", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        binds.add("*")
    reads = set(_find_global_reads(table))
    assigns_into: set[str] = set()
    passes: set[str] = set()
    for child in ast.walk(node):
        match child:
            case ast.Global(names):
                assigns_into.update(names)
            case ast.Subscript(value, ctx=ast.Store()) | ast.Attribute(value, ctx=ast.Store()):
                assigns_into |= _find_names(value) & reads
            case ast.Expr(ast.Call(ast.Name("print" | "display" | "show"))):
                pass
            case ast.Expr(ast.Call() as value):
                passes |= _find_names(value) & reads
    return Statement(
        cell_source, index, node, *map(frozenset, (binds, reads, assigns_into, passes))
    )


def _find_global_reads(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for child in table.get_children():
        yield from _find_global_reads(child)


def _find_names(node: ast.AST) -> set[str]:
    return {child.id for child in ast.walk(node) if isinstance(child, ast.Name)}
