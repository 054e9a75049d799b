"""Match two photos' local features, and measure how well the matches agree on a transform."""

from dataclasses import dataclass

import numpy as np

from cbirlib._utils.jit import make_read_only
from cbirlib._utils.typing import Booleans, Floats, Integers
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.descriptors.sift import DESCRIPTOR_NORM
from cbirlib.keypoints import fit_affine
from cbirlib.retrieval.local._descriptor_kernels import match_from_products
from cbirlib.retrieval.local._geometry_kernels import find_consistent_matches

MAX_MATCH_DISTANCE = 0.54 * DESCRIPTOR_NORM
"""About the distance from a descriptor to its nearest neighbour in an unrelated photo."""
GRID_SIZE = 16
MIN_CELL_SIDE = 8
CHANCE_EVIDENCE = 3
"""Unrelated photos rarely reach this evidence."""
VERIFIED_EVIDENCE = 6
"""A pair with at least this evidence is verified."""


@dataclass(frozen=True, eq=False)
class Verification:
    """The result of verifying one pair of photos."""

    matches: Integers
    """Keypoint index pairs (query, train) of shape (n_matches, 2), closest descriptors first."""
    source: Floats
    """The (x, y) of each match in the query, of shape (n_matches, 2)."""
    target: Floats
    """The same in the other photo."""
    inliers: Booleans
    """The matches that agree on a similarity transform, with room for a change of viewpoint."""
    affine_inliers: Booleans
    """The matches within a few pixels of one affine transform."""
    evidence: float
    """The weighted number of the query's grid cells that hold an inlier."""

    @property
    def is_verified(self) -> bool:
        return self.evidence >= VERIFIED_EVIDENCE

    def fit_transform(self) -> Floats:
        """Return the affine matrix from query to train, as `cbirlib.keypoints.fit_affine` does."""
        mask = self.affine_inliers if self.affine_inliers.sum() >= 3 else self.inliers
        return fit_affine(self.source[mask], self.target[mask])


def verify_pair(query: LocalFeatures, train: LocalFeatures) -> Verification:
    """Match every descriptor against every other, and verify the mutual nearest neighbours.

    Parameters
    ----------
    query, train
        From `cbirlib.descriptors.sift.extract_root_sift`.

    Returns
    -------
    The matches, the inliers and the evidence.

    Examples
    --------
    >>> from cbirlib import load_collection
    >>> from cbirlib.descriptors.sift import extract_root_sift
    >>> image = load_collection("cartons").image(0)
    >>> verify_pair(extract_root_sift(np.rot90(image)), extract_root_sift(image)).is_verified
    True
    """
    matches: Integers = np.empty((0, 2), dtype=np.int64)
    squared_distances: Integers = np.empty(0, dtype=np.int32)
    if len(train.descriptors):
        a, b = query.descriptors.astype(np.float32), train.descriptors.astype(np.float32)
        matches, squared_distances = match_from_products(a @ b.T, np.vecdot(a, a), np.vecdot(b, b))
    cells = assign_grid_cells(query.keypoints)
    return verify_matches(query.keypoints, train.keypoints, matches, squared_distances, cells)


def verify_matches(
    query: Floats, train: Floats, matches: Integers, squared_distances: Integers, cells: Integers
) -> Verification:
    """Find the matches that agree on a transform, without random sampling.

    A SIFT keypoint has a position, a size and an orientation, so one match fixes a similarity
    transform (Philbin et al., "Object retrieval with large vocabularies and fast spatial
    matching", 2007). The closest matches are tried in turn, and the best is refined to an affine
    transform. A grid cell of the query counts once, so that a small logo or a repeated pattern
    adds little. The evidence is the mean of the counts under the two transforms.

    Parameters
    ----------
    query, train
        Keypoints of shape (n_query, 4) and (n_train, 4).
    matches, squared_distances
        Index pairs of shape (n_matches, 2), and their descriptors' squared distances.
    cells
        `assign_grid_cells` of `query`.
    """
    order = squared_distances.argsort(kind="stable")
    order = order[: np.count_nonzero(squared_distances < MAX_MATCH_DISTANCE**2)]
    matches = matches[order]
    weights = np.exp(-2 * (squared_distances[order] / MAX_MATCH_DISTANCE**2) ** 2)
    query, train = make_read_only(query), make_read_only(train)
    consistency = find_consistent_matches(query, train, matches, weights, cells)
    return Verification(matches, query[matches[:, 0], :2], train[matches[:, 1], :2], *consistency)


def assign_grid_cells(keypoints: Floats) -> Integers:
    """Return each keypoint's cell in a grid of about GRID_SIZE² squares over all the keypoints."""
    if not len(keypoints):
        return np.empty(0, dtype=np.int64)
    points = keypoints[:, :2] - keypoints[:, :2].min(axis=0)
    side = max(np.sqrt(points.max(axis=0).prod()) / GRID_SIZE, MIN_CELL_SIDE)
    columns, rows = (points // side).astype(np.int64).T
    return rows * (columns.max() + 1) + columns
