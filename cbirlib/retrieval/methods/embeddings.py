"""The method for embeddings that were computed outside cbirlib."""

from typing import NoReturn

from cbirlib._utils.typing import Image
from cbirlib.distances.custom import DistanceFunction
from cbirlib.reranking import ALPHA
from cbirlib.retrieval.method import Method, Part
from cbirlib.retrieval.methods.factories import MethodFactory, add_diffusion

EMBEDDINGS_METHOD = "embeddings"


def refuse_image(image: Image) -> NoReturn:
    """Stand in for the descriptor that made the embeddings, which cbirlib does not have."""
    raise ValueError(
        "The method embeddings cannot describe an image. Give build_index the collection's "
        "embeddings, and search with an indexed photo or with a vector (embedding=...)."
    )


def make_embeddings_method(
    *,
    distance: str | DistanceFunction = "cosine",
    rerank: bool = False,
    neighbours: int | None = None,
    alpha: float = ALPHA,
) -> Method:
    """Given vectors, compared by `distance`. See `reranked` for `neighbours` and `alpha`."""
    method = Method(EMBEDDINGS_METHOD, (Part(refuse_image, distance),))
    return add_diffusion(method, neighbours, alpha) if rerank else method


METHOD_FACTORIES: dict[str, MethodFactory] = {EMBEDDINGS_METHOD: make_embeddings_method}
