"""Print the speed table: ``python -m benchmarks [NAME]... [COREL]``."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.table import print_rows
from cbirlib.datasets.loading import resolve_directory

SUITES = [
    "core",
    "descriptors",
    "indexing",
    "duplicates",
    "ensemble",
    "approximate",
    "sliders",
    "grading",
    "instance",
    "networks",
]


def main(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]... [COREL]",
            help=f"Topics, of {', '.join(SUITES)} (default: all), and the directory of Corel-1K.",
        ),
    ] = None,
    only: Annotated[list[str] | None, typer.Option(help="A topic, like NAME.")] = None,
) -> None:
    """Time cbirlib and its peers side by side, on one thread unless a row says otherwise."""
    names = [*(only or []), *(argument for argument in arguments or [] if argument in SUITES)]
    corel, *extra = [value for value in arguments or [] if value not in SUITES] or ["corel1k"]
    if extra or set(names) - set(SUITES) or not (corel == "corel1k" or Path(corel).is_dir()):
        raise typer.BadParameter(f"Expected topics of {', '.join(SUITES)}, and one directory.")
    suites = [import_module(f"benchmarks.{name}") for name in names or SUITES]
    print_rows(row for suite in suites for row in suite.run(resolve_directory(corel)))


typer.run(main)
