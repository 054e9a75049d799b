"""The ``cbirlib course`` command."""

from pathlib import Path

from cbirlib.cli.options import LessonDirectory


def run_course(directory: Path, lessons: LessonDirectory = None) -> None:
    """Lay out an nbgrader course in DIRECTORY, with one assignment for each lesson."""
    from cbirlib.teaching.course import make_course

    make_course(directory, lessons)
