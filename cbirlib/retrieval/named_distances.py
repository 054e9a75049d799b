"""The distances that a method may give by name."""

from cbirlib import descriptors, distances
from cbirlib.distances.definitions import half_squared_l2

WHITENED_DISTANCES = ("whitened", "whitened_roots")
"""The cosine distance after PCA whitening; the second first takes a histogram's square root."""

DISTANCES: dict[str, distances.Distance] = {
    "l1": distances.l1,
    "l2": distances.l2,
    "cosine": distances.cosine,
    "intersection": distances.intersection,
    "chi_squared": distances.chi_squared,
    "bhattacharyya": distances.bhattacharyya,
    "modified_euclidean": distances.modified_euclidean,
    "mpeg7_edge": distances.mpeg7_edge,
    "colour_layout": descriptors.colour_layout_distance,
    "relative_l1": descriptors.relative_l1,
    "tamura": descriptors.tamura_distance,
    "tanimoto": descriptors.tanimoto,
    **dict.fromkeys(WHITENED_DISTANCES, half_squared_l2),
}
