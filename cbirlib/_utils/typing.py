"""Array type aliases."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Image = NDArray[np.uint8]
"""A photo of shape (height, width, 3), in sRGB from 0 to 255."""

type Floats = NDArray[np.floating[Any]]
type Integers = NDArray[np.integer[Any]]
type Booleans = NDArray[np.bool_]
