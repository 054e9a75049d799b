"""Tell a student which of their exercises pass, and where to go on."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from cbirlib.teaching.catalogue import Lesson, find_lessons
from cbirlib.teaching.checking.answers import find_answers
from cbirlib.teaching.grading.marking import MarkSheet, identify_lesson, mark_submissions
from cbirlib.teaching.grading.runner import Runner
from cbirlib.teaching.grading.sandbox import Sandbox
from cbirlib.teaching.grading.submissions import Student, Submission, read_submissions


def report_progress(directory: Path, lesson_directory: Path | None = None) -> Iterator[str]:
    """Check the answers in `directory` on the lessons' visible inputs, and yield lines of text."""
    lessons = find_lessons(lesson_directory)
    paths = sorted(directory.glob("[!.]*.ipynb"))
    if not paths:
        raise FileNotFoundError(f"{directory} holds no notebooks. Start with: cbirlib lab")
    attempts = []
    for path in paths:
        (item,) = read_submissions(path, [])
        submission = Submission(Student(""), PurePosixPath(path.name), item.sources, item.fault)
        lesson = identify_lesson(submission, lessons)
        if lesson and (submission.fault or _has_attempt(submission, lesson)):
            attempts.append(submission)
    sandbox = Sandbox()  # the code is the student's own, so it may run without one
    runner = Runner(None if not attempts or sandbox.find_fault() else sandbox)
    marked = mark_submissions(attempts, lessons, runner, [0], job_count=os.process_cpu_count() or 1)
    sheets = {sheet.lesson: sheet for sheet in marked}

    width = max(len(lesson.path.stem) for lesson in lessons)
    for lesson in lessons:
        yield from _describe_lesson(lesson.path.stem.ljust(width), sheets.get(lesson.name))
    latest = max(marked, key=lambda sheet: (directory / sheet.file).stat().st_mtime, default=None)
    start = [lesson.name for lesson in lessons].index(latest.lesson) if latest else 0
    yield ""
    for lesson in lessons[start:] + lessons[:start]:
        if (sheet := sheets.get(lesson.name)) is None:
            yield f"Go on with {lesson.path.name}."
            return
        if unsolved := [mark.exercise for mark in sheet.marks if mark.points != 1]:
            yield f"Go on with {unsolved[0]} in {sheet.file}."
            return
    yield "Every exercise passes."


def _has_attempt(submission: Submission, lesson: Lesson) -> bool:
    answers = find_answers(submission.sources, lesson.function_names).values()
    given = [cell.source for cell in lesson.notebook.cells]
    return any(not any(answer.source in source for source in given) for answer in answers)


def _describe_lesson(title: str, sheet: MarkSheet | None) -> Iterator[str]:
    if sheet is None:
        yield f"{title}  not started"
    elif sheet.total is None:
        yield f"{title}  {sheet.marks[0].result.message}"
    else:
        yield f"{title}  {sheet.total} of {len(sheet.marks)} pass"
        for mark in sheet.marks if sheet.total < len(sheet.marks) else []:
            labels = {"right": "passes", "blank": "blank"}
            yield f"    {mark.exercise}: {labels.get(mark.result.status, mark.result.message)}"
