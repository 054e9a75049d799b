"""A disk cache of named arrays, for features and fitted state.

Each entry is a file that is written once and never changed. So the cache needs no lock, two
kernels can fill it together, and a damaged entry costs only its own arrays.
"""

# A Path object for every file would be too slow.
# ruff: noqa: PTH208

import hashlib
import os
import re
import secrets
import time
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from cbirlib.io.atomic import open_atomic
from cbirlib.io.images import expand_path
from cbirlib.io.npz import read_array

MAX_CACHE_BYTES = 2_000_000_000
MAX_CACHE_FILES = 2000

_ENTRY_NAME = re.compile(r"[0-9a-f]{24}-[0-9a-f]{12}\.npz|\.[0-9a-f]{16}\.part")


def cache_folder() -> Path:
    """Return the directory of cached features, downloads and extracted archives.

    It is `CBIRLIB_CACHE` if that is set, and otherwise the system's cache directory for the user.
    """
    directory = os.environ.get("CBIRLIB_CACHE") or platformdirs.user_cache_dir("cbirlib", False)
    return expand_path(directory).resolve()


def compute_digest(*parts: object) -> str:
    """Return a short hexadecimal hash of the parts' text."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()


def format_file_stamp(status: os.stat_result) -> str:
    """Return a text that changes when a file is edited or replaced, even if its date is reset."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def wait_until_settled(stamps: Iterable[str]) -> None:
    """Sleep until the file clock has ticked, since an edit within one tick keeps the stamp."""
    now, delay = time.time_ns(), 0
    for stamp in stamps:
        times = [int(field) for field in stamp.split()[1:3]]
        is_coarse = not any(changed % 10**7 for changed in times)
        tick = 2 * 10**9 if is_coarse else 2 * 10**7  # FAT counts in steps of two seconds
        delay = max([delay, *(t + tick - now for t in times if abs(now - t) < tick)])
    time.sleep(delay / 1e9)


def list_entries(key: str = "") -> list[Path]:
    """Return the entries stored under `key`. `CBIRLIB_CACHE` may hold other files too."""
    directory = cache_folder() / "features"
    try:
        names = os.listdir(directory)
    except OSError:
        return []
    return [directory / n for n in names if n.startswith(key) and _ENTRY_NAME.fullmatch(n)]


def read_entry(entry: Path, names: Sequence[str] | None = None) -> dict[str, NDArray[Any]]:
    """Return all of an entry's arrays, or those in `names`. A damaged entry is deleted."""
    try:
        with zipfile.ZipFile(entry) as archive:
            # The list of names is stored under the key, which detects a renamed file.
            stored_names = read_array(archive, entry.name.partition("-")[0]).tolist()
            arrays = {name: read_array(archive, name) for name in names or stored_names}
    except MemoryError:
        raise
    except Exception:  # damage shows as errors of many kinds
        with suppress(OSError):
            entry.unlink()
        return {}
    if names is None:
        with suppress(OSError):
            os.utime(entry)  # pruning goes by the time of last use
    return arrays


def read_arrays(key: str) -> dict[str, NDArray[Any]]:
    """Return the arrays of the first intact entry under `key`, or an empty dictionary."""
    return next(filter(None, map(read_entry, list_entries(key))), {})


def write_arrays(key: str, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Add an entry. A full or read-only disk only means that the arrays are computed again."""
    directory = cache_folder() / "features"
    with suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True)
        with open_atomic(directory / f"{key}-{secrets.token_hex(6)}.npz", durable=False) as file:
            np.savez(file, allow_pickle=False, **{key: np.array(list(arrays)), **arrays})


def prune_cache(in_use_since: float) -> None:
    """Delete the least recently used entries past the limits, but none used since that time."""
    entries = []
    for path in list_entries():
        with suppress(OSError):
            entries.append((path.stat(), path))
    entries.sort(key=lambda entry: entry[0].st_mtime, reverse=True)
    total_bytes = 0
    for count, (status, path) in enumerate(entries, 1):
        total_bytes += status.st_size
        is_over_limit = total_bytes > MAX_CACHE_BYTES or count > MAX_CACHE_FILES
        if is_over_limit and status.st_mtime < in_use_since - 2:  # file clocks are coarse
            with suppress(OSError):
                path.unlink()
