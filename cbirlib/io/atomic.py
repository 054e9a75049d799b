"""Atomic writes: after a crash or a full disk, a file has either its old or its new content."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def open_atomic(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path`, then rename. If `durable`, also call fsync."""
    target = path.resolve()  # write through a link, not over it
    temporary = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with temporary.open("xb") as file:
            with suppress(OSError):  # a private file stays private
                temporary.chmod(target.stat().st_mode)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        reason = "its directory does not exist" if not target.parent.is_dir() else error.strerror
        raise type(error)(f"Cannot write {path} ({reason}); nothing was changed.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
