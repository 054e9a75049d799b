"""The methods of the two papers, and the colour moments that the first one builds on."""

from collections.abc import Sequence
from functools import partial

from cbirlib._utils.validation import check_weights, get_option
from cbirlib.binning import Bins
from cbirlib.distances.custom import DistanceFunction
from cbirlib.edges import BLOCKS, THRESHOLD, edge_histogram
from cbirlib.fusion import PAPER_DIVISOR
from cbirlib.histograms import (
    YCBCR_BINS,
    area_histogram,
    hsv_histogram,
    region_histograms,
    ycbcr_histogram,
)
from cbirlib.regions import colour_moments
from cbirlib.retrieval.method import Method, Part
from cbirlib.retrieval.methods.factories import MethodFactory, make_method_factory
from cbirlib.selection import KEEP


def make_colour_and_edges(
    *,
    weights: Sequence[float] = (1, 1),
    scaling: str = "mean",
    bins: Bins = YCBCR_BINS,
    threshold: float = THRESHOLD,
    blocks: int = BLOCKS,
    quantised: bool = False,
    colour_distance: str | DistanceFunction = "bhattacharyya",
    edge_distance: str | DistanceFunction = "modified_euclidean",
) -> Method:
    """Saad et al.'s sum of a colour distance and an edge distance. Taught in lesson 08.

    `scaling` is "mean" to divide each distance by its mean over the collection, "paper" to
    divide the edge distance by the printed 1360, or "none".
    """
    colour_weight, edge_weight = check_weights(weights, 2).tolist()
    scaled, divisor = get_option(
        "scaling", scaling, {"mean": (True, 1), "paper": (False, PAPER_DIVISOR), "none": (False, 1)}
    )
    colour = partial(ycbcr_histogram, bins=bins)
    edges = partial(edge_histogram, threshold=threshold, blocks=blocks, quantised=quantised)
    parts = (
        Part(colour, colour_distance, colour_weight),
        Part(edges, edge_distance, edge_weight / divisor),
    )
    return Method("ycbcr+ehd", parts, scaled=scaled)


METHOD_FACTORIES: dict[str, MethodFactory] = {
    "hsv": make_method_factory("hsv", hsv_histogram, "chi_squared"),
    "regions": make_method_factory("regions", region_histograms, "chi_squared", keep=KEEP),
    "area": make_method_factory("area", area_histogram, "chi_squared", keep=KEEP),
    "regions-all": make_method_factory("regions-all", region_histograms, "chi_squared"),
    "area-all": make_method_factory("area-all", area_histogram, "chi_squared"),
    "moments": make_method_factory("moments", colour_moments, "l1"),
    "ycbcr": make_method_factory("ycbcr", ycbcr_histogram, "bhattacharyya"),
    "ehd": make_method_factory("ehd", edge_histogram, "modified_euclidean"),
    "ycbcr+ehd": make_colour_and_edges,
}
