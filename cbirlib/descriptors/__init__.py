"""The standard descriptors of colour and texture, and their distances. Taught in lesson 09.

Each maps an image of any size to a vector of fixed dimension.
"""

from cbirlib.descriptors.cedd import cedd_histogram
from cbirlib.descriptors.cld import colour_layout
from cbirlib.descriptors.correlogram import auto_correlogram
from cbirlib.descriptors.distances import (
    colour_layout_distance,
    layout_distance_for,
    relative_l1,
    tamura_distance,
    tanimoto,
)
from cbirlib.descriptors.fcth import fcth_histogram
from cbirlib.descriptors.jcd import jcd_histogram
from cbirlib.descriptors.lbp import lbp_histogram
from cbirlib.descriptors.scd import scalable_colour
from cbirlib.descriptors.tamura import tamura_features

__all__ = [
    "auto_correlogram",
    "cedd_histogram",
    "colour_layout",
    "colour_layout_distance",
    "fcth_histogram",
    "jcd_histogram",
    "layout_distance_for",
    "lbp_histogram",
    "relative_l1",
    "scalable_colour",
    "tamura_distance",
    "tamura_features",
    "tanimoto",
]
