"""Collections of given vectors, whose photo files do not exist."""

from pathlib import Path

import numpy as np

from cbirlib import Collection


def make_collection(count, labels=None):
    return Collection(Path("missing"), [f"{number}.jpg" for number in range(count)], labels)


def make_clustered_vectors(count, dimension=24, seed=0):
    """Return float32 vectors in 12 overlapping clusters, and each one's cluster as a label."""
    random = np.random.default_rng(seed)
    clusters = random.integers(12, size=count)
    vectors = random.normal(size=(12, dimension))[clusters] + random.normal(size=(count, dimension))
    return vectors.astype(np.float32), clusters.astype(str)
