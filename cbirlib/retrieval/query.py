"""Queries: an indexed photo, an outside image with an optional region, an embedding or a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Image
from cbirlib._utils.validation import check_integer
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.embeddings import read_query_embedding
from cbirlib.io.images import INDEX_MAX_SIDE, read_image
from cbirlib.retrieval.features import FeatureTable, hash_rows, is_local, stack_rows
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.methods.embeddings import refuse_image
from cbirlib.retrieval.pipeline import Pipeline
from cbirlib.retrieval.stages import QueryBatch
from cbirlib.retrieval.workers import extract_row

type Region = Sequence[float]
"""(left, top, right, bottom), in pixels of the upright, full-size image."""


class QueryKind(Enum):
    INDEXED = auto()
    IMAGE = auto()
    EMBEDDING = auto()
    TEXT = auto()


@dataclass(frozen=True, eq=False)
class Query:
    """One query, described and encoded for one index.

    Attributes
    ----------
    batch
        Its features, as a batch of one.
    position
        The position of the photo that it is or was cropped from, if that is in the collection.
    image
        The pixels of an IMAGE query, after any cropping.
    text
        The words of a TEXT query.
    """

    kind: QueryKind
    batch: QueryBatch
    position: int | None = None
    image: Image | None = None
    text: str | None = None

    @property
    def features(self) -> list[FeatureTable]:
        """One table of one row for each part of the method."""
        return self.batch.features


def make_photo_query(
    pipeline: Pipeline, photos: Collection, source: Any, region: Region | None = None
) -> Query:
    """Make the query for a position in `photos`, a path, an upload, a PIL image or an array."""
    method, position = pipeline.context.method, None
    if isinstance(source, Integral):
        position = check_integer("A photo's position", source, low=0, high=len(photos) - 1)
        if region is None:
            return Query(QueryKind.INDEXED, pipeline.select(np.array([position])), position)
        source = photos.files[position]
    elif isinstance(source, str | PathLike):
        position = photos.find_path(source)
        if position is not None and region is None and refuse_image in method.descriptors:
            return make_photo_query(pipeline, photos, position)

    if region is not None:
        source = crop_region(read_image(source), region)
    image = read_image(source, max_side=INDEX_MAX_SIDE)
    features = [stack_rows([extract_row(image, descriptor)]) for descriptor in method.descriptors]
    check_dimensions(pipeline, features, "the query")
    if position is not None:
        indexed = make_photo_query(pipeline, photos, position)
        if all(map(_are_equal, features, indexed.features, strict=True)):  # not edited since
            return indexed
    return Query(QueryKind.IMAGE, pipeline.encode(features), position, image)


def _are_equal(first: FeatureTable, second: FeatureTable) -> bool:
    if is_local(first):
        return hash_rows([first]) == hash_rows([second])
    # A network's last digits depend on the batch that the image was in.
    return np.allclose(first, second, rtol=0, atol=1e-5 * np.abs(second).max())


def make_embedding_query(pipeline: Pipeline, embedding: ArrayLike | PathLike[str]) -> Query:
    """Make the query for a vector in the space of the method's one descriptor."""
    method = pipeline.context.method
    if len(method.parts) > 1 or is_local(pipeline.context.features[0]):
        raise ValueError(
            f"embedding needs a method with one vector for each photo, got {method.name}."
        )
    features = [read_query_embedding(embedding)[None]]
    check_dimensions(pipeline, features, "the embedding")
    return Query(QueryKind.EMBEDDING, pipeline.encode(features))


def make_text_query(pipeline: Pipeline, text: str) -> Query:
    """Make the query for a text, with the method's text encoder."""
    batch = make_embedding_query(pipeline, encode_text(pipeline.context.method, text)).batch
    return Query(QueryKind.TEXT, batch, text=text)


def encode_text(method: Method, text: str) -> ArrayLike:
    """Return the embedding of `text`, or raise ValueError if `method` has no text encoder."""
    if method.text_encoder is None:
        raise ValueError(
            f'The method {method.name} has no text encoder; search by text with "clip".'
        )
    return method.text_encoder(text)


def crop_region(image: Image, region: Region) -> Image:
    """Return the part of `image` inside `region`, rounded to whole pixels.

    Examples
    --------
    >>> crop_region(np.zeros((100, 200, 3), np.uint8), (10, 20, 50, 30)).shape
    (10, 40, 3)
    """
    height, width = image.shape[:2]
    try:
        left, top, right, bottom = (round(float(value)) for value in region)
        is_inside = 0 <= left < right <= width and 0 <= top < bottom <= height
    except TypeError, ValueError, OverflowError:
        is_inside = False
    if not is_inside or isinstance(region, str):
        raise ValueError(
            f"region must be (left, top, right, bottom) in pixels, with 0 ≤ left < right ≤ {width} "
            f"and 0 ≤ top < bottom ≤ {height}; got {region!r:.60}."
        )
    return image[top:bottom, left:right]


def check_dimensions(pipeline: Pipeline, features: Sequence[FeatureTable], subject: str) -> None:
    """Raise ValueError unless the rows of `features` are as long as the indexed photos' rows."""
    for table, indexed in zip(features, pipeline.context.features, strict=True):
        if table.shape[1:] != indexed.shape[1:]:
            raise ValueError(
                f"There are {table[0].size} values for {subject}, but {indexed[0].size} for each "
                f"photo indexed by {pipeline.context.method.name}; the lengths must be equal."
            )
