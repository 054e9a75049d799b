"""The standard descriptors, each with its own distance. Taught in lesson 09."""

from cbirlib import descriptors
from cbirlib.descriptors.cld import CHROMA, LUMA
from cbirlib.distances.custom import DistanceFunction
from cbirlib.hashing import compute_phash
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.methods.factories import MethodFactory, make_method_factory


def make_colour_layout(
    *, luma: int = LUMA, chroma: int = CHROMA, distance: str | DistanceFunction | None = None
) -> Method:
    """CLD has its own factory, because its distance must know where each channel ends."""
    if distance is None:
        distance = descriptors.layout_distance_for(luma=luma, chroma=chroma)
    return make_method_factory("cld", descriptors.colour_layout, distance)(luma=luma, chroma=chroma)


METHOD_FACTORIES: dict[str, MethodFactory] = {
    "scd": make_method_factory("scd", descriptors.scalable_colour, "l1"),
    "cld": make_colour_layout,
    "tamura": make_method_factory("tamura", descriptors.tamura_features, "tamura"),
    "fcth": make_method_factory("fcth", descriptors.fcth_histogram, "tanimoto"),
    "cedd": make_method_factory("cedd", descriptors.cedd_histogram, "tanimoto"),
    "jcd": make_method_factory("jcd", descriptors.jcd_histogram, "tanimoto"),
    "correlogram": make_method_factory("correlogram", descriptors.auto_correlogram, "relative_l1"),
    "lbp": make_method_factory("lbp", descriptors.lbp_histogram, "chi_squared"),
    # Between vectors of bits, L1 is the Hamming distance. Taught in lesson 17.
    "phash": make_method_factory("phash", compute_phash, "l1"),
}
