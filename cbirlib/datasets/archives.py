"""Extract a zip or tar archive into the cache, once, and within limits."""

import lzma
import os
import re
import shutil
import stat
import tarfile
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cbirlib.datasets.discovery import MAX_FILES, is_system_file
from cbirlib.io.cache import cache_folder, compute_digest, format_file_stamp

MAX_EXTRACTED_BYTES = 50_000_000_000
MAX_COMPRESSION_RATIO = 100
"""Applies above 1 GB of extracted data. Image files hardly compress at all."""
RETENTION_DAYS = 30

_CORRUPTION_ERRORS = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError)
_DIGEST_FILE = ".unpacked"
_RESERVED_CHARACTERS = r'[:*?"<>|\\]' if os.name == "nt" else "\0"


def extract_archive(archive: Path) -> Path:
    """Return the directory in the cache that holds the archive's files, extracting if needed."""
    key = compute_digest(str(archive), format_file_stamp(archive.stat()))
    directory = cache_folder() / "archives" / key
    if not is_intact(directory):
        for digest_file in directory.parent.glob(f"*/{_DIGEST_FILE}"):
            with suppress(OSError):
                if time.time() - digest_file.stat().st_mtime > RETENTION_DAYS * 86400:
                    shutil.rmtree(digest_file.parent)
        extract_atomically(archive, directory)
    with suppress(OSError):
        os.utime(directory / _DIGEST_FILE)
    return find_content_root(directory)


def extract_atomically(
    archive: Path, directory: Path, validate: Callable[[Path], None] | None = None
) -> None:
    """Extract into a temporary directory, call `validate` on it, and rename it to `directory`."""
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=directory.parent, prefix=".part") as temporary:
            (staging := Path(temporary, "new")).mkdir()
            Path(temporary, _DIGEST_FILE).touch()  # so that a killed run's files expire too
            is_tar = archive.suffix.lower() != ".zip" and tarfile.is_tarfile(archive)
            (_extract_tar if is_tar else _extract_zip)(_MemberValidator(archive, staging))
            if validate:
                validate(find_content_root(staging))
            (staging / _DIGEST_FILE).write_text(_compute_listing_digest(staging), encoding="ascii")
            if directory.exists() and not is_intact(directory):
                directory.rename(Path(temporary, "old"))
            try:
                staging.rename(directory)
            except OSError:
                if not is_intact(directory):  # otherwise another process finished first
                    raise
    except _CORRUPTION_ERRORS as error:
        raise ValueError(f"{archive} is damaged ({error}); copy or download it again.") from None
    except OSError as error:
        raise OSError(
            f"Cannot extract {archive} into {directory.parent} ({error.strerror or error}); "
            "extract it yourself, or set CBIRLIB_CACHE to a writable directory with free space."
        ) from error


def is_intact(directory: Path) -> bool:
    """Return whether an extracted directory has all its files, which disk cleaners may delete."""
    try:
        expected = (directory / _DIGEST_FILE).read_bytes()
        return _compute_listing_digest(directory).encode() == expected
    except OSError:
        return False


def find_content_root(directory: Path) -> Path:
    """Descend through the single top-level directories in which most archives wrap their files."""
    entries = [path for path in directory.iterdir() if not is_system_file(path.name)]
    return find_content_root(entries[0]) if len(entries) == 1 and entries[0].is_dir() else directory


def _compute_listing_digest(directory: Path) -> str:
    sizes = [
        (name, (parent / name).stat().st_size)
        for parent, _, names in directory.walk()
        for name in names
        if not is_system_file(name)
    ]
    return compute_digest(sorted(sizes))


class _MemberValidator:
    """Enforce the size limits on an archive's members, and reject names that collide on disk."""

    def __init__(self, archive: Path, destination: Path) -> None:
        self.archive, self.destination = archive, destination
        ratio_limit = max(10**9, MAX_COMPRESSION_RATIO * archive.stat().st_size)
        self._max_bytes = min(MAX_EXTRACTED_BYTES, ratio_limit)
        self._byte_count = self._member_count = 0
        self._directories: set[tuple[str, ...]] = set()

    def count_member(self, size: int) -> None:
        self._byte_count += size
        self._member_count += 1
        if self._byte_count > self._max_bytes or self._member_count > MAX_FILES:
            raise ValueError(
                f"{self.archive} extracts to more than the limit of {self._max_bytes / 1e9:.3g} GB "
                f"or {MAX_FILES:,} files; if you trust it, extract it and pass the directory."
            )

    def choose_path(self, name: str) -> str | None:
        """Return a file's path below the destination, or None if it is a system file."""
        # Some Windows tools separate with backslashes. Beside a slash, one is part of a name.
        parts = tuple(p for p in name.split("/" if "/" in name else "\\") if p not in ("", "."))
        if ".." in parts:
            raise ValueError(f"{self.archive} holds {name!r}, which points outside it.")
        if not parts or any(map(is_system_file, parts)):
            return None
        safe_parts = [re.sub(_RESERVED_CHARACTERS, "_", part) for part in parts]
        for depth in range(1, len(parts) + 1):
            is_known = depth < len(parts) and parts[:depth] in self._directories
            # Only the file system knows which names it equates, such as Cat and cat.
            if not is_known and self.destination.joinpath(*safe_parts[:depth]).exists():
                raise ValueError(
                    f"In {self.archive}, {'/'.join(parts[:depth])!r} would be extracted to the "
                    "same path as another entry; rename one of them."
                )
            if depth < len(parts):
                self._directories.add(parts[:depth])
        return "/".join(safe_parts)


def _extract_tar(validator: _MemberValidator) -> None:
    extracted: dict[str, tarfile.TarInfo] = {}

    def filter_member(member: tarfile.TarInfo, destination: str) -> tarfile.TarInfo | None:
        # A hard link becomes a copy on some file systems, so it counts at its target's size.
        content = extracted.get(member.linkname) if member.islnk() else member
        validator.count_member(content.size if content else 0)
        if not (content and content.isfile() and (path := validator.choose_path(member.name))):
            return None
        renamed = member.replace(name=path, linkname=content.name if member.islnk() else "")
        extracted[member.name] = content if member.islnk() else renamed
        return tarfile.data_filter(renamed, destination)

    with tarfile.open(validator.archive) as tar:
        tar.extractall(validator.destination, filter=filter_member)


def _extract_zip(validator: _MemberValidator) -> None:
    archive = validator.archive
    if not zipfile.is_zipfile(archive):
        raise ValueError(f"{archive} is not a complete zip or tar archive, or a directory.")
    with zipfile.ZipFile(archive) as zip_file:
        for member in zip_file.infolist():
            validator.count_member(member.file_size)
        for member in zip_file.infolist():
            name = member.filename
            if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without the UTF-8 flag
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            is_file = not name.endswith(("/", "\\")) and not stat.S_ISLNK(
                member.external_attr >> 16
            )
            if not (is_file and (path := validator.choose_path(name))):
                continue
            member.filename = path
            try:
                zip_file.extract(member, validator.destination)
            except _CORRUPTION_ERRORS:  # a bare JPEG signature, which is then listed as damaged
                (validator.destination / path).write_bytes(b"\xff\xd8\xff")
            except RuntimeError as error:  # encryption, or a compression method such as Deflate64
                cause = "it needs a password" if member.flag_bits & 1 else error
                raise ValueError(
                    f"Cannot extract {archive} ({cause}); extract it and pass the directory."
                ) from None
