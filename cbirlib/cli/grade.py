"""The ``cbirlib grade`` command."""

from pathlib import Path
from typing import Annotated

import typer

from cbirlib.cli.options import LessonDirectory
from cbirlib.cli.output import escape_for_terminal


def run_grade(
    submissions: Annotated[Path, typer.Argument(help="A directory, or a Moodle or Canvas zip.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The directory for the marks.")],
    lessons: LessonDirectory = None,
    only: Annotated[list[str] | None, typer.Option(help="Grade only this lesson, as 03.")] = None,
    sandbox: Annotated[bool, typer.Option(help="Run students' code under bubblewrap.")] = True,
    timeout: Annotated[int, typer.Option(min=1, help="Seconds for each exercise.")] = 60,
    memory: Annotated[int, typer.Option(min=512, help="MiB for each process.")] = 4096,
    jobs: Annotated[int | None, typer.Option(min=1, help="Notebooks graded at once.")] = None,
) -> None:
    """Grade handed-in notebooks, and write the marks, feedback and the class's mistakes."""
    from cbirlib.teaching.grading.batch import grade_submissions

    sheets = grade_submissions(
        submissions,
        output,
        lesson_directory=lessons,
        only=only or (),
        use_sandbox=sandbox,
        timeout=timeout,
        memory_mb=memory,
        job_count=jobs,
    )
    ungraded = [sheet for sheet in sheets if sheet.total is None]
    for sheet in ungraded:
        reason = next(mark.result.message for mark in sheet.marks if mark.points is None)
        typer.echo(escape_for_terminal(f"No mark for {sheet.student.name}: {reason}"))
    typer.echo(f"Graded {len(sheets) - len(ungraded)} of {len(sheets)} notebooks.")
    typer.echo(f"Wrote grades.csv, totals.csv, class.html and feedback/ in {output}")
