"""The joint composite descriptor (JCD), which merges CEDD and FCTH. Taught in lesson 09.

Chatzichristofis, Boutalis and Lux, "Selection of the proper compact composite descriptor for
improving content based image retrieval" (2009).
"""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats
from cbirlib.descriptors.cedd import cedd_histogram
from cbirlib.descriptors.fcth import fcth_histogram

TEXTURES = ("plain", "horizontal", "45°", "vertical", "135°", "both", "non-directional")


def jcd_histogram(image: ArrayLike) -> Floats:
    """Codes for 7 `TEXTURES` × 24 fuzzy colours. Its distance is `tanimoto`.

    Parameters
    ----------
    image
        An image of shape (height, width, 3).

    Returns
    -------
    A vector of shape (168,), of multiples of ½. Element ``24 * t + c`` is for texture `t` and
    colour `c`.

    Examples
    --------
    >>> jcd_histogram(np.ones((80, 80, 3)))[:3]  # plain white, grey and black
    array([7., 0., 0.])
    """
    return merge_codes(cedd_histogram(image), fcth_histogram(image))


def merge_codes(cedd: Floats, fcth: Floats) -> Floats:
    """Merge CEDD and FCTH codes into JCD. A texture that both have gets their mean.

    Parameters
    ----------
    cedd, fcth
        Quantised descriptors of shapes (144,) and (192,).

    Returns
    -------
    A vector of shape (168,).
    """
    plain, non_directional, horizontal, vertical, rising, falling = cedd.reshape(6, 24)
    # JCD does not distinguish FCTH's textures with and without diagonal detail.
    fcth_plain, fcth_horizontal, fcth_vertical, both = fcth.reshape(2, 4, 24).sum(axis=0)
    return np.concatenate(
        [
            (plain + fcth_plain) / 2,
            (horizontal + fcth_horizontal) / 2,
            rising,
            (vertical + fcth_vertical) / 2,
            falling,
            both,
            non_directional,
        ]
    )
