"""Grade a class's submissions, from the exported files to the reports."""

import os
from collections.abc import Sequence
from pathlib import Path

from cbirlib.io.atomic import open_atomic
from cbirlib.teaching.catalogue import Lesson, find_lessons
from cbirlib.teaching.grading.marking import MarkSheet, mark_submissions
from cbirlib.teaching.grading.reports import write_reports
from cbirlib.teaching.grading.runner import DEFAULT_TIMEOUT_SECONDS, Runner, draw_hidden_seeds
from cbirlib.teaching.grading.sandbox import DEFAULT_MEMORY_MB, Sandbox
from cbirlib.teaching.grading.submissions import read_submissions

SEEDS_FILE = ".cbirlib-seeds"


def grade_submissions(
    path: Path,
    output_directory: Path,
    *,
    lesson_directory: Path | None = None,
    only: Sequence[str] = (),
    use_sandbox: bool = True,
    timeout: float = DEFAULT_TIMEOUT_SECONDS,
    memory_mb: int = DEFAULT_MEMORY_MB,
    job_count: int | None = None,
) -> list[MarkSheet]:
    """Grade the notebooks in a directory or zip, write the reports, and return the marks.

    The options are those of ``cbirlib grade``, which docs/grading.md describes.
    """
    path, output_directory = path.expanduser(), output_directory.expanduser()
    if path.resolve() == output_directory.resolve():
        raise ValueError(f"The output directory must differ from the submissions, {path}.")
    own_lessons = find_lessons(lesson_directory) if lesson_directory else []
    if any(lesson.checks is None for lesson in own_lessons):
        raise ValueError(
            f"{lesson_directory} has no hidden inputs. Give the directory that holds checks/."
        )
    lessons = [*own_lessons, *find_lessons()]
    selected = list(dict.fromkeys(_select_lesson(name, lessons) for name in only))
    own_paths = [lesson_directory.expanduser()] if lesson_directory else []
    sandbox = Sandbox((path, output_directory, *own_paths), memory_mb) if use_sandbox else None
    if sandbox and (fault := sandbox.find_fault()):
        raise OSError(
            f"Students' code needs a sandbox, but {fault}. Install bubblewrap on Linux, or pass "
            "--no-sandbox to run their code with your own rights."
        )
    stems = [name for lesson in lessons for name in (lesson.path.stem, lesson.name)]
    submissions = read_submissions(path, stems, [output_directory, *own_paths])
    if not submissions:
        raise ValueError(f"{path} holds no notebooks.")
    output_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    sheets = mark_submissions(
        submissions,
        lessons,
        Runner(sandbox, timeout),
        [0, *_load_hidden_seeds(output_directory / SEEDS_FILE)],
        selected=selected,
        job_count=job_count or os.process_cpu_count() or 1,
    )
    if not sheets:
        raise ValueError(f"{path} holds no notebook of {', '.join(only)}.")
    write_reports(sheets, output_directory)
    return sheets


def _select_lesson(name: str, lessons: Sequence[Lesson]) -> Lesson:
    for lesson in lessons:
        if name.zfill(2) in (lesson.name, lesson.path.stem, lesson.path.name[:2]):
            return lesson
    raise ValueError(f"--only must be a lesson's number or name, such as 03, got {name!r}.")


def _load_hidden_seeds(path: Path) -> list[int]:
    """Draw the seeds once for each output directory, so that grading again gives the same marks."""
    if not path.exists():
        with open_atomic(path) as file:
            file.write(" ".join(map(str, draw_hidden_seeds())).encode())
    return list(map(int, path.read_text(encoding="ascii").split()))
