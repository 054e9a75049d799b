"""Propose and align copies that were cropped, turned or partly covered, by their keypoints."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
lazy import cv2

from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.keypoints import match_descriptors
from cbirlib.retrieval.copies.kmeans_tree import find_neighbours

CANDIDATES_PER_PHOTO = 6
MIN_VOTES = 2
MIN_INLIERS = 5
INLIER_THRESHOLD = 0.008
"""In unit coordinates: about 2 pixels at the size at which keypoints are detected."""
_NEIGHBOUR_COUNT = 4
_TREE_COUNT = 2
_POSE_TOLERANCE = 0.2

_BINS = np.arange(128).reshape(4, 4, 8)
MIRRORED_BINS = _BINS[::-1, :, -np.arange(8)].ravel()
"""Mirroring a photo permutes each SIFT descriptor: rows and gradient angles are reversed."""
_HANDEDNESS = np.isin(_BINS % 8, (1, 2, 3)).ravel().astype(np.float32)
_HANDEDNESS -= _HANDEDNESS[MIRRORED_BINS]


def propose_by_keypoints(table: Sequence[LocalFeatures]) -> list[tuple[int, int, bool]]:
    """List the pairs of photos that share keypoints in a consistent pose, best first.

    Parameters
    ----------
    table
        The output of `extract_copy_keypoints` for each photo.

    Returns
    -------
    Two positions, and whether one photo mirrors the other; at most six pairs for each photo.
    """
    counts = [len(row.keypoints) for row in table]
    owners = np.arange(len(table), dtype=np.int32).repeat(counts)
    keypoints = np.concatenate([row.keypoints for row in table])
    descriptors = np.concatenate([row.descriptors for row in table])
    rows_by_photo = np.split(np.arange(len(owners)), np.cumsum(counts)[:-1])
    # Every descriptor is given one handedness, so that one search finds mirrored matches too.
    is_flipped = np.concatenate([row.descriptors @ _HANDEDNESS < 0 for row in table])
    for rows in rows_by_photo:
        flipped = rows[is_flipped[rows]]
        descriptors[flipped] = descriptors[flipped][:, MIRRORED_BINS]
    neighbours = np.hstack([
        find_neighbours(descriptors, owners, _NEIGHBOUR_COUNT, seed=seed)
        for seed in range(_TREE_COUNT)
    ])  # fmt: skip

    votes_by_pair: dict[tuple[int, int, bool], int] = {}
    for photo, rows in enumerate(rows_by_photo):
        found = np.sort(neighbours[rows], axis=1)
        is_new = np.diff(found, axis=1, prepend=-1) > 0  # neither missing nor found twice
        sources, targets = rows[np.nonzero(is_new)[0]], found[is_new]
        keys = 2 * owners[targets] + (is_flipped[sources] ^ is_flipped[targets])
        keys, votes = _count_votes(keypoints[sources], keypoints[targets], keys)
        for best in np.argsort(-votes, kind="stable")[:CANDIDATES_PER_PHOTO]:
            if votes[best] >= MIN_VOTES:
                other, is_mirrored = divmod(int(keys[best]), 2)
                pair = min(photo, other), max(photo, other), bool(is_mirrored)
                votes_by_pair[pair] = max(votes_by_pair.get(pair, 0), votes[best])
    return sorted(votes_by_pair, key=lambda pair: -votes_by_pair[pair])


def align_keypoints(
    first: LocalFeatures, second: LocalFeatures, *, is_mirrored: bool
) -> Iterator[Floats]:
    """Yield up to two similarity transforms from `first` to `second`, of shape (3, 3), by RANSAC.

    The second is fitted to the outliers of the first, which may align only a shared caption.
    """
    descriptors = first.descriptors[:, MIRRORED_BINS] if is_mirrored else first.descriptors
    reflection = np.diag([-1 if is_mirrored else 1, 1, 1])
    matches = match_descriptors(descriptors, second.descriptors)
    matches = matches[np.unique(matches[:, 1], return_index=True)[1]]
    source = first.keypoints[matches[:, 0], :2] * np.float32(reflection.diagonal()[:2])
    target = second.keypoints[matches[:, 1], :2]
    for _ in range(2):
        if len(source) < MIN_INLIERS:
            return
        matrix, mask = cv2.estimateAffinePartial2D(
            source, target, ransacReprojThreshold=INLIER_THRESHOLD, maxIters=300
        )
        is_inlier = mask.ravel() > 0
        if matrix is None or len(np.unique(target[is_inlier, 0])) < MIN_INLIERS:
            return
        yield np.vstack([matrix, [0, 0, 1]]) @ reflection
        source, target = source[~is_inlier], target[~is_inlier]


def _count_votes(sources: Floats, targets: Floats, keys: Integers) -> tuple[Integers, Integers]:
    """Count, for each key, the pairs of its matches that imply the same scale and rotation.

    An odd key is mirrored. Each match is paired with only the next three, so the time is linear.
    """
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    source_points, source_poses = _convert_to_complex(sources[order], is_mirrored=keys % 2 == 1)
    target_points, target_poses = _convert_to_complex(targets[order], is_mirrored=False)
    factors = target_poses / source_poses
    voters = []
    for step in (1, 2, 3):
        source_steps = source_points[step:] - source_points[:-step]
        target_steps = target_points[step:] - target_points[:-step]
        errors = np.maximum(
            abs(factors[step:] * source_steps - target_steps),
            abs(factors[:-step] * source_steps - target_steps),
        )
        is_consistent = errors < _POSE_TOLERANCE * abs(target_steps)
        voters.append(keys[step:][is_consistent & (keys[step:] == keys[:-step])])
    return np.unique(np.concatenate(voters), return_counts=True)


def _convert_to_complex(
    keypoints: Floats, *, is_mirrored: Booleans | bool
) -> NDArray[np.complexfloating]:
    """Return positions and poses as complex numbers, in which a similarity is z -> a z + b."""
    x, y, size, angle = keypoints.T
    values = np.array([x + 1j * y, size * np.exp(1j * np.radians(angle))])
    return np.where(is_mirrored, values.conj(), values)
