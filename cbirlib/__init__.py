"""Content-based image retrieval, from a pixel to a measured search engine.

>>> import cbirlib as cbir
>>> photos = cbir.load_collection()
>>> index = cbir.build_index(photos, method="ycbcr+ehd")
>>> len(index.search(photos.paths[0], n=10))
10
"""

from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection
from cbirlib.evaluation.report import Report, compare
from cbirlib.evaluation.runner import evaluate, evaluate_distances
from cbirlib.io.images import read_image
from cbirlib.retrieval.building import build_index
from cbirlib.retrieval.duplicates import Duplicates, find_duplicates
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.method import Method, Part
from cbirlib.retrieval.persistence import load_index
from cbirlib.retrieval.registry import fuse, make_method, reranked
from cbirlib.retrieval.results import Hits

__all__ = [
    "Collection",
    "Duplicates",
    "Hits",
    "Index",
    "Method",
    "Part",
    "Report",
    "build_index",
    "compare",
    "evaluate",
    "evaluate_distances",
    "find_duplicates",
    "fuse",
    "load_collection",
    "load_index",
    "make_method",
    "read_image",
    "reranked",
]
