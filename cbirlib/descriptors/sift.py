"""RootSIFT local features, from OpenCV's SIFT. Taught in lesson 15.

After Lowe, "Distinctive image features from scale-invariant keypoints" (2004), and Arandjelović
and Zisserman, "Three things everyone should know to improve object retrieval" (2012).
"""

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.normalisation import normalise_l1
from cbirlib._utils.validation import check_image, check_integer
from cbirlib.descriptors.local_features import LocalFeatures

DIMENSION = 128
DESCRIPTOR_NORM = 512
"""The L2 norm of a descriptor before it is rounded to uint8."""
MAX_KEYPOINTS = 1000
KEYPOINT_LIMIT = 5000
CONTRAST_THRESHOLD = 0.01
"""A quarter of OpenCV's default, so that a dark or pale photo still has keypoints."""


def extract_root_sift(image: ArrayLike, *, max_keypoints: int = MAX_KEYPOINTS) -> LocalFeatures:
    """Detect SIFT keypoints in the grey image, and describe each by RootSIFT.

    Parameters
    ----------
    image
        Shape (height, width, 3). It is not resized.
    max_keypoints
        The number of keypoints to keep, those of highest contrast first.

    Returns
    -------
    `keypoints` is float32 of shape (n, 4): x, y, diameter in pixels, and orientation in degrees
    clockwise. `descriptors` is uint8 of shape (n, 128). A blank image has n = 0.

    Examples
    --------
    >>> image = np.zeros((64, 64, 3), dtype=np.uint8)
    >>> image[20:29, 40:49] = 255
    >>> features = extract_root_sift(image, max_keypoints=1)
    >>> features.keypoints[:, :2].round().tolist(), features.descriptors.shape
    ([[44.0, 24.0]], (1, 128))
    """
    import cv2

    max_keypoints = check_integer("max_keypoints", max_keypoints, high=KEYPOINT_LIMIT)
    sift = cv2.SIFT.create(
        max_keypoints, contrastThreshold=CONTRAST_THRESHOLD, enable_precise_upscale=True
    )
    detected, histograms = sift.detectAndCompute(
        cv2.cvtColor(check_image(image), cv2.COLOR_RGB2GRAY), None
    )
    if not detected:
        return LocalFeatures(np.empty((0, 4), np.float32), np.empty((0, DIMENSION), np.uint8))
    fields = np.array([(*k.pt, k.size, k.angle, -k.response) for k in detected], dtype=np.float32)
    # OpenCV's order is unspecified, and it returns extra keypoints that tie with the last.
    order = np.lexsort(fields.T)[:max_keypoints]
    roots = np.sqrt(normalise_l1(np.asarray(histograms[order], dtype=np.float32)))
    descriptors = np.rint(DESCRIPTOR_NORM * roots).clip(max=255).astype(np.uint8)
    return LocalFeatures(np.ascontiguousarray(fields[order, :4]), descriptors)
