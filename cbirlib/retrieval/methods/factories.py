"""Helpers for the functions that make a method from keyword options."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from inspect import Parameter, signature
from typing import Any

from cbirlib._utils.validation import check_integer, check_range
from cbirlib.distances.custom import DistanceFunction
from cbirlib.reranking import ALPHA, MAX_ALPHA
from cbirlib.retrieval.diffusion import Diffusion
from cbirlib.retrieval.method import Descriptor, Method, Part
from cbirlib.retrieval.neighbours import ExactSearch
from cbirlib.retrieval.quantised_search import QuantisedSearch

type MethodFactory = Callable[..., Method]

MAX_NEIGHBOURS = 200


def make_method_factory(
    name: str, descriptor: Descriptor, distance: str | DistanceFunction, keep: float = 1
) -> MethodFactory:
    """Return a one-part method's factory, with the descriptor's options, `distance` and `keep`."""

    def make(
        *, distance: str | DistanceFunction = distance, keep: float = keep, **options: Any
    ) -> Method:
        if options:
            check_options(name, options, descriptor, make)
        configured = partial(descriptor, **options) if options else descriptor
        return Method(name, (Part(configured, distance, keep=keep),))

    return make


def add_diffusion(method: Method, neighbours: int | None = None, alpha: float = ALPHA) -> Method:
    """Return the method with diffusion as its last stage, in place of any that it had."""
    if neighbours is not None:
        neighbours = check_integer("neighbours", neighbours, high=MAX_NEIGHBOURS)
    diffusion = Diffusion(neighbours, check_range("alpha", alpha, 0, MAX_ALPHA))
    others = [stage for stage in method.rerankers if not isinstance(stage, Diffusion)]
    search = QuantisedSearch() if type(method.search) is ExactSearch else method.search
    return replace(method, search=search, rerankers=(*others, diffusion))


def check_options(name: str, options: Mapping[str, Any], *functions: Callable[..., Any]) -> None:
    """Raise ValueError for an option that is not an optional parameter of any of `functions`."""
    known = [
        parameter.name
        for function in functions
        for parameter in signature(function).parameters.values()
        if parameter.default is not Parameter.empty or parameter.kind is Parameter.KEYWORD_ONLY
    ]
    for option in options:
        if option not in known:
            raise ValueError(
                f"The method {name} has no option {option!r}; it has {', '.join(known) or 'none'}."
            )
