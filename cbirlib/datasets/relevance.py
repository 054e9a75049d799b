"""Which photos are relevant to which query: by ground truth if there is any, else by class."""

import numpy as np

from cbirlib._utils.typing import Booleans, Integers
from cbirlib.datasets.collection import Collection, GroundTruth
from cbirlib.datasets.names import fold_case


class Relevance:
    """The relevance judgements of one search task.

    Parameters
    ----------
    photos
        The collection that is searched.
    query_photos
        The queries, if they are a second collection.
    ground_truth
        Judgements by name. By default, those of `photos` if its own photos are the queries.

    Attributes
    ----------
    queries
        The positions of the queries that have a class or judgements.
    counts
        Of shape (n_query_photos,): each query's number of relevant photos. Unreadable photos are
        counted, and the query itself is not.
    own_positions
        Of shape (n_query_photos,): each query's position in `photos`, or -1 if it is not there.
    """

    def __init__(
        self,
        photos: Collection,
        query_photos: Collection | None = None,
        ground_truth: GroundTruth | None = None,
    ) -> None:
        self.photos = photos
        self.query_photos = photos if query_photos is None else query_photos
        self.ground_truth = ground_truth
        if query_photos is None:
            self.own_positions = np.arange(len(photos))
            if ground_truth is None:
                self.ground_truth = photos.ground_truth
        else:
            found = map(photos.find_path, query_photos.files)
            self.own_positions = np.array([-1 if p is None else p for p in found], dtype=int)

        # Unreadable photos get the positions after the readable ones, which no search returns.
        self._names = [*photos.names, *photos.unreadable_labels]
        if self.ground_truth is None:
            self._judge_by_class()
        else:
            self._judge_by_ground_truth(self.ground_truth)

    def get_grades(self, queries: Integers, results: Integers) -> Integers:
        """Return the grade of each result, or 0 where it is not relevant.

        Parameters
        ----------
        queries
            Positions in `query_photos`, of shape (n_queries,).
        results
            Positions in `photos`, of shape (n_queries, n_results), padded with -1. A query among
            its own results has its highest grade.
        """
        if self.ground_truth is None:
            return self.is_relevant(queries, results).view(np.int8)
        grades = np.zeros(results.shape, dtype=np.int32)
        lookup = np.zeros(len(self._names) + 1, dtype=np.int32)  # the last entry serves padding
        for row, query in enumerate(queries.tolist()):
            judgements = self._get_judgements(query, count_query=True)
            lookup[list(judgements)] = list(judgements.values())
            grades[row] = lookup[results[row]]
            lookup[list(judgements)] = 0
        return grades

    def is_relevant(self, queries: Integers, results: Integers) -> Booleans:
        """Return whether each result is relevant. The parameters are those of `get_grades`."""
        if self.ground_truth is None:
            return self._classes[results] == self._query_classes[queries, None]
        return self.get_grades(queries, results) > 0

    def get_qrels(self, query: int, *, count_query: bool = False) -> dict[str, int]:
        """Return the grade of each photo that is relevant to `query`, by name."""
        judgements = self._get_judgements(query, count_query=count_query)
        return {self._names[position]: grade for position, grade in judgements.items()}

    def _get_judgements(self, query: int, *, count_query: bool) -> dict[int, int]:
        own_position = int(self.own_positions[query])
        if self.ground_truth is None:
            members = np.flatnonzero(self._classes == self._query_classes[query]).tolist()
            return {p: 1 for p in members if count_query or p != own_position}
        judgements = self._judgements.get(query, {})
        if count_query and own_position >= 0:
            return judgements | {own_position: max(judgements.values(), default=1)}
        return judgements

    def _judge_by_class(self) -> None:
        labels, query_labels = self.photos.labels, self.query_photos.labels
        if labels is None or query_labels is None:
            root = (self.photos if labels is None else self.query_photos).root
            raise ValueError(
                f"Scoring needs labels or ground truth, and the photos in {root} have no labels; "
                "put them in one subdirectory for each class, or give a table of labels."
            )
        # A last, unlabelled entry makes the padding -1 irrelevant.
        all_labels = np.concatenate([labels, [*self.photos.unreadable_labels.values(), ""]])
        classes, class_ids, sizes = np.unique(all_labels, return_inverse=True, return_counts=True)
        exact = {label: number for number, label in enumerate(classes.tolist()) if label}
        ids = {fold_case(label): number for label, number in exact.items()} | exact
        query_classes, inverse = np.unique(query_labels, return_inverse=True)
        query_ids = [
            ids.get(c, ids.get(fold_case(c), len(classes))) for c in query_classes.tolist()
        ]

        dtype = np.min_scalar_type(len(classes))
        self._classes = class_ids.astype(dtype)
        self._query_classes = np.array(query_ids, dtype=dtype)[inverse]
        self.queries = np.flatnonzero(query_labels != "")
        is_in_own_class = self._classes[self.own_positions] == self._query_classes
        self.counts = np.append(sizes, 0)[self._query_classes] - is_in_own_class

    def _judge_by_ground_truth(self, ground_truth: GroundTruth) -> None:
        positions = {name: position for position, name in enumerate(self._names)}
        self._judgements = {
            query: {
                positions[name]: grade
                for name, grade in ground_truth[query_name].items()
                if positions[name] != self.own_positions[query]
            }
            for query, query_name in enumerate(self.query_photos.names)
            if query_name in ground_truth
        }
        self.queries = np.array(list(self._judgements), dtype=int)
        self.counts = np.zeros(len(self.query_photos), dtype=int)
        self.counts[self.queries] = [len(grades) for grades in self._judgements.values()]


def get_relevance_mask(photos: Collection, query: int) -> Booleans | None:
    """Return whether each photo is relevant to the photo at `query`, or None if that is unknown.

    For one query this is much quicker than building a `Relevance`.
    """
    if photos.ground_truth is not None:
        grades = photos.ground_truth.get(photos.names[query])
        if grades is None:
            return None
        return np.array([name in grades or name == photos.names[query] for name in photos.names])
    if photos.labels is None or not photos.labels[query]:
        return None
    return photos.labels == photos.labels[query]
