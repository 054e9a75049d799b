"""Find the image files in a directory tree."""

# A Path object for every file would be too slow.
# ruff: noqa: PTH112, PTH113, PTH123

import os
from collections.abc import Iterator
from pathlib import Path

from cbirlib.datasets.names import IMAGE_SUFFIXES, get_natural_sort_key
from cbirlib.io.damage import find_damage
from cbirlib.io.images import SIGNATURE_BYTES, identify_format

MAX_FILES = 1_000_000

_SYSTEM_NAMES = {
    *("__macosx", "$recycle.bin", "system volume information", "@eadir", "#recycle", "thumbs.db")
}
_UNSUPPORTED_SUFFIXES = (
    *(".dng", ".cr2", ".cr3", ".nef", ".nrw", ".arw", ".orf", ".raf", ".rw2", ".pef", ".srw"),
    *(".3fr", ".iiq", ".jxl", ".psd", ".tga", ".exr"),
)
# Thumbnails and backups, which would duplicate the images beside them.
_SIDECAR_SUFFIXES = (".thm", ".ovr", ".bak", "_original", "~")


def find_images(root: Path) -> dict[str, str | None]:
    """Map each image's path below `root`, in natural order, to why it is unreadable, or None."""
    reasons = dict(_walk_tree(root))
    return {
        name: reasons[name] or find_damage(f"{root}/{name}")
        for name in sorted(reasons, key=get_natural_sort_key)
    }


def list_image_files(root: Path) -> list[str]:
    """Return the path below `root` of each image file, without checking for damage."""
    return [name for name, reason in _walk_tree(root) if reason is None]


def is_system_file(name: str) -> bool:
    """Return whether a file or directory is hidden, or belongs to the operating system."""
    return name.startswith(".") or name.lower() in _SYSTEM_NAMES


def _walk_tree(root: Path) -> Iterator[tuple[str, str | None]]:
    queue, visited, entry_count = [""], {root}, 0
    for directory in queue:
        try:
            with os.scandir(root / directory) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield directory, f"this directory cannot be listed ({error.strerror})"
            continue
        if (entry_count := entry_count + len(entries)) > MAX_FILES:
            raise ValueError(f"{root} has more than {MAX_FILES:,} files; choose a subdirectory.")
        for entry in entries:
            name, lower = directory + entry.name, entry.name.lower()
            if lower.removesuffix(".icloud").endswith(IMAGE_SUFFIXES) and lower.endswith("icloud"):
                yield name, "it is still in iCloud; download it"
            elif is_system_file(entry.name):
                continue
            elif os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
                target = Path(entry).resolve()
                # A symbolic link into the tree, or to an ancestor, would form a cycle.
                overlaps = target.is_relative_to(root) or root.is_relative_to(target)
                if target not in visited and not (overlaps and target != root / name):
                    visited.add(target)
                    queue.append(name + "/")
            elif lower.endswith(IMAGE_SUFFIXES):
                is_file = os.path.isfile(entry) if entry.is_symlink() else entry.is_file()
                yield name, None if is_file else "it is a broken link, or not an ordinary file"
            elif lower.endswith(_UNSUPPORTED_SUFFIXES):
                yield name, "this format cannot be read; export it as JPEG"
            elif not lower.endswith(_SIDECAR_SUFFIXES) and _has_image_signature(entry.path):
                yield name, None


def _has_image_signature(path: str) -> bool:
    if not os.path.isfile(path):  # opening a pipe would block
        return False
    try:
        with open(path, "rb", buffering=0) as file:
            return identify_format(file.read(SIGNATURE_BYTES)) is not None
    except OSError:
        return False
