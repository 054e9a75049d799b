"""The features from which `find_duplicates` proposes pairs: thumbnails and a few keypoints.

Lengths are in unit coordinates: the origin is the photo's top left corner, and its long side is 1.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy import cv2

from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib._utils.validation import check_image
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.descriptors.sift import extract_root_sift

THUMBNAIL_SIDE = 16
KEYPOINT_COUNT = 300
_SIFT_SIDE = 224
_PADDING_TOLERANCE = 24
"""In levels out of 255. JPEG artefacts beside the photo make padding this uneven."""


def resize_by_factor(image: NDArray[Any], factor: float) -> NDArray[Any]:
    """Resize by exactly `factor` on both axes, so that unit coordinates stay isotropic."""
    if factor * min(image.shape[:2]) < 1:
        return image[:1, :1]
    interpolation = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(image, None, fx=factor, fy=factor, interpolation=interpolation)


def find_content_box(image: Image) -> Integers:
    """Find the part of an image inside any padding of one colour.

    Parameters
    ----------
    image
        Shape (height, width, 3).

    Returns
    -------
    [[left, top], [right, bottom]] in pixels. For a blank image it is the whole frame.

    Examples
    --------
    >>> find_content_box(np.pad(np.full((4, 6, 3), 200, np.uint8), [(2, 2), (0, 0), (0, 0)]))
    array([[0, 2],
           [6, 6]])
    """
    corner = np.median(image[[0, 0, -1, -1], [0, -1, 0, -1]], axis=0)
    is_padding = cv2.inRange(image, corner - _PADDING_TOLERANCE, corner + _PADDING_TOLERANCE)
    columns, rows = (np.flatnonzero(is_padding.mean(axis) < 0.97 * 255) for axis in (0, 1))
    if not (len(columns) and len(rows)):
        return np.array([(0, 0), image.shape[1::-1]])
    return np.array([(columns[0], rows[0]), (columns[-1] + 1, rows[-1] + 1)])


def extract_thumbnails(image: ArrayLike) -> Floats:
    """Reduce the whole frame, and the part inside its padding, to 16 by 16 pixels each.

    Parameters
    ----------
    image
        Shape (height, width, 3).

    Returns
    -------
    Shape (2, 772). Each row has left, top, right and bottom, then the thumbnail's RGB values.

    Examples
    --------
    >>> extract_thumbnails(np.full((50, 100, 3), 7, np.uint8))[0, :6].tolist()
    [0.0, 0.0, 1.0, 0.5, 7.0, 7.0]
    """
    pixels = check_image(image)
    rows = []
    for box in (np.array([(0, 0), pixels.shape[1::-1]]), find_content_box(pixels)):
        (left, top), (right, bottom) = box
        thumbnail = cv2.resize(
            pixels[top:bottom, left:right], (THUMBNAIL_SIDE,) * 2, interpolation=cv2.INTER_AREA
        )
        rows.append(np.r_[box.ravel() / max(pixels.shape[:2]), thumbnail.ravel()])
    return np.array(rows, dtype=np.float32)


def extract_copy_keypoints(image: ArrayLike) -> LocalFeatures:
    """Extract RootSIFT inside the padding, at one size whatever the photo's resolution.

    Parameters
    ----------
    image
        Shape (height, width, 3).

    Returns
    -------
    At most 300 features, as from `extract_root_sift` but in unit coordinates.

    Examples
    --------
    >>> len(extract_copy_keypoints(np.zeros((50, 100, 3), np.uint8)).keypoints)
    0
    """
    pixels = check_image(image)
    (left, top), (right, bottom) = find_content_box(pixels)
    content = pixels[top:bottom, left:right]
    factor = min(_SIFT_SIDE / max(content.shape[:2]), 2)
    features = extract_root_sift(resize_by_factor(content, factor))
    # They come in order of contrast. Large ones are preferred, since they survive a reduction.
    ranks = np.arange(len(features.keypoints)) + KEYPOINT_COUNT / 3
    kept = np.argsort(ranks / features.keypoints[:, 2], kind="stable")[:KEYPOINT_COUNT]
    keypoints = features.keypoints[kept]
    keypoints[:, :3] = (keypoints[:, :3] + np.array([0.5, 0.5, 0])) / factor + [left, top, 0]
    keypoints[:, :3] /= max(pixels.shape[:2])
    return LocalFeatures(keypoints, features.descriptors[kept])
