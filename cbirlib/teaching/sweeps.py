"""Searchers for a slider whose every value needs an index of its own."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from cbirlib.datasets.collection import Collection
from cbirlib.retrieval.building import build_indexes
from cbirlib.retrieval.registry import make_method
from cbirlib.teaching.searcher import Searcher, get_searcher

MAX_PRELOADED_PHOTO_COUNT = 2000
"""Above this, building every index would delay the first results too long."""


class OptionSweep:
    """Builds and scores the index of each value of one option, reading each photo only once.

    Parameters
    ----------
    method, option, values
        A method's name, the name of one of its options, and the slider's hashable values.
    options
        Hashable options that stay fixed.

    Examples
    --------
    >>> from cbirlib.teaching import starter_photos
    >>> sweep = OptionSweep("hsv", "bins", [(2, 2, 2), (4, 4, 4)], distance="l1")
    >>> sweep.get_searcher(starter_photos(), (4, 4, 4)).index
    <Index of 193 photos by hsv, 64 values each>
    """

    def __init__(self, method: str, option: str, values: Iterable[Any], **options: Any) -> None:
        self._method = method
        self._options_by_value = {value: options | {option: value} for value in values}
        self._get_searchers = lru_cache(maxsize=4)(self._build_searchers)

    def get_searcher(self, photos: Collection, value: Any) -> Searcher:
        """Return the searcher for one of `values`. A collection's first call builds them all."""
        if not self.list_preloaded_values(photos):
            return get_searcher(photos, self._method, **self._options_by_value[value])
        return self._get_searchers(photos)[value]

    def preload(self, photos: Collection) -> None:
        """Build the indexes now. An explorer whose first draw is quick follows its first drag."""
        if self.list_preloaded_values(photos):
            self._get_searchers(photos)

    def list_preloaded_values(self, photos: Collection) -> list[Any]:
        """Return the values whose indexes are built together: all, or none if `photos` is large."""
        return list(self._options_by_value) if len(photos) <= MAX_PRELOADED_PHOTO_COUNT else []

    def _build_searchers(self, photos: Collection) -> dict[Any, Searcher]:
        methods = [make_method(self._method, **each) for each in self._options_by_value.values()]
        searchers = [Searcher(index) for index in build_indexes(photos, methods)]
        for searcher in searchers:
            if len(searcher.queries):
                searcher.compute_precision(1)  # evaluates the index, and caches the report
        return dict(zip(self._options_by_value, searchers, strict=True))
