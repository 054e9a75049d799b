"""The ``cbirlib progress`` command."""

from pathlib import Path
from typing import Annotated

import typer

from cbirlib.cli.options import DEFAULT_WORK_DIRECTORY, LessonDirectory
from cbirlib.cli.output import escape_for_terminal


def run_progress(
    directory: Annotated[
        Path | None, typer.Argument(help="The default is cbirlib-lessons, or else this directory.")
    ] = None,
    lessons: LessonDirectory = None,
) -> None:
    """Show which of your exercises pass, and where to go on."""
    from cbirlib.teaching.progress import report_progress

    if directory is None:
        directory = DEFAULT_WORK_DIRECTORY if DEFAULT_WORK_DIRECTORY.is_dir() else Path.cwd()
    for line in report_progress(directory.expanduser(), lessons):
        typer.echo(escape_for_terminal(line))
