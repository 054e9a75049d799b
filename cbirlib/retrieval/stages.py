"""The interfaces of the pipeline's stages, and the values that pass between them.

A stage is a dataclass whose fields are its hyperparameters. A `Method` holds unfitted stages, and
a `Pipeline` fits copies of them. docs/architecture.md shows how they fit together.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from cbirlib._utils.sorting import TieOrder, rank_distances
from cbirlib._utils.typing import Floats, Integers
from cbirlib.retrieval._kernels import select_smallest
from cbirlib.retrieval.features import FeatureTable, hash_rows

if TYPE_CHECKING:
    from cbirlib.retrieval.method import Method
    from cbirlib.retrieval.pipeline import Pipeline

type State = dict[str, NDArray[Any]]

_MAX_INSERTION_K = 64
"""Up to this many results, insertion into a sorted list is quicker than partitioning."""


@dataclass
class Stage:
    """What every stage has: a version, and the fitted arrays that are cached and saved."""

    version: ClassVar[int] = 1
    """Raise it when the stage's state or output changes. Stored state is then fitted again."""

    state: State = field(default_factory=dict, init=False, repr=False, compare=False)
    """Filled by `fit`. If stored state was restored here first, `fit` reuses it."""


@dataclass(frozen=True, eq=False)
class FitContext:
    """What a stage may know about the collection that it is fitted on."""

    method: Method
    features: list[FeatureTable]
    """The descriptors' output, one table for each part of the method."""
    labels: NDArray[np.str_] | None
    """Of shape (n_photos,). A photo labelled "" takes no part in supervised fitting."""
    tie_order: TieOrder

    @property
    def photo_count(self) -> int:
        return len(self.features[0])

    @cached_property
    def content_hashes(self) -> NDArray[np.uint64]:
        """A hash of each photo's features, of shape (n_photos,)."""
        return hash_rows(self.features)

    def sample(self, size: int) -> Integers:
        """Return at most `size` positions, chosen and ordered by content hash.

        File order has no effect on the sample, and a new photo replaces at most one member.
        """
        return np.argsort(self.content_hashes, kind="stable")[:size]


@dataclass(frozen=True, eq=False)
class QueryBatch:
    """Queries in the form that the stages take. Each table has one row for each query."""

    features: list[FeatureTable]
    """The descriptors' output, one table for each part."""
    encoded: list[FeatureTable]
    """The same after each part's encoders."""
    positions: Integers | None = None
    """The queries' positions, if they are indexed photos."""

    def __len__(self) -> int:
        return len(self.features[0])


@dataclass(frozen=True, eq=False)
class Candidates:
    """The photos retrieved for some queries, in no particular order.

    An infinite distance means that the photo was not retrieved.
    """

    distances: Floats
    """Of shape (n_queries, n_candidates)."""
    indices: Integers | None = None
    """The position of each candidate. None means full rows, in the collection's order."""
    feedback_distances: Floats | None = None
    """Full rows for relevance feedback to learn from, if they differ from `distances`."""

    def to_rows(self, photo_count: int) -> Floats:
        """Return the distance to every photo, of shape (n_queries, photo_count)."""
        if self.indices is None:
            return self.distances
        rows = np.full((len(self.distances), photo_count + 1), np.inf, dtype=self.distances.dtype)
        np.put_along_axis(rows, self.indices, self.distances, axis=1)  # -1 fills the spare column
        return rows[:, :-1]

    def select_nearest(
        self, k: int, tie_order: TieOrder, *, exclude: Integers | None = None
    ) -> tuple[Floats, Integers]:
        """Return the distances and positions of the `k` nearest candidates, nearest first.

        Parameters
        ----------
        exclude
            Positions to leave out, of shape (n_queries, n_excluded), padded with -1.

        Returns
        -------
        Two arrays of shape (n_queries, min(k, n_candidates)), padded with infinity and -1.
        """
        distances, indices = self.distances, self.indices
        if exclude is not None:
            distances = distances.copy()
            if indices is None:
                queries, slots = np.nonzero(exclude >= 0)
                distances[queries, exclude[queries, slots]] = np.inf
            else:
                distances[(indices[:, :, None] == exclude[:, None]).any(axis=2)] = np.inf
        if indices is None and distances.dtype == np.float32 and 0 < k <= _MAX_INSERTION_K:
            k, rows = min(k, distances.shape[1]), np.ascontiguousarray(distances)
            distances, ranks = select_smallest(rows, k, tie_order.ranks)
            indices = tie_order.positions[ranks]
            indices[distances == np.inf] = -1
            return distances, indices
        if indices is None:
            indices = order = rank_distances(distances, k, tie_order=tie_order)
        else:
            order = np.lexsort((tie_order.ranks[indices], distances))[:, :k]
            indices = np.take_along_axis(indices, order, axis=1)
        distances = distances[np.arange(len(order))[:, None], order]
        indices[distances == np.inf] = -1
        return distances, indices


class Encoder(Protocol):
    """Transforms one part's features, as bin selection and whitening do."""

    state: State

    def fit(self, features: FeatureTable, context: FitContext) -> None:
        """Fit on the collection's output of the descriptor, or of the encoder before this one."""

    def transform(self, features: FeatureTable) -> FeatureTable:
        """Return the encoded table, with one row for each row of `features`."""


class NeighbourSearch(Protocol):
    """Finds the nearest photos by the encoded features of all the parts."""

    state: State

    def fit(self, encoded: list[FeatureTable], context: FitContext) -> None:
        """Index the collection, given one encoded table for each part."""

    def kneighbors(self, queries: QueryBatch, k: int) -> tuple[Floats, Integers]:
        """Return distances and positions of shape (n_queries, k), padded with infinity and -1."""


@runtime_checkable
class ExhaustiveSearch(Protocol):
    """The fast path of a neighbour search that scores every photo anyway."""

    def compute_distances(self, queries: QueryBatch) -> Floats:
        """Return the distance to every photo, of shape (n_queries, n_photos)."""


class Reranker(Protocol):
    """Revises the candidates of the stages before it."""

    state: State

    def fit(self, upstream: Pipeline) -> None:
        """Fit on a pipeline that consists of the earlier stages."""

    def rerank(self, queries: QueryBatch, candidates: Candidates) -> Candidates:
        """Return the revised candidates. It may add photos."""


def fill_unretrieved(rows: Floats) -> Floats:
    """Replace the infinite distances of each row by its largest finite one, or by 1."""
    if (is_retrieved := np.isfinite(rows)).all():
        return rows
    largest = rows.max(axis=1, keepdims=True, where=is_retrieved, initial=0)
    return np.where(is_retrieved, rows, np.where(largest > 0, largest, 1))
