"""Top-k selection, with ties broken in a fixed pseudo-random order."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Integers


class TieOrder(NamedTuple):
    """A permutation that decides ties. File order follows the classes, so it would bias scores."""

    positions: Integers
    """The positions, from the one that wins every tie to the one that loses every tie."""
    ranks: Integers
    """The inverse permutation: each position's index in `positions`."""

    @classmethod
    def from_names(cls, names: Sequence[str]) -> Self:
        """Order by a hash of each name, so that no other photo changes how two photos tie."""
        encoded = (name.encode(errors="surrogatepass") for name in names)
        hashes = b"".join([blake2b(name, digest_size=8).digest() for name in encoded])
        positions = np.argsort(np.frombuffer(hashes, ">u8"), kind="stable")
        return cls(positions, np.argsort(positions))


@lru_cache(maxsize=16)
def get_default_tie_order(count: int) -> TieOrder:
    """Return the tie order of `count` items that have no names."""
    return TieOrder.from_names([str(position) for position in range(count)])


def rank_distances(
    distances: ArrayLike, n: int | None = None, *, tie_order: TieOrder | None = None
) -> Integers:
    """Return the positions of the `n` smallest distances along the last axis, nearest first.

    Pass the collection's `tie_order` when there is one distance for each of its photos.

    Examples
    --------
    >>> rank_distances([0.7, 0.2, 0.9, 0.1], n=3)
    array([3, 1, 0])
    """
    values = np.asarray(distances)
    positions, ranks = tie_order or get_default_tie_order(values.shape[-1])
    if values.dtype != np.float32:
        return positions[np.argsort(values[..., positions], kind="stable")[..., :n]]
    # The bits of a float sort like the float, once those of negative ones are flipped. With the
    # tie rank packed below them the keys are distinct, so the fastest, unstable sort will do.
    bits = (values + np.float32(0)).view(np.int32)  # adding 0 turns -0 into 0
    keys = (bits ^ ((bits >> 31) & 0x7FFFFFFF)).astype(np.int64)
    keys <<= 32
    keys |= ranks
    if n is not None and n < keys.shape[-1]:
        keys.partition(n)
        keys = keys[..., :n]
    keys.sort()
    keys &= 0xFFFFFFFF
    return positions[keys]
