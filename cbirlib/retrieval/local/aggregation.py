"""The stages of the methods `bovw` and `vlad`. See `cbirlib.visual_words`."""

from dataclasses import dataclass

import numpy as np

from cbirlib._utils.typing import Floats, Integers
from cbirlib.retrieval.features import FeatureTable
from cbirlib.retrieval.local.vocabulary import (
    compute_smooth_idf,
    fit_tree,
    join_nearest_words,
    quantise,
    quantise_table,
    sample_descriptors,
)
from cbirlib.retrieval.stages import Candidates, FitContext, QueryBatch, Stage
from cbirlib.visual_words import (
    compute_tf_idf,
    compute_vlad,
    fit_vocabulary,
    score_inverted_file,
)

VLAD_SAMPLE_SIZE = 30_000
MIN_VLAD_SAMPLE_SIZE = 10_000


@dataclass
class TfIdfSearch(Stage):
    """The cosine distance between tf-idf vectors, through an inverted file."""

    word_count: int | None = None

    def fit(self, encoded: list[FeatureTable], context: FitContext) -> None:
        from scipy.sparse import csc_array, diags_array
        from scipy.sparse.linalg import norm

        (features,), state, self._tie_order = encoded, self.state, context.tie_order
        if not state:
            state |= fit_tree(features, context, self.word_count)
            state["words"] = join_nearest_words(quantise_table(features, state))
        keypoint_counts = [len(row.keypoints) for row in features]
        self._words = np.split(state["words"], np.cumsum(keypoint_counts)[:-1])
        photos = np.arange(len(features), dtype=np.int32).repeat(keypoint_counts)
        entries = np.ones(len(photos), dtype=np.float32), (photos, state["words"])
        counts = csc_array(entries, shape=(len(features), len(state["leaves"])))
        self._idf = compute_smooth_idf(np.diff(counts.indptr), len(features))
        weighted = counts @ diags_array(self._idf)
        norms = norm(weighted, axis=1)
        self._inverted_file = csc_array(diags_array(1 / np.where(norms > 0, norms, 1)) @ weighted)

    def compute_distances(self, queries: QueryBatch) -> Floats:
        if queries.positions is None:
            query_words = [
                quantise(row.descriptors, self.state)[:, 0] for row in queries.encoded[0]
            ]
        else:
            query_words = [self._words[position] for position in queries.positions]
        similarities = []
        for words in query_words:
            (query,) = compute_tf_idf([np.bincount(words, minlength=len(self._idf))], self._idf)
            similarities.append(score_inverted_file(query, self._inverted_file))
        return np.maximum(1 - np.array(similarities, dtype=np.float32), 0)

    def kneighbors(self, queries: QueryBatch, k: int) -> tuple[Floats, Integers]:
        return Candidates(self.compute_distances(queries)).select_nearest(k, self._tie_order)


@dataclass
class VladEncoder(Stage):
    """Aggregates local features into one vector of `word_count` × 128 values."""

    word_count: int = 64

    def fit(self, features: FeatureTable, context: FitContext) -> None:
        if not self.state:
            sample = sample_descriptors(features, context, VLAD_SAMPLE_SIZE)
            if len(sample) < MIN_VLAD_SAMPLE_SIZE:
                # Residuals from a mean sum to 0, so in a collection of a few photos, similar
                # photos would get opposite vectors. Reversed descriptors move the centroids.
                sample = np.vstack([sample, sample[:, ::-1]])
            self.state["vocabulary"] = fit_vocabulary(sample, self.word_count)

    def transform(self, features: FeatureTable) -> Floats:
        vocabulary = self.state["vocabulary"]
        vectors = np.empty((len(features), vocabulary.size), dtype=np.float32)
        for vector, row in zip(vectors, features, strict=True):
            vector[:] = compute_vlad(row.descriptors, vocabulary)
        return vectors
