"""A two-level vocabulary tree, learned on the collection.

After Nistér and Stewénius, "Scalable recognition with a vocabulary tree" (2006).
"""

from math import ceil, sqrt

import numpy as np

from cbirlib._utils.batching import iterate_batches
from cbirlib._utils.jit import make_read_only
from cbirlib._utils.typing import Floats, Integers
from cbirlib.descriptors.sift import DIMENSION
from cbirlib.retrieval.features import FeatureTable
from cbirlib.retrieval.local._descriptor_kernels import Bytes, search_tree
from cbirlib.retrieval.stages import FitContext, State
from cbirlib.visual_words import assign_words, compute_idf, fit_vocabulary

MAX_WORD_COUNT = 256**2
MIN_BRANCHING = 4
DESCRIPTORS_PER_WORD = 16
"""The default vocabulary grows with the collection, which keeps the posting lists short."""
SAMPLES_PER_WORD = 16
SAMPLES_PER_BRANCH = 160
LEAF_ITERATIONS = 4
PROBE_COUNT = 3
BATCH_SIZE = 16


def sample_descriptors(features: FeatureTable, context: FitContext, size: int) -> Bytes:
    """Return up to `size` descriptors, evenly from the photos and independent of their order."""
    rows = features[context.sample(len(features))]
    total = sum(len(row.descriptors) for row in rows)
    if not total:
        return np.zeros((1, DIMENSION), dtype=np.uint8)
    step = ceil(total / size)
    starts = np.cumsum([0, *(len(row.descriptors) for row in rows[:-1])])
    pairs = zip(rows, starts, strict=True)
    return np.concatenate([row.descriptors[-start % step :: step] for row, start in pairs])


def choose_word_count(
    features: FeatureTable, descriptors_per_word: int = DESCRIPTORS_PER_WORD
) -> int:
    """Return the size of a vocabulary for these photos."""
    descriptor_count = sum(len(row.descriptors) for row in features)
    return min(max(descriptor_count // descriptors_per_word, 1), MAX_WORD_COUNT)


def fit_tree(features: FeatureTable, context: FitContext, word_count: int | None) -> State:
    """Learn the centroids "branches" and "leaves". `word_count` is rounded to a square."""
    branching = max(round(sqrt(word_count or choose_word_count(features))), MIN_BRANCHING)
    sample = sample_descriptors(features, context, SAMPLES_PER_BRANCH * branching)
    branches = fit_vocabulary(sample, branching)
    sample = sample_descriptors(features, context, SAMPLES_PER_WORD * branching**2)
    parents = assign_words(sample, branches)
    leaves = branches[:, None].repeat(branching, axis=1).astype(np.uint8)
    for branch in np.unique(parents):
        members = sample[parents == branch]
        leaves[branch] = fit_vocabulary(members, branching, iterations=LEAF_ITERATIONS)
    return {"branches": branches.astype(np.uint8), "leaves": leaves.reshape(-1, DIMENSION)}


def quantise(descriptors: Bytes, tree: State, assignment_count: int = 1) -> Integers:
    """Return each descriptor's nearest words, nearest first, of shape (n, assignment_count)."""
    branches, leaves = make_read_only(tree["branches"]), make_read_only(tree["leaves"])
    return search_tree(make_read_only(descriptors), branches, leaves, PROBE_COUNT, assignment_count)


def quantise_table(
    features: FeatureTable, tree: State, assignment_count: int = 1
) -> list[Integers]:
    """Return `quantise` of each photo's descriptors."""
    batches = iterate_batches("Assigning words", np.arange(len(features)), BATCH_SIZE)
    rows = (row for batch in batches for row in features[batch])
    return [quantise(row.descriptors, tree, assignment_count) for row in rows]


def join_nearest_words(assignments: list[Integers]) -> Integers:
    """Return each descriptor's nearest word, concatenated over the output of `quantise_table`."""
    return np.concatenate([words[:, 0] for words in assignments])


def compute_smooth_idf(photo_counts: Integers, total_photo_count: int) -> Floats:
    """Return log((N + 1) / n), which stays positive for a word that every photo has."""
    return compute_idf(photo_counts, total_photo_count + 1)
