"""Why this match, for a method with local features: the inliers, and the object's outline."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats, Image
from cbirlib.descriptors.sift import extract_root_sift
from cbirlib.keypoints import transform_points
from cbirlib.retrieval.diffusion import Diffusion
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.local.matching import VERIFIED_EVIDENCE, Verification, verify_pair
from cbirlib.retrieval.local.verification import GeometricVerification
from cbirlib.retrieval.query import Query
from cbirlib.teaching.explain.match_drawing import INLIER_COLOUR, draw_matches
from cbirlib.teaching.panels import Picture

PICTURE_WIDTH = 620
MAX_DRAWN_INLIERS = 80


@dataclass(frozen=True, eq=False)
class LocalMatches:
    """The local matches between a query and one result.

    Attributes
    ----------
    verification
        The matches and the inliers.
    query, result
        The two photos, at the size at which they are indexed.
    note
        What part the verification played in the ranking.
    """

    verification: Verification
    query: Image
    result: Image
    note: str

    @property
    def outlines(self) -> tuple[Floats, Floats] | None:
        """The smallest rectangle around the query's inliers, and its image in the result."""
        import cv2

        pair = self.verification
        if not pair.is_verified:
            return None
        points = pair.source[pair.affine_inliers if pair.affine_inliers.any() else pair.inliers]
        box = np.array(cv2.boxPoints(cv2.minAreaRect(points)), dtype=float)
        return box, transform_points(box, pair.fit_transform())

    def list_panels(self) -> list[Any]:
        """Return the text and the picture, as panels for `show` or a widget."""
        pair = self.verification
        drawn = np.flatnonzero(pair.inliers)[:MAX_DRAWN_INLIERS]
        lines = {INLIER_COLOUR: (pair.source[drawn], pair.target[drawn])}
        picture = draw_matches((self.query, self.result), lines, self.outlines)
        caption = "the query and the result, joined by their inliers"
        if pair.inliers.sum() > MAX_DRAWN_INLIERS:
            caption = f"the query and the result, joined by their best {MAX_DRAWN_INLIERS} inliers"
        verdict = "verified" if pair.is_verified else "not verified"
        summary = (
            f"Why this match? {pair.inliers.sum()} of {len(pair.matches)} keypoint matches agree "
            f"on one transform. That is evidence of {pair.evidence:.1f}, where "
            f"{VERIFIED_EVIDENCE} is needed: {verdict}."
        )
        if pair.is_verified:
            summary += " The white outline is the part that the two photos share."
        return [summary, Picture(picture, caption, PICTURE_WIDTH), self.note]


def explain_local_matches(
    index: Index, query: Query, position: int, query_image: Image | None, result_image: Image
) -> LocalMatches | None:
    """Verify `query` against the photo at `position`, if the method has SIFT features."""
    descriptors = [getattr(each, "func", each) for each in index.method.descriptors]
    if extract_root_sift not in descriptors or query_image is None:
        return None
    part = descriptors.index(extract_root_sift)
    features, stages = query.features[part][0], index.pipeline.rerankers
    verifier = next((stage for stage in stages if isinstance(stage, GeometricVerification)), None)
    if verifier is None:
        pair = verify_pair(features, index.features[part][position])
        note = (
            f"`{index.method.name}` ranks by visual words alone, and does not check this geometry."
        )
        return LocalMatches(pair, query_image, result_image, note)

    (pair,) = verifier.verify(features, [position])
    evidence = verifier.compute_evidence(query.batch)[0, position]
    note = f"The search divided its colour term by √(1 + evidence) = {np.sqrt(1 + evidence):.1f}."
    if evidence == 0 < pair.evidence:
        note = "This photo was not on the shortlist, so the search did not verify it."
    if any(isinstance(stage, Diffusion) for stage in stages):
        note += " Its rank also depends on its neighbours."
    return LocalMatches(pair, query_image, result_image, note)
