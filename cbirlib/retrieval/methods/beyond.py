"""The methods that go past the papers. Taught in lessons 12, 13 and 19."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from cbirlib._utils.validation import check_weights
from cbirlib.descriptors import clip, dinov2
from cbirlib.descriptors.covariance import covariance_descriptor
from cbirlib.descriptors.gradients import gradient_histogram
from cbirlib.descriptors.ltp import ltp_histogram
from cbirlib.distances.custom import DistanceFunction
from cbirlib.histograms import area_histogram
from cbirlib.reranking import ALPHA
from cbirlib.retrieval.method import Method, Part
from cbirlib.retrieval.methods.factories import MethodFactory, add_diffusion

ENSEMBLE_PARTS = {
    "covariance": Part(covariance_descriptor, "whitened", weight=4),
    "texture": Part(ltp_histogram, "whitened_roots", weight=3),
    "gradients": Part(gradient_histogram, "whitened_roots", weight=2),
    "colour": Part(
        partial(area_histogram, bins=(18, 3, 3), border=0.25), "whitened_roots", weight=2
    ),
}


def make_ensemble(
    *,
    weights: Sequence[float] | None = None,
    rerank: bool = True,
    neighbours: int | None = None,
    alpha: float = ALPHA,
) -> Method:
    """Four descriptors, whitened, fused and re-ranked, with no labels and no neural network.

    `weights` are for covariance, texture, gradients and colour; by default 4, 3, 2 and 2.
    See `reranked` for `neighbours` and `alpha`.
    """
    parts = tuple(ENSEMBLE_PARTS.values())
    if weights is not None:
        pairs = zip(parts, check_weights(weights, len(parts)).tolist(), strict=True)
        parts = tuple(replace(part, weight=weight) for part, weight in pairs)
    method = Method("ensemble", parts)
    return add_diffusion(method, neighbours, alpha) if rerank else method


def make_dinov2(
    *,
    model: str | Path = dinov2.MODEL,
    distance: str | DistanceFunction = "cosine",
    rerank: bool = True,
    neighbours: int | None = None,
    alpha: float = ALPHA,
) -> Method:
    """Learned features, re-ranked. `model` is a name on the Hugging Face hub, or a directory."""
    method = Method("dinov2", (Part(partial(dinov2.dinov2_features, model=model), distance),))
    return add_diffusion(method, neighbours, alpha) if rerank else method


def make_clip(
    *,
    model: str | Path = clip.MODEL,
    distance: str | DistanceFunction = "cosine",
    rerank: bool = False,
    neighbours: int | None = None,
    alpha: float = ALPHA,
) -> Method:
    """Search by image or by text. Re-ranking helps image queries, but can harm text queries."""
    part = Part(partial(clip.embed_image, model=model), distance)
    method = Method("clip", (part,), text_encoder=partial(clip.embed_text, model=model))
    return add_diffusion(method, neighbours, alpha) if rerank else method


METHOD_FACTORIES: dict[str, MethodFactory] = {
    "ensemble": make_ensemble,
    "dinov2": make_dinov2,
    "clip": make_clip,
}
