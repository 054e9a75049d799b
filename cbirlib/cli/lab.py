"""The ``cbirlib lab`` command."""

from pathlib import Path
from typing import Annotated

import typer

from cbirlib.cli.options import DEFAULT_WORK_DIRECTORY, LessonDirectory
from cbirlib.cli.output import escape_for_terminal


def run_lab(
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[DIRECTORY] [JUPYTER OPTIONS]")
    ] = None,
    solutions: Annotated[bool, typer.Option(help="Copy the solutions too.")] = True,
    lessons: LessonDirectory = None,
) -> None:
    """Copy or update the lessons in DIRECTORY (cbirlib-lessons), and open JupyterLab."""
    from cbirlib.lab import find_start_lesson, open_lab, update_lessons
    from cbirlib.teaching.catalogue import is_authoring_directory

    options = list(arguments or [])
    has_directory = options and not options[0].startswith("-")
    directory = Path(options.pop(0)).expanduser() if has_directory else DEFAULT_WORK_DIRECTORY
    if is_authoring_directory(directory):  # never a student's workspace: it holds the answers
        lessons, directory = lessons or directory, DEFAULT_WORK_DIRECTORY
    for update in update_lessons(directory, solutions=solutions, lesson_directory=lessons):
        message = (
            f"Did not update {update.name}: {update.reason}."
            if update.reason
            else f"Updated {update.name}, with your work kept. The earlier file is {update.backup}"
        )
        typer.echo(escape_for_terminal(message))
    typer.echo(f"Your lessons are in {directory.resolve()}")
    open_lab(directory, options, find_start_lesson(directory, lessons))
