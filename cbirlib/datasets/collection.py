"""A collection: photos in a fixed order, with their classes or ground truth. Lesson 14."""

# A Path object for every file would be too slow.
# ruff: noqa: PTH114, PTH118, PTH121

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cbirlib._utils.sorting import TieOrder
from cbirlib._utils.text import format_list
from cbirlib._utils.typing import Image
from cbirlib._utils.validation import check_positions
from cbirlib.datasets.names import NameFinder, fold_case
from cbirlib.io.images import INDEX_MAX_SIDE, PathLike, expand_path, read_image

type GroundTruth = dict[str, dict[str, int]]
"""For each query's name, the grade above 0 of each relevant photo's name."""


class Skipped(NamedTuple):
    """A file that was left out, and the reason."""

    path: Path
    reason: str


class LabelTable(NamedTuple):
    """The file that a collection's labels were read from, as it was then."""

    path: Path
    mtime_ns: int
    names: frozenset[str]
    """The photos that it lists, with a class or with an empty cell."""

    def has_changed(self) -> bool:
        """Return whether the file was saved again since."""
        return self.path.exists() and self.path.stat().st_mtime_ns != self.mtime_ns


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """Photos in a fixed order. A photo's position in that order identifies it everywhere."""

    root: Path
    names: list[str]
    """Each photo's path below `root`, as text, with forward slashes."""
    labels: NDArray[np.str_] | None = None
    """Each photo's class, or "" if it has none. None if no photo has one."""
    skipped: list[Skipped] = field(default_factory=list)
    """The files that cannot be read."""
    ground_truth: GroundTruth | None = None
    """Relevance judgements, which take precedence over `labels`."""
    on_disk: dict[str, str] = field(default_factory=dict)
    """The file system's spelling of the few names for which it differs, as with macOS accents."""
    unreadable_labels: dict[str, str] = field(default_factory=dict)
    """The class, or "", of each skipped photo by name. Relevant ones count as not retrieved."""
    archive: Path | None = None
    """The archive that `root` was extracted from, if any."""
    label_table: LabelTable | None = None
    """Where `labels` came from, if from a table."""

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        class_count = len(self.count_classes())
        parts = [
            f"{len(self)} photo{'s' * (len(self) != 1)}",
            f"{class_count or 'no'} class{'es' * (class_count != 1)}",
            f"{len(self.ground_truth)} queries" if self.ground_truth else "",
            f"{len(self.skipped)} skipped" if self.skipped else "",
        ]
        return f"<Collection: {', '.join(filter(None, parts))}>"

    @cached_property
    def files(self) -> list[str]:
        """The paths as strings, which are much quicker to make than `Path` objects."""
        root = os.path.join(self.root, "")
        return [root + self.on_disk.get(name, name).replace("/", os.sep) for name in self.names]

    @cached_property
    def paths(self) -> list[Path]:
        """Each photo's full path."""
        return [Path(file) for file in self.files]

    @cached_property
    def tie_order(self) -> TieOrder:
        """The order in which photos at equal distances are ranked."""
        return TieOrder.from_names(self.names)

    def count_classes(self) -> dict[str, int]:
        """Return the number of photos in each class, in alphabetical order."""
        if self.labels is None:
            return {}
        classes, sizes = np.unique(self.labels[self.labels != ""], return_counts=True)
        return dict(zip(classes.tolist(), sizes.tolist(), strict=True))

    def image(self, position: int) -> Image:
        """Return one photo as (height, width, 3) uint8, at the size at which it is indexed."""
        return read_image(self.files[position], max_side=INDEX_MAX_SIDE)

    def find(self, name: str) -> int:
        """Return the position of the photo with this name or stem, in any letter case.

        Examples
        --------
        >>> from cbirlib import load_collection
        >>> photos = load_collection()
        >>> photos.names[photos.find("Bison")]
        'animals/bison.jpg'
        """
        found = self.finder.find_matches(str(name))
        if len(found) != 1:
            problem = self.finder.format_match_error(str(name), found)
            raise ValueError(f"{problem}; give a name such as {self.names[(found or [0])[0]]!r}.")
        return found[0]

    def find_path(self, path: PathLike) -> int | None:
        """Return the position of the photo at `path`, or None if it is not in the collection."""
        given = expand_path(path)
        # Two photos may be links to one file, so the link is tried before its target.
        for spelling in (str(given.parent.resolve() / given.name), os.path.realpath(given)):
            candidates = self._positions_by_path.get(fold_case(spelling), {})
            if spelling in candidates:
                return candidates[spelling]
            for file, position in candidates.items():  # a case-insensitive file system
                with suppress(OSError):
                    if os.path.samefile(file, spelling):
                        return position
        return None

    def subset(self, positions: Iterable[int]) -> Self:
        """Return the photos at `positions`, or those that a boolean mask selects.

        They keep the order given, their labels, and the ground truth among them.
        """
        kept = check_positions("positions", list(positions), len(self))
        names = [self.names[position] for position in kept.tolist()]
        ground_truth = self.ground_truth
        if ground_truth is not None:
            known = set(names)
            ground_truth = {
                query: {name: grade for name, grade in grades.items() if name in known}
                for query, grades in ground_truth.items()
                if query in known
            }
        labels = None if self.labels is None else self.labels[kept]
        return replace(
            self, names=names, labels=labels, ground_truth=ground_truth, unreadable_labels={}
        )

    def skip_unreadable(self, reasons: Mapping[int, str]) -> Self:
        """Return the collection with the photos at the keys of `reasons` moved to `skipped`."""
        if not reasons:
            return self
        positions = sorted(reasons)
        if len(reasons) == len(self):
            listed = format_list(f"{self.names[p]} ({reasons[p]})" for p in positions)
            raise ValueError(f"No photo in {self.root} can be read: {listed}.")
        labels = {
            self.names[p]: "" if self.labels is None else str(self.labels[p]) for p in positions
        }
        return replace(
            self.subset(p for p in range(len(self)) if p not in reasons),
            ground_truth=self.ground_truth,
            skipped=self.skipped + [Skipped(Path(self.files[p]), reasons[p]) for p in positions],
            unreadable_labels=self.unreadable_labels | labels,
        )

    @cached_property
    def finder(self) -> NameFinder:
        """Looks photos up by name."""
        return NameFinder(self.names)

    @cached_property
    def _positions_by_path(self) -> dict[str, dict[str, int]]:
        """The position of each real path, grouped by case-folded path."""
        # Resolving each directory once is ten times as quick as resolving each file.
        split = [os.path.split(file) for file in self.files]
        real = {parent: os.path.realpath(parent) for parent in {parent for parent, _ in split}}
        files = [(os.path.join(real[parent], name), p) for p, (parent, name) in enumerate(split)]
        targets = [(os.path.realpath(file), p) for file, p in files if os.path.islink(file)]
        positions: dict[str, dict[str, int]] = defaultdict(dict)
        for file, position in files + targets:
            positions[fold_case(file)].setdefault(file, position)
        return positions
