"""The named methods, and the functions that make and combine methods."""

from collections.abc import Sequence
from dataclasses import replace
from inspect import getfullargspec
from typing import Any

from cbirlib._utils.validation import check_weights, get_option
from cbirlib.reranking import ALPHA
from cbirlib.retrieval.approximate import make_approximate
from cbirlib.retrieval.method import Descriptor, FactoryCall, Method
from cbirlib.retrieval.methods import beyond, embeddings, local, papers, standard
from cbirlib.retrieval.methods.factories import add_diffusion, check_options, make_method_factory
from cbirlib.retrieval.neighbours import ExactSearch

DEFAULT_METHOD = "ensemble"

METHOD_FACTORIES = {
    **papers.METHOD_FACTORIES,
    **standard.METHOD_FACTORIES,
    **beyond.METHOD_FACTORIES,
    **embeddings.METHOD_FACTORIES,
    **local.METHOD_FACTORIES,
}

type MethodLike = str | Descriptor | Method


def make_method(
    method: MethodLike = DEFAULT_METHOD, *, approximate: bool = False, **options: Any
) -> Method:
    """Make a named method with some options changed, or a method around your own descriptor.

    Parameters
    ----------
    method
        A method's name, or a function from an image of shape (height, width, 3) to a vector.
    approximate
        Search a faiss inverted file, not every photo. Each distance must be Euclidean or cosine.
    options
        A method with one descriptor takes `distance` (a name or your own function), `keep`, and
        that descriptor's options. Your own descriptor is compared by "l1" by default.

    Returns
    -------
    The method, for `build_index`.

    Examples
    --------
    >>> make_method("area", bins=(4, 4, 4), border=0.2, keep=0.5, distance="l1")
    Method('area', bins=(4, 4, 4), border=0.2, keep=0.5, distance='l1')
    >>> def mean_colour(image):
    ...     return image.mean(axis=(0, 1))
    >>> make_method(mean_colour)
    Method('mean_colour')
    """
    if approximate:
        exact = make_method(method, **options)
        arguments = (exact if isinstance(method, Method) else exact.name,)
        origin = FactoryCall("make_method", arguments, options | {"approximate": True})
        return replace(make_approximate(exact), origin=origin)
    if isinstance(method, Method):
        check_options(method.name, options)
        return method
    if callable(method):
        name = getattr(getattr(method, "func", method), "__name__", "your descriptor")
        factory = make_method_factory(name, method, "l1")
    else:
        factory = get_option("method", method, METHOD_FACTORIES)
    if not getfullargspec(factory).varkw:
        check_options(str(method), options, factory)
    made = factory(**options)
    return replace(made, origin=FactoryCall("make_method", (made.name,), options))


def fuse(*methods: MethodLike, weights: Sequence[float] | None = None) -> Method:
    """Make a method that adds several methods' distances, each divided by its mean.

    Parameters
    ----------
    methods
        Anything that `make_method` takes, with an exact search and no re-ranking.
    weights
        One non-negative factor for each method; by default all 1.

    Returns
    -------
    A method with all their parts.

    Examples
    --------
    >>> fuse("hsv", "ehd", weights=(2, 1))
    Method('hsv+ehd')
    """
    inputs = tuple(make_method(method) for method in methods)
    for method in inputs:
        if method.rerankers:
            raise ValueError(
                f"fuse() requires methods without re-ranking, got {method.name}; pass rerank=False."
            )
        if not method.scaled or type(method.search) is not ExactSearch:
            raise ValueError(
                f"fuse() requires methods with an exact search and mean scaling, got {method.name}."
            )
    factors = [1] * len(inputs) if weights is None else check_weights(weights, len(inputs)).tolist()
    parts = tuple(
        replace(part, weight=factor * part.weight / sum(method.weights))
        for method, factor in zip(inputs, factors, strict=True)
        for part in method.parts
    )
    origin = FactoryCall("fuse", inputs, {"weights": factors})
    return Method("+".join(method.name for method in inputs), parts, origin=origin)


def reranked(method: MethodLike, *, neighbours: int | None = None, alpha: float = ALPHA) -> Method:
    """Make a method that re-ranks another's results by diffusion on the neighbour graph.

    Parameters
    ----------
    method
        Anything that `make_method` takes.
    neighbours
        How many of its nearest photos each photo may link to; by default 20, or fewer in a
        collection of under 200.
    alpha
        The fraction of its score that a photo passes on. The nearer to 1, the further it spreads.

    Returns
    -------
    The method, with "-reranked" after its name.

    Examples
    --------
    >>> reranked(make_method("hsv"), neighbours=10)
    Method('hsv-reranked')
    """
    method = make_method(method)
    return replace(
        add_diffusion(method, neighbours, alpha),
        name=f"{method.name}-reranked",
        origin=FactoryCall("reranked", (method,), {"neighbours": neighbours, "alpha": alpha}),
    )
