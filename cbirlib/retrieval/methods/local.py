"""The methods that find the same object by local features. Taught in lessons 15 and 16."""

from copy import replace
from functools import partial

from cbirlib._utils.validation import check_integer
from cbirlib.descriptors.correlogram import auto_correlogram
from cbirlib.descriptors.covariance import covariance_descriptor
from cbirlib.descriptors.sift import KEYPOINT_LIMIT, MAX_KEYPOINTS, extract_root_sift
from cbirlib.retrieval.local.aggregation import TfIdfSearch, VladEncoder
from cbirlib.retrieval.local.asmk import AsmkSearch
from cbirlib.retrieval.local.global_search import GlobalPartsSearch
from cbirlib.retrieval.local.verification import GeometricVerification, VerifiedFirst
from cbirlib.retrieval.local.vocabulary import MAX_WORD_COUNT, MIN_BRANCHING
from cbirlib.retrieval.method import Descriptor, Method, Part
from cbirlib.retrieval.methods.factories import MethodFactory, add_diffusion

MAX_VLAD_WORD_COUNT = 256
MAX_SHORTLIST_SIZE = 1000
INSTANCE_ALPHA = 0.7
"""Below the ensemble's, because an object has fewer photos than a class."""


def make_bovw(*, words: int | None = None, max_keypoints: int = MAX_KEYPOINTS) -> Method:
    """Bag of visual words, with tf-idf and an inverted file.

    `words` is the size of the vocabulary, rounded to a square. By default it is one for every 16
    descriptors of the collection. `max_keypoints` applies to each photo.
    """
    part = Part(_make_descriptor(max_keypoints), "cosine")
    return Method("bovw", (part,), search=TfIdfSearch(_check_word_count(words)))


def make_vlad(*, words: int = 64, max_keypoints: int = MAX_KEYPOINTS) -> Method:
    """VLAD of `words` × 128 values, compared by the cosine distance."""
    encoder = VladEncoder(check_integer("words", words, high=MAX_VLAD_WORD_COUNT))
    return Method("vlad", (Part(_make_descriptor(max_keypoints), "cosine", encoders=(encoder,)),))


def make_asmk(*, words: int | None = None, max_keypoints: int = MAX_KEYPOINTS) -> Method:
    """The aggregated selective match kernel. The options are those of `bovw`."""
    part = Part(_make_descriptor(max_keypoints), "cosine")
    return Method("asmk", (part,), search=AsmkSearch(_check_word_count(words)))


def make_instance(
    *, shortlist: int = 50, rerank: bool = True, max_keypoints: int = MAX_KEYPOINTS
) -> Method:
    """Colour statistics and verified RootSIFT matches, then diffusion.

    `shortlist` is the number of ASMK's nearest photos that are verified, besides the 30 nearest
    by colour. `rerank=False` leaves out the diffusion.
    """
    parts = (
        Part(covariance_descriptor, "whitened", weight=3),
        Part(auto_correlogram, "whitened_roots"),
        Part(_make_descriptor(max_keypoints), "cosine"),
    )
    verification = GeometricVerification(
        check_integer("shortlist", shortlist, 0, MAX_SHORTLIST_SIZE)
    )
    method = Method("instance", parts, search=GlobalPartsSearch(), rerankers=(verification,))
    if rerank:
        method = add_diffusion(method, alpha=INSTANCE_ALPHA)
    return replace(method, rerankers=(*method.rerankers, VerifiedFirst()))


def _make_descriptor(max_keypoints: int) -> Descriptor:
    if check_integer("max_keypoints", max_keypoints, high=KEYPOINT_LIMIT) == MAX_KEYPOINTS:
        return extract_root_sift
    return partial(extract_root_sift, max_keypoints=max_keypoints)


def _check_word_count(words: int | None) -> int | None:
    return (
        None if words is None else check_integer("words", words, MIN_BRANCHING**2, MAX_WORD_COUNT)
    )


METHOD_FACTORIES: dict[str, MethodFactory] = {
    "bovw": make_bovw,
    "vlad": make_vlad,
    "asmk": make_asmk,
    "instance": make_instance,
}
