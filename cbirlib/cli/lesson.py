"""The ``cbirlib lesson`` commands."""

from pathlib import Path
from typing import Annotated

import typer

lesson_app = typer.Typer(help="Write lessons of your own.", no_args_is_help=True)


@lesson_app.command("new")
def run_lesson_new(
    directory: Path,
    name: Annotated[str, typer.Option(help="The topic, for the file name.")] = "brightness",
) -> None:
    """Add a small working lesson to DIRECTORY, to edit into your own."""
    from cbirlib.teaching.authoring.own_lessons import create_lesson

    for path in create_lesson(directory.expanduser(), name):
        typer.echo(f"Wrote {path}")
    typer.echo(f"Edit both, and then run: cbirlib lesson build {directory}")


@lesson_app.command("build")
def run_lesson_build(directory: Annotated[Path, typer.Argument()] = Path()) -> None:
    """Check the lessons in DIRECTORY, and write their student copies to its handout/."""
    from cbirlib.teaching.authoring.own_lessons import build_own_lessons

    for path in build_own_lessons(directory.expanduser()):
        typer.echo(f"Wrote {path}")
    typer.echo("Give students handout/ only. The other directories hold the answers.")
