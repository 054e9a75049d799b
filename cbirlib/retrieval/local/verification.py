"""The re-rankers of the method `instance`: geometric verification, and its precedence rule."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from cbirlib._utils.batching import iterate_batches
from cbirlib._utils.jit import make_read_only
from cbirlib._utils.sorting import rank_distances
from cbirlib._utils.typing import Floats, Integers
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.retrieval.features import is_local
from cbirlib.retrieval.local._descriptor_kernels import match_within_words
from cbirlib.retrieval.local.asmk import AsmkSearch
from cbirlib.retrieval.local.matching import (
    CHANCE_EVIDENCE,
    VERIFIED_EVIDENCE,
    Verification,
    assign_grid_cells,
    verify_matches,
)
from cbirlib.retrieval.local.vocabulary import (
    BATCH_SIZE,
    choose_word_count,
    fit_tree,
    join_nearest_words,
    quantise,
    quantise_table,
)
from cbirlib.retrieval.stages import Candidates, QueryBatch, Stage

if TYPE_CHECKING:
    from cbirlib.retrieval.pipeline import Pipeline

TIE_MARGIN = 1.001
MIN_EXPONENT = 0.5
FULL_WEIGHT_RECALL = 0.8
DESCRIPTORS_PER_WORD = 64
"""Coarser words than for ranking alone, because a match in another word is never found."""
MATCH_ASSIGNMENT_COUNT = 10
"""A query descriptor is compared with the descriptors of this many nearest words."""


@dataclass
class GeometricVerification(Stage):
    """Divides each shortlisted photo's distance by √(1 + evidence).

    The shortlist is the `local_count` nearest photos by ASMK and the `global_count` nearest by
    the earlier stages. Every distance is first raised to a power, which falls below 1 if the
    earlier stages miss many of the collection's verified pairs. So colour counts for less in a
    collection where the same object often changes colour, as between day and night.
    """

    version: ClassVar[int] = 2

    local_count: int = 50
    global_count: int = 30

    def fit(self, upstream: Pipeline) -> None:
        context, state, self._upstream = upstream.context, self.state, upstream
        self._last: tuple[QueryBatch, tuple[Integers, Floats]] | None = None
        features = next(filter(is_local, upstream.encoded))
        if "evidence" not in state:
            state |= fit_tree(features, context, choose_word_count(features, DESCRIPTORS_PER_WORD))
            # One search of the tree serves each photo both as a query and in the inverted file.
            assignments = quantise_table(features, state, MATCH_ASSIGNMENT_COUNT)
            state["words"] = join_nearest_words(assignments)
        self._asmk = AsmkSearch()
        self._asmk.state = state
        self._asmk.fit(upstream.encoded, context)
        if "evidence" not in state:
            positions = np.arange(context.photo_count)
            results = [
                self._verify_shortlists(upstream.select(batch), [assignments[p] for p in batch])
                for batch in iterate_batches("Verifying", positions, BATCH_SIZE)
            ]
            state["shortlists"], state["evidence"] = map(np.vstack, zip(*results, strict=True))
        if "exponent" not in state:
            state["exponent"] = np.array(
                [np.clip(self._measure_recall() / FULL_WEIGHT_RECALL, MIN_EXPONENT, 1)], np.float32
            )

    def rerank(self, queries: QueryBatch, candidates: Candidates) -> Candidates:
        evidence = self.compute_evidence(queries)
        distances = candidates.to_rows(evidence.shape[1]) ** self.state["exponent"]
        return Candidates(distances / np.sqrt(1 + evidence))

    def compute_evidence(self, queries: QueryBatch) -> Floats:
        """Return the evidence of shape (n_queries, n_photos), which is 0 outside the shortlist."""
        if queries.positions is not None:
            shortlists, values = (
                self.state[key][queries.positions] for key in ("shortlists", "evidence")
            )
        else:
            last = self._last  # VerifiedFirst asks again for the same queries
            if last is None or last[0] is not queries:
                assignments = [
                    quantise(row.descriptors, self.state, MATCH_ASSIGNMENT_COUNT)
                    for row in queries.encoded[self._asmk.part_index]
                ]
                self._last = last = queries, self._verify_shortlists(queries, assignments)
            shortlists, values = last[1]
        evidence = np.zeros((len(queries), len(self._asmk.words)), dtype=np.float32)
        np.put_along_axis(evidence, shortlists, values, axis=1)
        return evidence

    def verify(
        self, query: LocalFeatures, positions: Iterable[int], words: Integers | None = None
    ) -> Iterator[Verification]:
        """Verify the query against each indexed photo, comparing descriptors that share a word."""
        if words is None:
            words = quantise(query.descriptors, self.state, MATCH_ASSIGNMENT_COUNT)
        rows = words.argsort(axis=None, kind="stable") // MATCH_ASSIGNMENT_COUNT
        offsets = np.bincount(
            words.ravel().astype(int) + 1, minlength=len(self.state["leaves"]) + 1
        ).cumsum()
        descriptors, cells = make_read_only(query.descriptors), assign_grid_cells(query.keypoints)
        for position in positions:
            train = self._upstream.encoded[self._asmk.part_index][position]
            indexed = map(make_read_only, (train.descriptors, self._asmk.words[position]))
            matches, squared_distances = match_within_words(descriptors, offsets, rows, *indexed)
            yield verify_matches(
                query.keypoints, train.keypoints, matches, squared_distances, cells
            )

    def _measure_recall(self) -> float:
        """Return the mean fraction of a photo's verified photos that the earlier stages propose."""
        shortlists, recalls = self.state["shortlists"], []
        first_global = min(self.local_count, len(shortlists))
        for position, is_verified in enumerate(self.state["evidence"] >= VERIFIED_EVIDENCE):
            if verified := set(shortlists[position, is_verified].tolist()) - {position}:
                found = verified.intersection(shortlists[position, first_global:].tolist())
                recalls.append(len(found) / len(verified))
        return fmean(recalls) if recalls else 1

    def _verify_shortlists(
        self, queries: QueryBatch, assignments: list[Integers]
    ) -> tuple[Integers, Floats]:
        """Return positions and evidence. A photo that both searches propose is listed twice."""
        tie_order, shortlists, evidence = self._upstream.context.tie_order, [], []
        features = queries.encoded[self._asmk.part_index]
        rows = zip(features, assignments, self._upstream.compute_distances(queries), strict=True)
        for query, words, distances in rows:
            local_distances = -self._asmk.compute_similarities(query.descriptors, words)
            sources = (local_distances, self.local_count), (distances, self.global_count)
            shortlist = np.concatenate(
                [rank_distances(row, k, tie_order=tie_order) for row, k in sources if k]
            )
            positions, slots = np.unique(shortlist, return_inverse=True)
            values = np.array([pair.evidence for pair in self.verify(query, positions, words)])
            shortlists.append(shortlist)
            evidence.append(values[slots])
        return np.array(shortlists, dtype=np.int32), np.array(evidence, dtype=np.float32)


@dataclass
class VerifiedFirst(Stage):
    """Moves the photos whose evidence is at chance level behind the last verified photo.

    Colour and diffusion may reorder verified photos, but cannot outrank one on their own.
    """

    def fit(self, upstream: Pipeline) -> None:
        (self._verification,) = (
            s for s in upstream.rerankers if isinstance(s, GeometricVerification)
        )

    def rerank(self, queries: QueryBatch, candidates: Candidates) -> Candidates:
        evidence = self._verification.compute_evidence(queries)
        distances, is_chance = candidates.to_rows(evidence.shape[1]), evidence < CHANCE_EVIDENCE
        last_verified = distances.max(axis=1, where=evidence >= VERIFIED_EVIDENCE, initial=0)
        first_chance = distances.min(axis=1, where=is_chance, initial=np.inf)
        offsets = np.maximum(TIE_MARGIN * last_verified - first_chance, 0)[:, None]
        return Candidates(distances + is_chance * offsets, None, candidates.feedback_distances)
