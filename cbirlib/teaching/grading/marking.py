"""Match each submission to its lesson, and mark every student's exercises."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache

from tqdm import tqdm

from cbirlib.teaching.catalogue import Lesson
from cbirlib.teaching.checking.answers import (
    Answer,
    dump_function_body,
    find_answers,
    find_defined_functions,
)
from cbirlib.teaching.exercises import CheckResult
from cbirlib.teaching.grading.runner import Runner, Trials
from cbirlib.teaching.grading.submissions import Student, Submission
from cbirlib.teaching.updating.copies import read_released_cells

MAX_VERSION_COUNT = 10
"""How many different files of one student are graded for one lesson."""


@dataclass(frozen=True)
class Mark:
    """The result of one exercise. `mistake` is the named mistake's message, if there is one."""

    exercise: str
    result: CheckResult
    source: str = ""
    mistake: str = ""
    is_public_solution: bool = False

    @property
    def points(self) -> int | None:
        return None if self.result.status == "not graded" else int(self.result.status == "right")


@dataclass(frozen=True)
class MarkSheet:
    """One student's marks for one lesson. `lesson` is empty if it could not be identified."""

    student: Student
    lesson: str
    file: str
    marks: list[Mark]
    note: str = ""

    @property
    def total(self) -> int | None:
        points = [mark.points for mark in self.marks]
        return None if None in points else sum(filter(None, points))


def identify_lesson(submission: Submission, lessons: Sequence[Lesson]) -> Lesson | None:
    """Return the lesson whose exercises the notebook defines, or else the one that it names."""
    defined = {name for source in submission.sources for name in find_defined_functions(source)}
    code, file_name = "\n".join(submission.sources), str(submission.path).lower()

    def score_lesson(lesson: Lesson) -> tuple[int, bool, bool]:
        is_loaded = f"{lesson.name} as lesson" in code or f'load_checks("{lesson.name}"' in code
        is_named = lesson.path.stem.lower() in file_name or lesson.name in file_name
        return len(defined & lesson.function_names) + is_loaded, is_loaded, is_named

    best = max(lessons, key=score_lesson)
    overlap, is_loaded, is_named = score_lesson(best)
    if not is_loaded and re.search(r"^lesson = load_checks\(", code, re.MULTILINE):
        return None  # an own lesson that shares a function name with another lesson
    return best if overlap or (is_named and submission.fault) else None


def mark_submissions(
    submissions: Sequence[Submission],
    lessons: Sequence[Lesson],
    runner: Runner,
    seeds: Sequence[int],
    *,
    selected: Sequence[Lesson] = (),
    job_count: int = 1,
) -> list[MarkSheet]:
    """Return a sheet for each lesson that each student handed in, among `selected` if given."""
    groups: dict[tuple[Student, Lesson | None], list[Submission]] = defaultdict(list)
    for submission in submissions:
        groups[submission.student, identify_lesson(submission, lessons)].append(submission)
    counts = Counter(lesson for _, lesson in groups if lesson and lesson in (selected or lessons))
    expected = list(selected or counts)
    for student in {student for student, _ in groups}:
        # An unidentified file matters only if it could be a hand-in that is otherwise absent.
        absent = [lesson for lesson in expected if (student, lesson) not in groups]
        unidentified = groups.pop((student, None), [])
        if unidentified and (absent or not expected):
            groups[student, absent[0] if len(expected) == 1 else None] = [
                replace(item, fault=item.fault or _describe_unidentified(item))
                for item in unidentified
            ]
    trials = {
        lesson: [Trials(exercise, seeds) for exercise in lesson.exercises.values()]
        for lesson in expected
    }
    for item in (item for items in trials.values() for item in items):
        # This fails early on a faulty exercise, and fills Numba's cache for the sandboxes.
        item.exercise.judge(item.exercise.answer)

    def mark_group(key: tuple[Student, Lesson | None]) -> MarkSheet:
        return _mark_versions(groups[key], key[1], trials[key[1]] if key[1] else [], runner)

    keys = [key for key in groups if key[1] is None or key[1] in trials]
    with ThreadPoolExecutor(job_count) as executor:
        sheets = list(tqdm(executor.map(mark_group, keys), "Grading", len(keys), disable=None))
    return sorted(sheets, key=lambda sheet: (sheet.student.name.casefold(), sheet.lesson))


def _describe_unidentified(submission: Submission) -> str:
    if any("load_checks(" in source for source in submission.sources):
        return "it is of an own lesson that was not given with --lessons"
    return "it defines no function of any lesson"


def _mark_versions(
    submissions: list[Submission], lesson: Lesson | None, trials: list[Trials], runner: Runner
) -> MarkSheet:
    """Mark one student's files of one lesson, and return the sheet with the highest total."""
    # A student who hands in their whole directory includes the solutions that came with it.
    own = [item for item in submissions if "solutions" not in item.path.parts[1:-1]] or submissions
    versions = {tuple(item.sources): item for item in own if not item.fault}
    if lesson is None or not versions:
        first = own[0]
        result = CheckResult("not graded", f"{first.path.name} could not be graded: {first.fault}.")
        marks = [Mark(name, result) for name in [item.exercise.name for item in trials] or [""]]
        return MarkSheet(first.student, lesson.name if lesson else "", str(first.path), marks)
    sheets = [
        _mark_file(item, lesson, trials, runner)
        for item in list(versions.values())[:MAX_VERSION_COUNT]
    ]
    best = max(sheets, key=lambda sheet: -1 if sheet.total is None else sheet.total)
    notes = [f"The best of {len(sheets)} different files counts."] if len(sheets) > 1 else []
    notes += [f"{item.path.name} was not read: {item.fault}." for item in own if item.fault]
    return replace(best, note=" ".join(notes))


def _mark_file(
    submission: Submission, lesson: Lesson, trials: list[Trials], runner: Runner
) -> MarkSheet:
    try:
        marks = _mark_answers(
            find_answers(submission.sources, lesson.exercises), lesson, trials, runner
        )
    except Exception as error:  # one notebook must not end the grading of a class
        result = CheckResult("not graded", f"Grading failed with {type(error).__name__}: {error}")
        marks = [Mark(name, result) for name in lesson.exercises]
    return MarkSheet(submission.student, lesson.name, str(submission.path), marks)


def _mark_answers(
    answers: dict[str, Answer], lesson: Lesson, trials: list[Trials], runner: Runner
) -> list[Mark]:
    marks = []
    for name, result in runner.check_answers(answers, trials).items():
        answer = answers.get(name, Answer(""))
        if result.status == "blank":
            result = CheckResult("blank", "The function only raises `NotImplementedError`.")
        mistake = result.message if result.message in lesson.exercises[name].mistakes else ""
        body = dump_function_body(answer.node)
        is_public = bool(body) and any(
            name in public and body == dump_function_body(public[name].node)
            for public in _read_public_solutions(lesson)
        )
        marks.append(Mark(name, result, answer.source, mistake, is_public))
    return marks


@cache
def _read_public_solutions(lesson: Lesson) -> list[dict[str, Answer]]:
    """Return the solutions of this version and of version 0.1. An own lesson has no public one."""
    if lesson.source is None or not lesson.is_built_in:
        return []
    released = read_released_cells(f"solutions/{lesson.path.name}")
    versions = (
        [lesson.source.read_text(encoding="utf-8")],
        [cell.source for cell in released if cell.cell_type == "code"],
    )
    return [find_answers(sources, lesson.exercises) for sources in versions]
