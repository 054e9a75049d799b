"""A method is a value that names its stages: descriptors, encoders, a search and re-rankers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from cbirlib._utils.typing import Image
from cbirlib._utils.validation import check_range, check_weights, get_option
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.distances.custom import DistanceFunction
from cbirlib.retrieval.encoders import BinSelector, Whitener
from cbirlib.retrieval.named_distances import DISTANCES, WHITENED_DISTANCES
from cbirlib.retrieval.neighbours import ExactSearch
from cbirlib.retrieval.stages import Encoder, NeighbourSearch, Reranker

type Descriptor = Callable[[Image], ArrayLike | LocalFeatures]
"""A function from a photo to a vector of fixed length, or to its local features."""


class FactoryCall(NamedTuple):
    """The call of `make_method`, `fuse` or `reranked` that made a method, for saved indexes."""

    factory: str
    arguments: tuple[Any, ...]
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Part:
    """One descriptor of a method, and how its output is compared.

    Attributes
    ----------
    descriptor
        A function from an image of shape (height, width, 3) to a vector.
    distance
        A distance's name, or a function of two vectors.
    weight
        The factor of this part's distance in the method's sum.
    keep
        The fraction of the bins that is compared. Below 1, class labels select them.
    encoders
        Stages that transform the descriptor's output first.
    """

    descriptor: Descriptor
    distance: str | DistanceFunction = "l1"
    weight: float = 1
    keep: float = 1
    encoders: tuple[Encoder, ...] = ()

    def __post_init__(self) -> None:
        if not callable(self.descriptor):
            raise TypeError(f"descriptor must be a function of an image, got {self.descriptor!r}.")
        if check_range("keep", self.keep, 0, 1) == 0:
            raise ValueError("keep is the fraction of the bins to compare, so it must be above 0.")
        if not callable(self.distance):
            names = {name: name for name in DISTANCES}
            spelling = str(self.distance).replace("-", "_").replace(" ", "_")
            object.__setattr__(self, "distance", get_option("distance", spelling, names))

    @property
    def metric(self) -> DistanceFunction:
        """The function that compares two encoded vectors."""
        return self.distance if callable(self.distance) else DISTANCES[self.distance]

    @property
    def all_encoders(self) -> tuple[Encoder, ...]:
        """`encoders`, followed by those that `keep` and `distance` imply."""
        encoders = self.encoders
        if self.keep < 1:
            encoders += (BinSelector(self.keep),)
        if isinstance(self.distance, str) and self.distance in WHITENED_DISTANCES:
            encoders += (Whitener(use_roots=self.distance == "whitened_roots"),)
        return encoders


@dataclass(frozen=True)
class Method:
    """A way to rank photos. By default, by the weighted sum of its parts' distances.

    Attributes
    ----------
    name
        What tables and messages call it.
    parts
        Its descriptors, with their distances and weights.
    scaled
        With several parts, divide each distance by its mean over the collection before adding.
    search
        The neighbour search.
    rerankers
        The stages that revise the search's results, in order.
    text_encoder
        A function from a text to a vector in the descriptor's space, if there is one.
    origin
        The call that made the method.
    """

    name: str
    parts: tuple[Part, ...]
    scaled: bool = True
    search: NeighbourSearch = field(default_factory=ExactSearch)
    rerankers: tuple[Reranker, ...] = ()
    text_encoder: Callable[[str], ArrayLike] | None = None
    origin: FactoryCall | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not self.parts:
            raise ValueError("parts must hold at least one Part.")
        check_weights(self.weights, len(self.parts))

    @property
    def descriptors(self) -> list[Descriptor]:
        return [part.descriptor for part in self.parts]

    @property
    def weights(self) -> list[float]:
        return [part.weight for part in self.parts]

    @property
    def stages(self) -> list[Any]:
        """Every encoder, the search and every re-ranker."""
        encoders = [encoder for part in self.parts for encoder in part.all_encoders]
        return [*encoders, self.search, *self.rerankers]

    @property
    def options(self) -> Mapping[str, Any]:
        """The keyword arguments that `make_method` was given."""
        return self.origin.options if self.origin and self.origin.factory == "make_method" else {}

    @property
    def uses_labels(self) -> bool:
        return any(part.keep < 1 for part in self.parts)

    def __repr__(self) -> str:
        options = "".join(
            f", {name}={getattr(value, '__name__', repr(value))}"
            for name, value in self.options.items()
        )
        return f"Method({self.name!r}{options})"
