"""The files of a challenge. Students get `public`, and the instructor keeps `private`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection, load_ground_truth
from cbirlib.datasets.relevance import Relevance

ROUNDS = ("1-plain", "2-distorted", "3-clutter")
"""The subdirectories of each split's queries, which load as their classes."""

MEASURE = "nDCG@10"


@dataclass(frozen=True, eq=False)
class Split:
    """The development or the test queries of a challenge, and their qrels."""

    gallery: Collection
    directory: Path
    qrels: Path

    @cached_property
    def queries(self) -> Collection:
        return load_collection(self.directory)

    @cached_property
    def relevance(self) -> Relevance:
        ground_truth = load_ground_truth(self.qrels, self.gallery, self.queries)
        return Relevance(self.gallery, self.queries, ground_truth)


@dataclass(frozen=True, eq=False)
class Challenge:
    """A directory that `create_challenge` wrote."""

    root: Path

    @property
    def public(self) -> Path:
        return self.root / "public"

    @property
    def private(self) -> Path:
        return self.root / "private"

    @cached_property
    def gallery(self) -> Collection:
        return load_collection(self.public / "gallery")

    @cached_property
    def development(self) -> Split:
        return Split(self.gallery, self.public / "development", self.public / "development.qrels")

    @cached_property
    def test(self) -> Split:
        return Split(self.gallery, self.public / "test", self.private / "test.qrels")

    def __repr__(self) -> str:
        return (
            f"<Challenge: {len(self.gallery):,} gallery photos, {len(self.development.queries):,} "
            f"development and {len(self.test.queries):,} test queries>"
        )
