"""The widget of lesson 12 in which the student marks results right or wrong."""

from typing import Any

import numpy as np

from cbirlib._utils.sorting import rank_distances
from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.relevance import get_relevance_mask
from cbirlib.display.gallery import Tile
from cbirlib.retrieval.feedback import Feedback
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.results import Hits, SearchOrigin
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson12.widgets import PAGE_SIZE
from cbirlib.teaching.panels import Meters
from cbirlib.teaching.searcher import get_searcher

NEXT_MARK = {"": "right", "right": "wrong", "wrong": ""}

_INSTRUCTION = "Click a result once for ✓ right, twice for ✗ wrong, and again to clear it."
_NO_CLASS = "⚠ This query has no class, so only you can say which results are right. Click them."


class FeedbackSession:
    """The photos that have been shown for one query, and the student's mark on each."""

    def __init__(self, index: Index) -> None:
        self._initial_index = self.index = index
        self._source: Any = None
        self._message = _INSTRUCTION
        self.marks: dict[int, str] = {}

    def draw(self, photos: Collection, query: Any) -> list[Any]:
        index = get_searcher(photos, self._initial_index).index
        if query is not self._source or index is not self.index:
            self.index, self._source, self.query = index, query, index.make_query(query)
            self.distances = index.compute_distances(self.query)
            self.clear_marks()
        right, wrong = (
            [p for p, m in self.marks.items() if m == mark] for mark in ("right", "wrong")
        )
        pipeline = index.pipeline.with_reranker(Feedback(right, wrong))
        plain = self._get_next_page(self.distances)
        learned = self._get_next_page(pipeline.compute_distances(self.query.batch)[0])

        panels: list[Any] = [
            self._message,
            self._make_tiles(np.array(list(self.marks), dtype=int), with_query=True),
            f"The next results, learned from {len(right)} ✓ and {len(wrong)} ✗. "
            "Click one to mark it ✓ too.",
            self._make_tiles(learned) or "There are no more photos.",
        ]
        self._message = _INSTRUCTION
        if (is_relevant := self._get_relevance()) is not None and len(learned):
            precisions = {
                "In the query's class, without your marks": float(is_relevant[plain].mean()),
                "In the query's class, with your marks": float(is_relevant[learned].mean()),
            }
            panels.insert(3, Meters(precisions))
        return panels

    def cycle_mark(self, position: int) -> None:
        if position != self.query.position:
            self.marks[position] = NEXT_MARK[self.marks.get(position, "")]

    def clear_marks(self) -> None:
        first_page = self.index.make_hits(self.query, self.distances, PAGE_SIZE).positions
        self.marks = dict.fromkeys(first_page.tolist(), "")

    def mark_by_class(self) -> None:
        if (is_relevant := self._get_relevance()) is None:
            self._message = _NO_CLASS
        else:
            self.marks = {p: "right" if is_relevant[p] else "wrong" for p in self.marks}

    def _get_relevance(self) -> Booleans | None:
        position = self.query.position
        return None if position is None else get_relevance_mask(self.index.photos, position)

    def _get_next_page(self, distances: Floats) -> Integers:
        order = rank_distances(distances, tie_order=self.index.photos.tie_order)
        is_unseen = ~np.isin(order, list(self.marks)) & (order != self.query.position)
        return order[is_unseen][: PAGE_SIZE + 1]

    def _make_tiles(self, positions: Integers, *, with_query: bool = False) -> list[Tile]:
        """Return tiles that show the student's marks, in place of relevance by class."""
        photos, query = self.index.photos, (self.query.position, self.query.image)
        origin, shown_query = SearchOrigin(self.index, self.query), query if with_query else ()
        hits = Hits(photos, positions, self.distances[positions], *shown_query, origin=origin)
        marked = [(tile, self.marks.get(tile.position, "")) for tile in hits.tiles()]
        return [t if t.mark == "query" else t._replace(mark=m, note=m) for t, m in marked]


def feedback_explorer(index: Index) -> Explorer:
    """Mark results by clicking on them, and watch the next results change."""
    session, collection = FeedbackSession(index), CollectionMenu(index.photos)
    return Explorer(
        "Relevance feedback",
        session.draw,
        {"photos": collection, "query": PhotoPicker(collection, "scissors2", upload=True)},
        on_click=session.cycle_mark,
        buttons={"Mark by class": session.mark_by_class, "Clear the marks": session.clear_marks},
    )
