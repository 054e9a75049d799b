"""Infer each image's class from the directories that contain it."""

import re
import warnings
from collections import Counter, defaultdict
from pathlib import Path

from cbirlib._utils.text import format_list
from cbirlib.datasets.names import fold_case, normalise_file_name
from cbirlib.io.images import open_image

COREL_CLASSES = (
    *("africa", "beach", "monuments", "buses", "dinosaurs"),
    *("elephants", "flowers", "horses", "mountains", "food"),
)

_COREL_NAME = re.compile(r"(0|[1-9][0-9]{0,2})\.jpe?g", re.IGNORECASE)
_CAMERA_DIRECTORY = re.compile(r"[1-9]\d\d[A-Z_][0-9A-Z_]{4}")  # such as DCIM/100APPLE
_SPLIT = re.compile(
    r"(seg[ _-])?(train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval|pred|query|queries|gallery"
    r"|database|(un)?labell?ed)[ _-]?(set|data|images)?\d*"
)
_DATE = re.compile(r"(19|20)\d\d([ _-]\d\d)*")


def infer_classes(root: Path, files: dict[str, str | None]) -> list[str] | None:
    """Return each file's class ("" for none), or None if the layout gives no classes.

    `files` maps each path below `root` to the reason why it is unreadable, or to None.
    """
    directories = [normalise_file_name(file).split("/")[:-1] for file in files]
    spellings: dict[str, str] | None = None
    while True:
        children = _count_children(directories)
        if not _is_wrapper(children, len(directories)):
            if not _are_splits(root, children):
                break
            spellings = {}  # train/Cat and test/cat are one class
        directories = [parts[1:] for parts in directories]
    _check_repeats(root, children)
    classes = [parts[0] if parts else "" for parts in directories]
    if spellings is not None:
        classes = [spellings.setdefault(fold_case(name), name) for name in classes]
    if any(not _CAMERA_DIRECTORY.fullmatch(name) for name in children):
        return classes
    return _infer_corel_classes(root, files)


def _count_children(directories: list[list[str]]) -> dict[str, Counter[str]]:
    """Count each top directory's images by subdirectory. Its own images count under ""."""
    children: dict[str, Counter[str]] = defaultdict(Counter)
    for parts in filter(None, directories):
        children[parts[0]][parts[1] if len(parts) > 1 else ""] += 1
    return children


def _is_nested(counts: Counter[str]) -> bool:
    return counts.total() > 2 * counts[""]


def _is_wrapper(children: dict[str, Counter[str]], image_count: int) -> bool:
    """Return whether one directory holds the collection, apart from any stray images."""
    return len(children) == 1 and all(
        counts.total() == image_count or _is_nested(counts) for counts in children.values()
    )


def _are_splits(root: Path, children: dict[str, Counter[str]]) -> bool:
    """Return whether the top directories are splits, by their names or their subdirectories."""
    if 2 * sum(bool(_SPLIT.fullmatch(name.lower())) for name in children) > max(len(children), 2):
        return True
    candidates = {
        name: {fold_case(child) for child in counts if _could_be_class(child)}
        for name, counts in children.items()
        if _is_nested(counts)
    }
    occurrences = Counter(child for names in candidates.values() for child in names)
    shared = {child for child, count in occurrences.items() if count > 1}
    splits = [name for name, names in candidates.items() if names & shared]
    if (
        len(occurrences) < 2
        or not any(2 * len(names & shared) > len(names) for names in candidates.values())
        or 2 * sum(children[name].total() for name in splits)
        <= sum(counts.total() for counts in children.values())
    ):
        return False
    if not any(_SPLIT.fullmatch(name.lower()) for name in splits):
        warnings.warn(
            f"In {root}, {format_list(splits)} have the same subdirectories, so those are the "
            f"classes: {format_list(occurrences)}. For other classes, pass a table of labels.",
            stacklevel=4,
        )
    return True


def _could_be_class(name: str) -> bool:
    return bool(name) and not (
        _SPLIT.fullmatch(name.lower()) or _DATE.fullmatch(name) or _CAMERA_DIRECTORY.fullmatch(name)
    )


def _check_repeats(root: Path, children: dict[str, Counter[str]]) -> None:
    """Reject a directory that repeats the classes beside it, as pets/cat does beside cat."""
    classes = {fold_case(name) for name, counts in children.items() if not _is_nested(counts)}
    for name, counts in children.items():
        repeats = [child for child in counts if child != name and fold_case(child) in classes]
        if 2 * sum(counts[child] for child in repeats) > counts.total():
            raise ValueError(
                f"In {root}, {format_list(f'{name}/{child}' for child in repeats)} repeat the "
                f"class directories beside {name}, and copies would inflate every score. Load "
                f"{name} alone, move it elsewhere, or pass a table of labels."
            )


def _infer_corel_classes(root: Path, files: dict[str, str | None]) -> list[str] | None:
    """Recognise Corel-1K by its image size, and by numbers that cover all ten classes."""
    matches = [_COREL_NAME.fullmatch(file.rpartition("/")[2]) for file in files]
    classes = [COREL_CLASSES[int(match[1]) // 100] for match in matches if match]
    if len(classes) < len(files) or len(set(classes)) < len(COREL_CLASSES):
        return None
    readable = [name for name, damage in files.items() if not damage]
    for name in readable[:: len(readable) // 10 + 1]:
        try:
            with (root / name).open("rb") as file:
                if sorted(open_image(file).size) != [256, 384]:
                    return None
        except OSError:  # indexing will skip it
            continue
    return classes
