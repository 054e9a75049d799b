"""The output of a local descriptor: a variable number of keypoints, each with a vector."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from cbirlib._utils.typing import Floats


@dataclass(frozen=True, eq=False)
class LocalFeatures:
    """The local features of one image. There may be none."""

    keypoints: Floats
    """Of shape (keypoint_count, field_count); the first two fields are x and y in pixels."""
    descriptors: NDArray[Any]
    """Of shape (keypoint_count, dimension), in any numeric dtype."""
