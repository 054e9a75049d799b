"""Give a student their own copy of the lessons, and open it in JupyterLab."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cbirlib._utils.resources import NOTEBOOKS
from cbirlib.teaching.catalogue import NOTEBOOK_PATTERN, find_lessons
from cbirlib.teaching.updating.copies import Update, is_untouched, update_copy

_NEWS_PLUGIN = "@jupyterlab/apputils-extension:announcements"


def copy_lessons(directory: Path, *, solutions: bool = True) -> list[str]:
    """Copy the lessons to a student's directory, and update those that are there.

    Parameters
    ----------
    directory
        The student's directory. Answers, edits and added cells in it are kept.
    solutions
        Whether to copy the solutions too.

    Returns
    -------
    The names of the files that could not be updated, and were left alone.
    """
    updates = update_lessons(directory, solutions=solutions)
    return [update.name for update in updates if update.reason]


def update_lessons(
    directory: Path, *, solutions: bool = True, lesson_directory: Path | None = None
) -> list[Update]:
    """Do what `copy_lessons` does, and return what became of each file that held work.

    With `lesson_directory`, copy its student copies in place of the built-in lessons.
    """
    if lesson_directory is not None:
        files = {lesson.path.name: lesson.path for lesson in find_lessons(lesson_directory)}
    else:
        paths = sorted(NOTEBOOKS.glob(NOTEBOOK_PATTERN))
        paths += sorted(NOTEBOOKS.glob(f"solutions/{NOTEBOOK_PATTERN}")) if solutions else []
        files = {path.relative_to(NOTEBOOKS).as_posix(): path for path in paths}
    updates = [update_copy(directory, name, path.read_bytes()) for name, path in files.items()]
    return [update for update in updates if update is not None]


def find_start_lesson(directory: Path, lesson_directory: Path | None = None) -> str:
    """Return the file name of the lesson that was saved last, or else of the first lesson."""
    lessons = find_lessons(lesson_directory)
    prefixes = tuple(lesson.path.stem for lesson in lessons)
    saved = [
        path
        for path in directory.glob(NOTEBOOK_PATTERN)
        if path.name.startswith(prefixes) and not is_untouched(directory, path.name)
    ]
    return max(saved, key=lambda path: path.stat().st_mtime_ns, default=lessons[0].path).name


def open_lab(directory: Path, options: list[str], start_lesson: str) -> None:
    """Run JupyterLab in `directory` until it is stopped, starting at the file `start_lesson`."""
    from jupyterlab.labapp import LabApp

    # A kernel starts in its notebook's directory, where a relative path would mean something else.
    collection, cache = os.environ.get("CBIRLIB_COLLECTION"), os.environ.get("CBIRLIB_CACHE")
    if collection and Path(collection).exists():
        os.environ["CBIRLIB_COLLECTION"] = str(Path(collection).resolve())
    if cache:
        os.environ["CBIRLIB_CACHE"] = str(Path(cache).expanduser().resolve())
    os.chdir(directory)
    LabApp.serverapp_config["tornado_settings"] = {"page_config_hook": _disable_news_prompt}
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{quote(start_lesson)}", *options])


def _disable_news_prompt(_handler: object, page_config: dict[str, Any]) -> dict[str, Any]:
    """The prompt covers the first gallery. This hook changes none of the user's settings."""
    disabled = [*page_config.get("disabledExtensions", []), _NEWS_PLUGIN]
    return page_config | {"disabledExtensions": disabled}
