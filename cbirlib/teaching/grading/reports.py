"""Write the marks as two tables, a class page and a feedback page for each student."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from cbirlib.display.page import Heading, Preformatted, write_page
from cbirlib.display.rendering import render_template
from cbirlib.io.backups import write_backup
from cbirlib.io.tables import write_table
from cbirlib.teaching.grading.marking import Mark, MarkSheet
from cbirlib.teaching.grading.submissions import Student
from cbirlib.teaching.panels import Html

CLASS_PAGE, FEEDBACK_DIRECTORY = "class.html", "feedback"
PUBLIC_SOLUTION_NOTE = "Identical to the public solution."

_OUTCOME_LABELS = {
    "wrong": "Wrong, with no named mistake. See the feedback page.",
    "blank": "Left blank.",
    "missing": "The function is not in the notebook.",
}


def write_reports(sheets: Sequence[MarkSheet], directory: Path) -> None:
    """Write grades.csv, totals.csv, class.html and feedback/ in `directory`."""
    (directory / FEEDBACK_DIRECTORY).mkdir(parents=True, exist_ok=True)
    by_student: dict[Student, list[MarkSheet]] = defaultdict(list)
    for sheet in sheets:
        by_student[sheet.student].append(sheet)
    _replace_table(_tabulate_grades(sheets), directory / "grades.csv")
    _replace_table(_tabulate_totals(by_student), directory / "totals.csv")
    links = _assign_page_names(by_student)
    for student, own_sheets in by_student.items():
        title = f"Feedback for {student.name}"
        write_page(directory / links[student], title, _generate_feedback(own_sheets))
    write_page(directory / CLASS_PAGE, "Class results", _generate_class_page(sheets, links))


def _replace_table(table: pd.DataFrame, path: Path) -> None:
    table = table.fillna("")  # None would turn a column of integers into floats
    try:
        write_table(table, path)
    except FileExistsError:  # the instructor may have adjusted marks in it
        write_backup(path, path.read_bytes())
        write_table(table, path, overwrite=True)


def _tabulate_grades(sheets: Sequence[MarkSheet]) -> pd.DataFrame:
    rows = [
        {
            "student": sheet.student.name,
            "lesson": sheet.lesson,
            "exercise": mark.exercise,
            "points": mark.points,
            "status": mark.result.status,
            "message": _make_encodable(mark.result.message) if mark.points != 1 else "",
            "note": f"{PUBLIC_SOLUTION_NOTE * mark.is_public_solution} {sheet.note}".strip(),
            "student_id": _parse_id(sheet.student),
            "file": sheet.file,
        }
        for sheet in sheets
        for mark in sheet.marks
    ]
    return pd.DataFrame(rows, dtype=object)


def _tabulate_totals(by_student: dict[Student, list[MarkSheet]]) -> pd.DataFrame:
    maxima = {s.lesson: len(s.marks) for own in by_student.values() for s in own if s.lesson}
    rows = []
    for student, sheets in by_student.items():
        totals = {sheet.lesson: sheet.total for sheet in sheets}
        notes = [f"{name or 'A file'} not graded." for name in totals if totals[name] is None]
        total = None if notes else sum(filter(None, totals.values()))
        if "" not in totals:  # the unidentified file may be of any lesson
            notes += [f"No file for {name}." for name in sorted(maxima) if name not in totals]
        rows.append(
            {"student": student.name, "student_id": _parse_id(student)}
            | {name: totals.get(name) for name in sorted(maxima)}
            | {"total": total, "maximum": sum(maxima.values()), "note": " ".join(notes)}
        )
    return pd.DataFrame(rows, dtype=object)


def _parse_id(student: Student) -> int | None:
    return int(student.id) if student.id else None


def _make_encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _assign_page_names(students: dict[Student, Any]) -> dict[Student, str]:
    """Return file names that are safe, and distinct even where letter case is ignored."""
    stems = {student: re.sub(r"[^\w-]+", "_", student.name)[:50] for student in students}
    folded = [stem.casefold() for stem in stems.values()]
    for student, stem in stems.items():
        if folded.count(stem.casefold()) > 1:
            stems[student] += f"-{sha256(repr(student).encode()).hexdigest()[:6]}"
    return {student: f"{FEEDBACK_DIRECTORY}/{stem}.html" for student, stem in stems.items()}


def _format_total(sheet: MarkSheet) -> str:
    return "not graded" if sheet.total is None else f"{sheet.total} of {len(sheet.marks)}"


def _generate_feedback(sheets: Sequence[MarkSheet]) -> Iterator[Any]:
    for sheet in sheets:
        yield Heading(f"{sheet.lesson or 'Unknown lesson'}: {_format_total(sheet)}")
        yield f"File: {sheet.file}. {sheet.note}"
        if all(mark.points is None for mark in sheet.marks):
            yield sheet.marks[0].result
            continue
        for mark in sheet.marks:
            points = "not graded" if mark.points is None else f"{mark.points} of 1"
            yield from (Heading(f"{mark.exercise}: {points}", 3), mark.result)
            if mark.source and mark.result.status != "blank":
                yield Preformatted(mark.source)


def _generate_class_page(sheets: Sequence[MarkSheet], links: dict[Student, str]) -> Iterator[Any]:
    def render_table(template: str, **context: Any) -> Html:
        return Html(render_template(template, links=links, **context), "")

    ungraded = [sheet for sheet in sheets if sheet.total is None]
    yield f"Students: {len(links)}. Notebooks graded: {len(sheets) - len(ungraded)}."
    if ungraded:
        yield Heading("Could not grade")
        yield "These have no mark, which is not a mark of 0."
        rows = [
            (sheet.student, next(m.result.message for m in sheet.marks if m.points is None))
            for sheet in ungraded
        ]
        yield render_table("student_table.html", columns=["Reason"], rows=rows)
    graded = [sheet for sheet in sheets if sheet.total is not None]
    for lesson in sorted({sheet.lesson for sheet in graded}):
        yield Heading(f"Mistakes in {lesson}")
        by_exercise: dict[str, list[tuple[Student, Mark]]] = defaultdict(list)
        for sheet in graded:
            for mark in sheet.marks if sheet.lesson == lesson else []:
                by_exercise[mark.exercise].append((sheet.student, mark))
        for name, marks in by_exercise.items():
            right_count = sum(mark.points == 1 for _, mark in marks)
            yield Heading(f"{name}: {right_count} of {len(marks)} right", 3)
            if groups := _group_by_mistake(marks):
                yield render_table("mistake_table.html", groups=groups, total=len(marks))
    if graded:
        yield Heading("Students")
        columns = ["Lesson", "Points", "Identical to the public solution", "Note"]
        student_rows = [
            (
                sheet.student,
                sheet.lesson,
                _format_total(sheet),
                ", ".join(mark.exercise for mark in sheet.marks if mark.is_public_solution),
                sheet.note,
            )
            for sheet in graded
        ]
        yield render_table("student_table.html", columns=columns, rows=student_rows)


def _group_by_mistake(marks: list[tuple[Student, Mark]]) -> list[tuple[str, list[Student]]]:
    """Return the students who made each mistake: named ones first, by decreasing count."""
    groups = defaultdict(list)
    for student, mark in marks:
        if mark.points == 0:
            groups[mark.mistake or _OUTCOME_LABELS[mark.result.status]].append(student)
    return sorted(groups.items(), key=lambda g: (g[0] in _OUTCOME_LABELS.values(), -len(g[1])))
