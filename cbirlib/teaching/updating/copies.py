"""A student's directory of lessons, with the record of what was handed out."""

import json
import os
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from cbirlib.io.atomic import open_atomic
from cbirlib.io.backups import write_backup
from cbirlib.teaching.checking.answers import parse_notebook
from cbirlib.teaching.updating.merging import Cells, is_up_to_date, merge_notebooks, select_base
from cbirlib.teaching.updating.sessions import find_open_reason

RECORD = ".cbirlib-copies"
"""Lists the hash of every file as it was handed out, which identifies one that was never saved."""
ORIGINALS = ".cbirlib-originals"
"""Holds the cells that each notebook started from: the base of the next merge."""

# Version 0.1 stored no originals in the student's directory.
RELEASED_ORIGINALS = Path(__file__).with_name("originals-0.1.zip")


@dataclass(frozen=True)
class Update:
    """A notebook that was merged, with its `backup`, or was left alone, with the `reason`."""

    name: str
    backup: Path | None = None
    reason: str = ""


def read_released_cells(name: str) -> Cells:
    """Return the cells that version 0.1 handed out as the file `name`, if there was one."""
    with zipfile.ZipFile(RELEASED_ORIGINALS) as archive:
        return parse_notebook(archive.read(name)).cells if name in archive.namelist() else []


def is_untouched(directory: Path, name: str) -> bool:
    """Return whether a file has exactly the bytes with which it was handed out."""
    record = directory / RECORD
    entries = record.read_bytes().splitlines() if record.exists() else []
    return _format_entry(name, (directory / name).read_bytes()) in entries


def update_copy(directory: Path, name: str, content: bytes) -> Update | None:
    """Bring `directory / name` up to date with `content`. Return None if no work was involved."""
    path = directory / name
    present = path.read_bytes() if path.exists() else None
    if present == content:
        if not (directory / ORIGINALS / f"{name}.json").exists():
            _store_original(directory, name, content)
        return None
    merged = None
    if present is not None and not is_untouched(directory, name):
        try:
            merged = _merge_copy(directory, name, present, content)
        except ValueError as error:
            return Update(name, reason=str(error))
        if merged is None:
            return None
    if present is not None and (reason := find_open_reason(path)):
        return Update(name, reason=reason)
    if present is None or merged is None:
        _write_file(path, content)
        with (directory / RECORD).open("ab") as record:
            record.write(_format_entry(name, content) + b"\n")
        _store_original(directory, name, content)
        return None
    status = path.stat()
    if path.read_bytes() != present:
        return Update(name, reason="it was saved during the update")
    backup = write_backup(path, present)
    _write_file(path, merged)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # an update is not work on it
    _store_original(directory, name, content)
    return Update(name, backup=backup)


def _merge_copy(directory: Path, name: str, present: bytes, content: bytes) -> bytes | None:
    current, new = parse_notebook(present), parse_notebook(content)
    candidates: list[Cells] = []
    with suppress(OSError, ValueError):
        candidates.append(
            parse_notebook((directory / ORIGINALS / f"{name}.json").read_bytes()).cells
        )
    base = select_base(current.cells, [*candidates, read_released_cells(name), new.cells])
    if is_up_to_date(current.cells, base, new.cells):
        return None
    merged = merge_notebooks(current, base, new)
    return f"{json.dumps(merged, indent=1, sort_keys=True, ensure_ascii=False)}\n".encode()


def _store_original(directory: Path, name: str, content: bytes) -> None:
    with suppress(ValueError):
        cells = [
            {key: cell.get(key) for key in ("id", "cell_type", "source")}
            for cell in parse_notebook(content).cells
        ]
        _write_file(directory / ORIGINALS / f"{name}.json", json.dumps({"cells": cells}).encode())


def _write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_atomic(path) as file:
        file.write(content)


def _format_entry(name: str, content: bytes) -> bytes:
    return f"{sha256(content).hexdigest()} {name}".encode()
