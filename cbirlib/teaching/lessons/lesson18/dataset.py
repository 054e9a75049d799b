"""The SIFT descriptors that lesson 18 searches, and the indexes that are fitted to them."""

from functools import cache
from typing import Any, NamedTuple

import faiss
import numpy as np

from cbirlib._utils.resources import BUILT_IN_COLLECTIONS
from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection
from cbirlib.descriptors.sift import extract_root_sift
from cbirlib.quantisation import encode_vectors
from cbirlib.teaching.explain.match_drawing import crop_patch

NEIGHBOUR_COUNT = 10
QUERY_COUNT = 200
CELL_COUNT = 256
GRAPH_DEGREE = 16
CODE_SIZES = (4, 8, 16, 32)
TRAINING_SIZE = 10_000
PATCH_SIDE = 32
VIEWS_PER_CARTON = 12


class Dataset(NamedTuple):
    """Database and query descriptors, and the indices of each query's exact nearest neighbours."""

    vectors: Floats
    queries: Floats
    exact: Integers


class _Descriptors(NamedTuple):
    """Descriptors, and the (image index, x, y, diameter, angle) of each one's keypoint."""

    vectors: Floats
    keypoints: Floats


@cache
def _load_cartons() -> Collection:
    return load_collection(BUILT_IN_COLLECTIONS["cartons"])


@cache
def _read_image(image_index: int) -> Image:
    return _load_cartons().image(image_index)


def _extract_descriptors(image_indices: Integers) -> _Descriptors:
    features = [extract_root_sift(_read_image(index)) for index in image_indices.tolist()]
    vectors = np.concatenate([each.descriptors for each in features], dtype=np.float32)
    keypoints = np.concatenate([each.keypoints for each in features])
    owners = image_indices.repeat([len(each.keypoints) for each in features])
    return _Descriptors(vectors, np.column_stack([owners, keypoints]))


@cache
def _load_descriptors() -> tuple[_Descriptors, _Descriptors]:
    """Return the database (two views of each carton) and queries (a third view of eight)."""
    views = np.arange(len(_load_cartons())).reshape(-1, VIEWS_PER_CARTON)
    database, held_out = (
        _extract_descriptors(views[:, :2].ravel()),
        _extract_descriptors(views[::4, 2]),
    )
    rows = np.random.default_rng(0).choice(len(held_out.vectors), QUERY_COUNT, replace=False)
    return database, _Descriptors(held_out.vectors[rows], held_out.keypoints[rows])


@cache
def load_dataset() -> Dataset:
    """Return the lesson's descriptors of `cartons`, whatever CBIRLIB_COLLECTION is."""
    database, queries = _load_descriptors()
    _, exact = faiss.knn(queries.vectors, database.vectors, NEIGHBOUR_COUNT)
    return Dataset(database.vectors, queries.vectors, exact)


def get_patch(row: int, *, is_query: bool = False) -> Image:
    """Return the patch that one database or query descriptor describes, turned upright."""
    keypoint = _load_descriptors()[is_query].keypoints[row]
    return crop_patch(_read_image(int(keypoint[0])), keypoint[1:], PATCH_SIDE)


def _train_centroids(vectors: Floats, centroid_count: int) -> Floats:
    sample = np.random.default_rng(0).choice(len(vectors), TRAINING_SIZE, replace=False)
    # faiss is five times as slow below 16 dimensions, and padding with 0 changes no distance.
    padded = np.pad(vectors[sample], ((0, 0), (0, max(0, 16 - vectors.shape[1]))))
    kmeans = faiss.Kmeans(padded.shape[1], centroid_count, niter=10)
    kmeans.train(padded)
    return np.asarray(kmeans.centroids)[:, : vectors.shape[1]]


@cache
def get_cells() -> tuple[Floats, Integers]:
    """Return the inverted file's centroids, and each database vector's cell."""
    vectors = load_dataset().vectors
    centroids = _train_centroids(vectors, CELL_COUNT)
    return centroids, faiss.knn(vectors, centroids, 1)[1].ravel()


@cache
def train_codebooks(code_size: int) -> Floats:
    """Return `code_size` codebooks of 256 centroids, one for each subvector."""
    subvectors = np.split(load_dataset().vectors, code_size, axis=1)
    return np.stack([_train_centroids(subvector, 256) for subvector in subvectors])


@cache
def get_codes(code_size: int) -> Integers:
    """Return the database's product quantisation codes."""
    batches = np.array_split(load_dataset().vectors, 100)  # keeps each distance matrix in cache
    return np.concatenate([encode_vectors(batch, train_codebooks(code_size)) for batch in batches])


@cache
def get_hnsw_index() -> Any:
    """Return a faiss HNSW index of the database, whose bottom layer has GRAPH_DEGREE edges."""
    vectors = load_dataset().vectors
    index = faiss.IndexHNSWFlat(vectors.shape[1], GRAPH_DEGREE // 2)
    index.add(vectors)
    return index


@cache
def get_graph() -> Integers:
    """Return the adjacency lists of that bottom layer, padded with -1."""
    hnsw = get_hnsw_index().hnsw
    offsets = faiss.vector_to_array(hnsw.offsets)[:-1].astype(np.int64)
    return faiss.vector_to_array(hnsw.neighbors)[offsets[:, None] + np.arange(GRAPH_DEGREE)]
