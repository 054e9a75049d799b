"""The ``cbirlib`` command. Each subcommand imports what only it needs, so that all start fast."""

import io
import sys
import warnings

import typer

from cbirlib.cli.challenge import challenge_app
from cbirlib.cli.course import run_course
from cbirlib.cli.doctor import run_doctor
from cbirlib.cli.duplicates import run_duplicates
from cbirlib.cli.evaluate import run_evaluate
from cbirlib.cli.grade import run_grade
from cbirlib.cli.index import run_index
from cbirlib.cli.lab import run_lab
from cbirlib.cli.lesson import lesson_app
from cbirlib.cli.output import escape_for_terminal
from cbirlib.cli.progress import run_progress
from cbirlib.cli.replicate import run_replicate
from cbirlib.cli.search import run_search

app = typer.Typer(
    help="A hands-on course in content-based image retrieval.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

app.command("lab", context_settings={"ignore_unknown_options": True})(run_lab)
app.command("progress")(run_progress)
app.command("search")(run_search)
app.command("evaluate")(run_evaluate)
app.command("index")(run_index)
app.command("duplicates")(run_duplicates)
app.command("replicate")(run_replicate)
app.command("grade")(run_grade)
app.add_typer(lesson_app, name="lesson")
app.add_typer(challenge_app, name="challenge")
app.command("course")(run_course)
app.command("doctor")(run_doctor)


def main() -> None:
    """Run the command. An error in its input is reported in one line, without a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # the console may not encode every file name
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.formatwarning = _format_warning
    try:
        app(prog_name="cbirlib")
    except (ValueError, TypeError, OSError, ImportError) as error:
        sys.exit(escape_for_terminal(f"Error: {error}"))
    except MemoryError:
        sys.exit("Error: Out of memory; close other programs, or use a smaller collection.")


def _format_warning(message: Warning | str, *_: object, **__: object) -> str:
    return escape_for_terminal(f"Warning: {message}") + "\n"
