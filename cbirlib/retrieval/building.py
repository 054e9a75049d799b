"""Build indexes: extract the photos' features, then fit the method's stages on them."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from cbirlib.datasets.collection import Collection
from cbirlib.datasets.embeddings import EmbeddingSource, read_embeddings
from cbirlib.datasets.loading import load_collection
from cbirlib.io.cache import read_arrays, write_arrays
from cbirlib.retrieval.encoders import require_labels
from cbirlib.retrieval.extraction import extract_features
from cbirlib.retrieval.features import FeatureTable, is_local
from cbirlib.retrieval.fingerprint import get_state_cache_key
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.manifest import FileRecords, read_file_records
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.methods.embeddings import EMBEDDINGS_METHOD
from cbirlib.retrieval.registry import DEFAULT_METHOD, MethodLike, make_method

MIN_CACHED_PHOTO_COUNT = 300
"""Below this, the stages are fitted about as quickly as their state is looked up."""


def build_index(
    photos: Collection | str | PathLike[str] | None = None,
    method: MethodLike | None = None,
    *,
    embeddings: EmbeddingSource | None = None,
    jobs: int | None = None,
    **options: Any,
) -> Index:
    """Describe every photo, ready for searching.

    Parameters
    ----------
    photos
        A collection, or anything that `load_collection` takes.
    method
        A method's name, a `Method`, or your own function from an image to a vector. The default
        is "ensemble", or "embeddings" if those are given.
    embeddings
        Vectors to index in place of a descriptor's: an array of shape (n_photos, dimension), or
        a .npy or .npz file. Row `i` belongs to ``photos.paths[i]``.
    jobs
        How many photos to read at once. By default, the library's descriptors use every core.
    options
        Options of the method, such as `bins`, `distance` or `approximate`; see `make_method`.

    Returns
    -------
    The index. Photos that prove unreadable move to ``index.photos.skipped``.

    Examples
    --------
    >>> build_index(load_collection(), method="hsv", bins=(4, 4, 4))
    <Index of 193 photos by hsv, 64 values each>
    """
    if method is None:
        method = DEFAULT_METHOD if embeddings is None else EMBEDDINGS_METHOD
    method = make_method(method, **options)
    if not isinstance(photos, Collection):
        photos = load_collection(photos)
    if embeddings is None:
        return build_indexes(photos, [method], jobs=jobs)[0]
    if len(method.parts) > 1:
        raise ValueError(f"embeddings needs a method with one descriptor, got {method.name}.")
    return fit_index(photos, method, [read_embeddings(embeddings, photos)])


def build_indexes(
    photos: Collection, methods: Sequence[MethodLike], *, jobs: int | None = None
) -> list[Index]:
    """Build an index for each method, reading each photo only once."""
    resolved = [make_method(method) for method in methods]
    for method in resolved:
        if method.uses_labels:
            require_labels(method.name, photos.labels)
    descriptors = {id(each): each for method in resolved for each in method.descriptors}
    records = read_file_records(photos)
    photos, tables = extract_features(
        photos, list(descriptors.values()), jobs=jobs, records=records
    )
    features = dict(zip(descriptors, tables, strict=True))
    return [
        fit_index(photos, method, [features[id(each)] for each in method.descriptors], records)
        for method in resolved
    ]


def fit_index(
    photos: Collection,
    method: Method,
    features: list[FeatureTable],
    file_records: FileRecords | None = None,
) -> Index:
    """Make an `Index`, with the fitted state of its stages from the cache if it is there."""
    is_slow = len(method.stages) > 1 and len(photos) >= MIN_CACHED_PHOTO_COUNT
    is_slow |= any(map(is_local, features))
    key = get_state_cache_key(method, features) if is_slow and not method.uses_labels else None
    state = read_arrays(key) if key else None
    index = Index(photos, method, features, state=state, file_records=file_records)
    if key and not state:
        write_arrays(key, index.pipeline.state)
    return index
