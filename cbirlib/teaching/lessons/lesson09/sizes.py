"""Each descriptor's size in bytes, and quantisation levels for a histogram."""

import numpy as np

from cbirlib._utils.typing import Floats, Integers
from cbirlib.descriptors import cld, scd
from cbirlib.descriptors.shared import nearest_levels

SPACINGS = {"even": 1.0, "crowded near 0": 2.5}
"""The exponent of each spacing. 2.5, like the top level of 0.4, is SCD's."""


def count_layout_bytes(luma: int, chroma: int) -> float:
    """Return CLD's size: 6 bits for each DC coefficient, and 5 for each AC coefficient."""
    return (3 * 6 + 5 * (luma + 2 * chroma - 3)) / 8


BYTES = {
    "cld": count_layout_bytes(cld.LUMA, cld.CHROMA),
    "cedd": 144 * 3 / 8,
    "fcth": 192 * 3 / 8,
    "jcd": 24 * (5 + 5 + 3 + 5 + 3 + 4 + 3) / 8,  # sums of two and three codes need 4 and 5 bits
    "scd": float(scd.BITS.sum() / 8),
    # The rest have no codes, so each value is a float of 4 bytes.
    "tamura": 18 * 4,
    "correlogram": 256 * 4,
    "lbp": 768 * 4,
    "ycbcr+ehd": (128 + 80) * 4,
    "area-all": 1440 * 4,
}


def make_levels(bits: int, spacing: str) -> Floats:
    """Return the `2**bits` quantisation levels, from 0 to 0.4."""
    return 0.4 * np.linspace(0, 1, 2**bits) ** SPACINGS[spacing]


def nearest_codes(shares: Floats, levels: Floats) -> Integers:
    """The position in `levels` of the nearest to each share."""
    return nearest_levels(shares[None], levels[None])[0]


def quantise_shares(shares: Floats, levels: Floats) -> Floats:
    """Round an array of any shape to the nearest of the rising `levels`, by binary search."""
    return levels[np.searchsorted((levels[:-1] + levels[1:]) / 2, shares)]
