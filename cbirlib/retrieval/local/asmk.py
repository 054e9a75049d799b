"""The aggregated selective match kernel (ASMK), with binary signatures.

Each photo keeps, for each of its words, the signs of its summed residuals: 128 bits. Two photos
that share a word score by how well those bits agree. After Tolias, Avrithis and Jégou, "To
aggregate or not to aggregate: selective match kernels for image search" (2013).
"""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256

import numpy as np

from cbirlib._utils.jit import make_read_only
from cbirlib._utils.typing import Floats, Integers
from cbirlib.descriptors.sift import DIMENSION
from cbirlib.retrieval.features import FeatureTable, is_local
from cbirlib.retrieval.local._descriptor_kernels import Bytes, score_signatures
from cbirlib.retrieval.local.vocabulary import (
    compute_smooth_idf,
    fit_tree,
    join_nearest_words,
    quantise,
    quantise_table,
)
from cbirlib.retrieval.stages import Candidates, FitContext, QueryBatch, Stage
from cbirlib.visual_words import sum_by_word

QUERY_ASSIGNMENT_COUNT = 3
SELECTIVITY = np.maximum(1 - 2 * np.arange(DIMENSION + 1) / DIMENSION, 0) ** 3
"""The cube of two signatures' cosine, or 0 if that is negative, by Hamming distance."""


@dataclass
class AsmkSearch(Stage):
    """One minus the normalised ASMK similarity of the method's local part."""

    word_count: int | None = None

    def fit(self, encoded: list[FeatureTable], context: FitContext) -> None:
        self.part_index = [is_local(table) for table in encoded].index(True)
        features, state, self._tie_order = encoded[self.part_index], self.state, context.tie_order
        if "words" not in state:
            state |= fit_tree(features, context, self.word_count)
            state["words"] = join_nearest_words(quantise_table(features, state))
        self.words = np.split(
            state["words"], np.cumsum([len(row.keypoints) for row in features])[:-1]
        )
        """For each photo, the word of each descriptor."""
        if "offsets" not in state:
            self._build_inverted_file(features)
        self._idf = compute_smooth_idf(np.diff(state["offsets"]), len(features))
        if "norms" not in state:
            state["norms"] = np.sqrt([self._idf[np.unique(words)].sum() for words in self.words])

    def compute_similarities(self, descriptors: Bytes, words: Integers) -> Floats:
        """Return one query's similarity to every photo, given `quantise` of its descriptors."""
        state, idf = self.state, self._idf
        unique_words, signatures = self._aggregate(descriptors, words[:, :QUERY_ASSIGNMENT_COUNT])
        offsets, photos, posted = (
            make_read_only(state[key]) for key in ("offsets", "photos", "signatures")
        )
        scores = score_signatures(
            unique_words, signatures, offsets, photos, posted, idf, SELECTIVITY, len(self.words)
        )
        norms = state["norms"] * np.sqrt(idf[unique_words].sum())
        return scores / np.where(norms > 0, norms, 1)

    def compute_distances(self, queries: QueryBatch) -> Floats:
        similarities = [
            self.compute_similarities(
                row.descriptors, quantise(row.descriptors, self.state, QUERY_ASSIGNMENT_COUNT)
            )
            for row in queries.encoded[self.part_index]
        ]
        return np.maximum(1 - np.array(similarities), 0).astype(np.float32)

    def kneighbors(self, queries: QueryBatch, k: int) -> tuple[Floats, Integers]:
        return Candidates(self.compute_distances(queries)).select_nearest(k, self._tie_order)

    def _aggregate(self, descriptors: Bytes, words: Integers) -> tuple[Integers, Integers]:
        """Return the distinct words, and a signature of two uint64 for each."""
        residuals = descriptors[:, None].astype(np.float32) - self.state["leaves"][words]
        unique_words, groups = np.unique(words.ravel(), return_inverse=True)
        sums = sum_by_word(residuals.reshape(-1, DIMENSION), groups, len(unique_words))
        return unique_words, np.packbits(sums @ make_rotation() > 0, axis=1).view(np.uint64)

    def _build_inverted_file(self, features: FeatureTable) -> None:
        counts = np.zeros(len(self.state["leaves"]), dtype=np.int64)
        for words in self.words:
            counts[words] += 1  # a repeated index is incremented once
        offsets = np.concatenate([[0], counts.cumsum()])
        photos, signatures = np.empty(offsets[-1], np.int32), np.empty((offsets[-1], 2), np.uint64)
        next_slots = offsets.copy()
        for position, (row, words) in enumerate(zip(features, self.words, strict=True)):
            unique_words, photo_signatures = self._aggregate(row.descriptors, words[:, None])
            slots = next_slots[unique_words]
            photos[slots], signatures[slots] = position, photo_signatures
            next_slots[unique_words] += 1
        self.state.update(offsets=offsets, photos=photos, signatures=signatures)


@cache
def make_rotation() -> Floats:
    """Return a scaled rotation that balances the bits' variances. Entries of ±1 keep sums exact."""
    from scipy.linalg import hadamard

    # Saved signatures depend on these signs, and NumPy does not promise a stable random stream.
    signs = np.unpackbits(np.frombuffer(sha256(b"asmk").digest(), np.uint8), count=DIMENSION)
    return (hadamard(DIMENSION) * np.where(signs, 1, -1)[:, None]).astype(np.float32)
