"""The check in an nbgrader assignment's grading cell, as a student runs it."""

import io
from collections.abc import Iterable
from contextlib import redirect_stderr

from cbirlib._utils.validation import get_option
from cbirlib.teaching.catalogue import index_exercises, load_built_in_exercises
from cbirlib.teaching.checking.recording import RecordedChecks
from cbirlib.teaching.exercises import Function


def grade(
    function: Function, lesson: str | RecordedChecks, name: str, *, seeds: Iterable[int] = (0,)
) -> None:
    """Raise AssertionError unless a function is right on the inputs drawn from every seed.

    A lesson's check never raises, and nbgrader gives full marks to any cell that does not.

    Parameters
    ----------
    function
        The student's function.
    lesson
        A built-in lesson's name, such as "lesson03", or an own lesson's `lesson` object.
    name
        The exercise's name.
    seeds
        Seeds of the random inputs.
    """
    is_built_in = isinstance(lesson, str)
    exercises = load_built_in_exercises(str(lesson)) if is_built_in else index_exercises(lesson)
    exercise = get_option("exercise", name, exercises)
    for seed in seeds:
        with redirect_stderr(io.StringIO()):  # nbgrader treats any text there as a failure
            result = exercise.check(function, seed=seed)
        if result.status != "right":
            raise AssertionError(f"{result.message}\n{result.detail}".strip())
