"""A weighted sum of cosine distances, expressed as one inner product."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cbirlib._utils.normalisation import divide_rows
from cbirlib._utils.typing import Floats, Integers
from cbirlib.distances import cosine
from cbirlib.retrieval.named_distances import WHITENED_DISTANCES

if TYPE_CHECKING:
    from cbirlib.retrieval.method import Part

_ROUNDING_ERROR = 1e-6
_BATCH_SIZE = 1024


def is_cosine(part: Part) -> bool:
    """Return whether the part's distance is 1 minus the cosine of its encoded vectors."""
    return part.metric is cosine or part.distance in WHITENED_DISTANCES


@dataclass(frozen=True, eq=False)
class CosineSpace:
    """Σ factor × (1 − cosine) = Σ factor − ⟨a, b⟩, where a and b are the outputs of `embed`."""

    factors: Floats
    """Each part's weight divided by its scale."""

    def embed(self, tables: Sequence[Floats], rows: Integers | None = None) -> Floats:
        """Concatenate the parts of all or some `rows`, each scaled to a norm of √factor."""
        bounds = np.cumsum([0] + [table.shape[1] for table in tables])
        rows = np.arange(len(tables[0])) if rows is None else rows
        vectors = np.empty((len(rows), bounds[-1]), dtype=np.float32)
        order = np.argsort(rows)  # the tables may be column-major, and slow to read out of order
        for start in range(0, len(vectors), _BATCH_SIZE):
            batch = order[start : start + _BATCH_SIZE]
            for number, table in enumerate(tables):
                part = np.ascontiguousarray(table[rows[batch]])
                unit = divide_rows(part, np.linalg.norm(part, axis=1))
                columns = slice(bounds[number], bounds[number + 1])
                vectors[batch, columns] = unit * float(np.sqrt(self.factors[number]))
        return vectors

    def to_distances(self, products: Floats) -> Floats:
        """Convert inner products to distances. One within rounding error of 0 becomes 0."""
        total = float(self.factors.sum())
        distances = total - products
        distances[distances < _ROUNDING_ERROR * total] = 0
        return distances
