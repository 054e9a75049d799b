"""The results of one search."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbirlib._utils.typing import Booleans, Floats, Image, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.relevance import get_relevance_mask
from cbirlib.display.gallery import Tile, encode_thumbnail, load_thumbnail, render_gallery


class SearchOrigin(NamedTuple):
    """A search's `Index` and `Query`, and any weights and scales that replaced the method's."""

    searched_index: Any
    query: Any
    weights: Sequence[float] | None = None
    scales: Any = None


@dataclass(frozen=True, eq=False, repr=False)
class Hits:
    """Photos in order, nearest first. A notebook shows them as a gallery.

    Attributes
    ----------
    positions
        The position of each result in `photos`, of shape (n_results,).
    distances
        How far each result is from the query.
    query
        The query's position in `photos`, or None if it does not belong there.
    query_image
        The query's pixels, if they are not those of a photo in the collection.
    origin
        The search that gave the results, from which a notebook explains each match.
    """

    photos: Collection
    positions: Integers
    distances: Floats
    query: int | None = None
    query_image: Image | None = None
    origin: SearchOrigin | None = field(default=None, kw_only=True)

    @property
    def paths(self) -> list[Path]:
        return [self.photos.paths[position] for position in self.positions]

    @property
    def names(self) -> list[str]:
        return [self.photos.names[position] for position in self.positions]

    @property
    def labels(self) -> NDArray[np.str_] | None:
        return None if self.photos.labels is None else self.photos.labels[self.positions]

    @property
    def is_relevant(self) -> Booleans | None:
        """Whether each result is relevant, or None if the query has no class or judgements."""
        relevant = None if self.query is None else get_relevance_mask(self.photos, self.query)
        return None if relevant is None else relevant[self.positions]

    def tiles(self) -> list[Tile]:
        """Return a gallery tile for the query, if there is one, and then for each result."""
        is_relevant, labels = self.is_relevant, self.photos.labels

        def make_tile(position: int, note: str, mark: str) -> Tile:
            name, label = self.photos.names[position], "" if labels is None else labels[position]
            picture = load_thumbnail(self.photos.paths[position])
            title = str(label) or Path(name).name
            return Tile(
                position, picture, name, title, note, mark, None if mark == "query" else self
            )

        tiles = []
        if self.query_image is not None:
            picture = encode_thumbnail(self.query_image)
            tiles.append(Tile(-1, picture, "your photo", "your photo", "query", "query"))
        elif self.query is not None:
            tiles.append(make_tile(self.query, "query", "query"))
        for rank, position in enumerate(self.positions.tolist()):
            mark = "" if is_relevant is None else "right" if is_relevant[rank] else "wrong"
            tiles.append(make_tile(position, f"#{rank + 1} · {self.distances[rank]:.3g}", mark))
        return tiles

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        more = ", …" if len(self) > 3 else ""
        return f"<{len(self)} hits: {', '.join(self.names[:3])}{more}>"

    def _repr_html_(self) -> str:
        return render_gallery(self.tiles())
