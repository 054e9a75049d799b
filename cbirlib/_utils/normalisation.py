"""Row normalisation."""

import numpy as np

from cbirlib._utils.typing import Floats


def divide_rows(rows: Floats, norms: Floats) -> Floats:
    """Divide each row by its norm. A row of norm 0 is unchanged."""
    return rows / np.where(norms > 0, norms, 1)[..., None]


def check_non_negative(values: Floats) -> Floats:
    """Return the values if none is negative or NaN, or raise ValueError."""
    if not values.min() >= 0:
        raise ValueError(
            f"This distance is for histograms, which are never negative, but got {values.min():g}; "
            "use l1, l2 or cosine for such values."
        )
    return values


def normalise_l1(rows: Floats) -> Floats:
    """Scale each histogram to sum to 1."""
    return divide_rows(check_non_negative(rows), rows.sum(axis=-1))
