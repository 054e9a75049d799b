"""Read the handed-in notebooks from a directory or a zip, and tell whose each one is."""

import io
import os
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from cbirlib.teaching.checking.answers import MAX_NOTEBOOK_BYTES, get_code_sources, parse_notebook

MAX_FILE_COUNT = 100_000
MAX_CODE_LENGTH = 10**6
"""Characters of code in one notebook. A lesson has under 10,000."""

type Opener = Callable[[], IO[bytes]]

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*")
_CANVAS = re.compile(r"(?P<name>.+?)_(?:(?i:late)_)?(?P<id>\d+)_\d+_.+")
_LESSON_ENTRY = re.compile(r"\d\d_|lesson\d\d|(solutions|backups)$")
_COPY_SUFFIX = re.compile(r"(\s*\(\d+\)|-Copy\d+|\s+-?\s*copy(\s\d+)?)+$", re.IGNORECASE)
_READ_ERRORS = (OSError, ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, order=True)
class Student:
    """A name, and the number that Moodle or Canvas puts in its file names."""

    name: str
    id: str = ""


@dataclass(frozen=True)
class Submission:
    """One handed-in file: the sources of its code cells, or why it has none."""

    student: Student
    path: PurePosixPath
    sources: list[str]
    fault: str = ""


def read_submissions(
    path: Path, lesson_stems: Collection[str], excluded: Collection[Path] = ()
) -> list[Submission]:
    """Return every notebook under `path`, and one faulty entry for a student who has none.

    Nothing is extracted to disk. `lesson_stems` are removed from file names to leave the student's.
    """
    with ExitStack() as stack:
        if path.is_dir():
            files = dict(_list_directory(path, excluded))
        elif not path.exists():
            raise FileNotFoundError(f"{path} does not exist.")
        elif zipfile.is_zipfile(path):
            files = dict(_list_zip(stack.enter_context(zipfile.ZipFile(path))))
        elif path.suffix.lower() == ".ipynb":
            files = {PurePosixPath(path.name): partial(_open_regular_file, path.resolve())}
        else:
            raise ValueError(f"{path} is not a directory, a zip or a notebook.")
        if len(files) > MAX_FILE_COUNT:
            raise ValueError(f"{path} holds {len(files):,} files; the limit is {MAX_FILE_COUNT:,}.")
        depth = _count_wrapper_directories(files, path)
        submissions: list[Submission] = []
        others: dict[Student, PurePosixPath] = {}
        for name, opener in sorted(files.items()):
            student = _identify_student(name.parts[depth:], lesson_stems)
            submissions += _read_file(student, name, opener)
            if len(name.parts) > depth + 1 or student.id or name.suffix.lower() == ".py":
                others.setdefault(student, name)
    for student in others.keys() - {submission.student for submission in submissions}:
        submissions.append(Submission(student, others[student], [], "it is not a Jupyter notebook"))
    return _disambiguate_names(submissions)


def _is_ignored(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def _list_directory(
    root: Path, excluded: Collection[Path]
) -> Iterator[tuple[PurePosixPath, Opener]]:
    skipped = {path.resolve() for path in excluded}
    for directory, children, names in root.walk():
        children[:] = [
            name
            for name in children
            if not _is_ignored(name) and (directory / name).resolve() not in skipped
        ]
        for name in names:
            if not _is_ignored(name):
                relative = (directory / name).relative_to(root).as_posix()
                printable = os.fsencode(relative).decode(errors="replace")
                yield PurePosixPath(printable), partial(_open_regular_file, directory / name)


def _open_regular_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # a link could name another student's file
        raise ValueError("it is a link or a special file")
    return path.open("rb")


def _list_zip(archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, Opener]]:
    for member in archive.infolist():
        parts = [p for p in re.split(r"[/\\]", member.filename) if p not in ("", ".", "..")]
        if parts and not member.is_dir() and not any(map(_is_ignored, parts)):
            yield PurePosixPath(*parts), partial(archive.open, member)


def _count_wrapper_directories(names: Collection[PurePosixPath], path: Path) -> int:
    """Return 1 if everything is in one directory that is not a student's, and otherwise 0."""
    tops = {name.parts[0] for name in names}
    if len(tops) != 1 or any(len(name.parts) == 1 for name in names):
        return 0
    (top,), children = tops, {name.parts[1] for name in names}
    if _MOODLE.fullmatch(top):
        return 0
    is_export = any(_MOODLE.fullmatch(child) or _CANVAS.fullmatch(child) for child in children)
    is_class_name = top.lower() in ("submissions", "submitted")
    student_count = sum(not _LESSON_ENTRY.match(child) for child in children)
    is_zipped_class = path.is_file() and student_count > (0 if top == path.stem else 1)
    return int(is_export or is_class_name or is_zipped_class)


def _identify_student(parts: tuple[str, ...], lesson_stems: Collection[str]) -> Student:
    top, is_file = parts[0], len(parts) == 1
    if match := _MOODLE.fullmatch(top) or (is_file and _CANVAS.fullmatch(top)):
        return Student(match["name"], match["id"])
    if not is_file:
        return Student(top)
    stem = re.sub(r"(\.(ipynb|json|txt|zip|py))+$", "", top, flags=re.IGNORECASE)
    name = _COPY_SUFFIX.sub("", stem)
    for lesson_stem in lesson_stems:
        name = re.sub(re.escape(lesson_stem), "", name, flags=re.IGNORECASE)
    return Student(name.strip(" _-.") or stem)


def _read_file(
    student: Student, name: PurePosixPath, opener: Opener, *, is_nested: bool = False
) -> list[Submission]:
    """Return the notebooks in a file, whatever its name, or in a student's own zip."""
    suffix = name.suffix.lower()
    is_zip = suffix == ".zip" and not is_nested
    is_expected = is_zip or suffix == ".ipynb"
    try:
        with opener() as file:
            content = file.read(64)
            if not is_expected and not content.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
                return []
            content += file.read(MAX_NOTEBOOK_BYTES)
        if len(content) > MAX_NOTEBOOK_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_NOTEBOOK_BYTES // 10**6} MB")
        if is_zip:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if sum(member.file_size for member in archive.infolist()) > 5 * MAX_NOTEBOOK_BYTES:
                    raise ValueError(f"it unpacks to over {5 * MAX_NOTEBOOK_BYTES // 10**6} MB")
                return [
                    submission
                    for member, member_opener in _list_zip(archive)
                    for submission in _read_file(
                        student, name / member, member_opener, is_nested=True
                    )
                ] or [Submission(student, name, [], "it holds no Jupyter notebook")]
        sources = get_code_sources(parse_notebook(content))
        if sum(map(len, sources)) > MAX_CODE_LENGTH:
            raise ValueError(f"its code is longer than the limit of {MAX_CODE_LENGTH:,} characters")
        return [Submission(student, name, sources)]
    except _READ_ERRORS as error:
        return [Submission(student, name, [], str(error))] if is_expected else []


def _disambiguate_names(submissions: list[Submission]) -> list[Submission]:
    """Append the id to a name that two students share."""
    ids = defaultdict(set)
    for submission in submissions:
        ids[submission.student.name].add(submission.student.id)
    return [
        replace(item, student=Student(f"{item.student.name} {item.student.id}", item.student.id))
        if item.student.id and len(ids[item.student.name]) > 1
        else item
        for item in submissions
    ]
