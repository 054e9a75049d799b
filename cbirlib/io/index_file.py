"""The file that holds a saved index: a JSON header and arrays, in NumPy's .npz format.

docs/index-files.md describes it. Nothing in it is pickled or compressed, so opening one runs
no code and needs no more memory than the file is large.
"""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from cbirlib.io.atomic import open_atomic
from cbirlib.io.images import PathLike, expand_path
from cbirlib.io.index_migration import Arrays, Header, migrate_format_1
from cbirlib.io.npz import Member, read_array, write_npz

VERSION = 2
MAX_HEADER_BYTES = 500_000_000

_HEADER = "cbirlib-index"


def is_index_file(file: PathLike) -> bool:
    """Return whether a file starts as a saved index does, even if the rest is damaged."""
    try:
        with expand_path(file).open("rb") as opened:
            start = opened.read(64)
    except OSError:
        return False
    # A zip file begins with its first member's name, after 30 bytes of other fields.
    return start.startswith(b"PK") and start[30:].startswith(f"{_HEADER}.npy".encode())


def write_index_file(path: Path, header: Header, arrays: Mapping[str, Member]) -> None:
    """Write the file in one step. It may replace an earlier index, but nothing else."""
    if path.exists() and not (path.is_file() and (is_index_file(path) or not path.stat().st_size)):
        raise FileExistsError(f"{path} exists and is not a saved index; choose another name.")
    text = np.frombuffer(json.dumps({"version": VERSION} | header).encode("ascii"), np.uint8)
    with open_atomic(path) as file:
        write_npz(file, {_HEADER: text, **arrays})


def read_index_file(path: Path) -> tuple[Header, Arrays]:
    """Return the header and the arrays in the current format, with every checksum verified."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no saved index at {path}; check the path.")
    with path.open("rb") as file:  # outside the try, since a lack of permission is not damage
        if not is_index_file(path):
            raise ValueError(f"{path} is not a saved index; make one with index.save.")
        try:
            with zipfile.ZipFile(file) as archive:
                header = _read_header(archive)
                if header["version"] in (1, VERSION):
                    names = [name.removesuffix(".npy") for name in archive.namelist()[1:]]
                    arrays = {name: read_array(archive, name) for name in names}
                    return (
                        migrate_format_1(header, arrays)
                        if header["version"] == 1
                        else (header, arrays)
                    )
        except MemoryError:
            raise
        except Exception as error:  # damage shows as errors of many kinds
            raise make_damage_error(path, error) from error
    raise ValueError(
        f"{path} is in format {header['version']!r:.20}, and this cbirlib reads formats 1 "
        f"to {VERSION}; upgrade cbirlib, or build the index again."
    )


def make_damage_error(path: Path, error: Exception) -> ValueError:
    """Return the error for a file that cannot be trusted."""
    return ValueError(f"The saved index {path} is damaged ({error}); build it again.")


def _read_header(archive: zipfile.ZipFile) -> Header:
    members = archive.infolist()
    if members[0].file_size > MAX_HEADER_BYTES:
        raise ValueError(f"its header is past the limit of {MAX_HEADER_BYTES // 10**6} MB")
    if sum(member.file_size for member in members) > archive.start_dir:
        raise ValueError("its arrays claim more bytes than it has")
    return dict(json.loads(read_array(archive, _HEADER).tobytes()))
