"""Distances between descriptors. Taught in lesson 05."""

from cbirlib.distances._base import Distance
from cbirlib.distances.definitions import (
    bhattacharyya,
    chi_squared,
    cosine,
    intersection,
    l1,
    l2,
    modified_euclidean,
    mpeg7_edge,
)

__all__ = [
    "Distance",
    "bhattacharyya",
    "chi_squared",
    "cosine",
    "intersection",
    "l1",
    "l2",
    "modified_euclidean",
    "mpeg7_edge",
]
