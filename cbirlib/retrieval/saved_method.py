"""A method as a saved index records it: the call that makes it, and a probe of its output.

A file holds no code, and its features must be comparable with a new query's. So it also records
the method's output for a fixed test image, which loading computes again.
"""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats, Image
from cbirlib.descriptors.versions import DECODER_VERSION
from cbirlib.io.images import INDEX_MAX_SIDE, read_image
from cbirlib.retrieval.features import FeatureTable, is_local, stack_rows
from cbirlib.retrieval.fingerprint import (
    compute_fingerprint,
    get_descriptor_version,
    get_stage_versions,
)
from cbirlib.retrieval.method import FactoryCall, Method
from cbirlib.retrieval.methods.embeddings import refuse_image
from cbirlib.retrieval.pipeline import Pipeline
from cbirlib.retrieval.registry import fuse, make_method, reranked
from cbirlib.retrieval.workers import extract_row

_FACTORIES: dict[str, Callable[..., Method]] = {
    factory.__name__: factory for factory in (make_method, fuse, reranked)
}
_PROBE_TOLERANCE = 1e-3
"""Processors round differently; a changed descriptor or weight moves the values far more."""


def serialise_method(method: Method) -> dict[str, Any]:
    """Return the `method` field of a saved index's header."""
    call = json.loads(json.dumps(method, default=_convert_to_json))
    try:
        fingerprint = compute_fingerprint(method)
        is_named = fingerprint is not None and fingerprint == compute_fingerprint(
            rebuild_method(call)
        )
    except TypeError, ValueError:
        is_named = False
    return {
        "name": method.name,
        "call": call,
        "named": is_named,
        "stage_versions": get_stage_versions(method),
        "descriptors": identify_descriptors(method),
    }


def identify_descriptors(method: Method) -> list[str | None]:
    """Return each descriptor's name, options and version as text, or None for a user's function."""
    return [
        f"{compute_fingerprint(descriptor)} {version} {DECODER_VERSION}"
        if (version := get_descriptor_version(descriptor))
        else None
        for descriptor in method.descriptors
    ]


def rebuild_method(call: dict[str, Any]) -> Method:
    """Repeat a serialised `FactoryCall`."""
    arguments = [rebuild_method(a) if isinstance(a, dict) else a for a in call["arguments"]]
    options = {name: tuple(v) if isinstance(v, list) else v for name, v in call["options"].items()}
    return _FACTORIES[call["factory"]](*arguments, **options)


def probe_descriptors(method: Method) -> list[FeatureTable]:
    """Return each part's features of the test image. Given embeddings have none."""
    if refuse_image in method.descriptors:
        return []
    return [stack_rows([extract_row(make_test_image(), each)]) for each in method.descriptors]


def summarise_probe(table: FeatureTable) -> Floats:
    """Return the values to compare: for local features, only the descriptor's dimension.

    Which keypoints are detected depends on the processor's rounding.
    """
    return np.array(table[0].descriptors.shape[1:], dtype=float) if is_local(table) else table


def probe_distances(pipeline: Pipeline, test_features: list[FeatureTable]) -> list[Floats]:
    """Return the distances to every photo from the test image, and from the first photo."""
    is_global = test_features and not any(map(is_local, test_features))
    batches = [pipeline.encode(test_features)] if is_global else []
    batches.append(pipeline.select(np.array([0])))
    return [np.nan_to_num(pipeline.compute_distances(batch)[0], posinf=0) for batch in batches]


def match_probes(actual: list[Floats], expected: list[Floats]) -> bool:
    """Return whether two lists of probe outputs agree, to within rounding."""
    return len(actual) == len(expected) and all(
        a.shape == b.shape
        and np.abs(a - b).sum(dtype=float) <= _PROBE_TOLERANCE * np.abs(b).sum(dtype=float) + 1e-5
        for a, b in zip(actual, expected, strict=True)
    )


def make_test_image() -> Image:
    """Return gradients, stripes, greys and speckle. Saved files depend on these exact pixels."""
    y, x = np.mgrid[:480, :640]
    colours = np.stack([x * 2 // 5, y // 2, (x + 2 * y) // 3], axis=-1)
    stripes = np.choose((x // 80 + y // 60) % 6, [x // 4, y // 5, (x + y) // 6, (x - y) // 7, 0, 0])
    speckle = (x * x * 31 + y * y * 17 + x * y) % 23 * (y > 240)
    pixels = (colours + (stripes % 2 * 70 + speckle)[..., None]) % 256
    pixels[:, :100] = pixels[:, :100, 1:2]
    return read_image(pixels.astype(np.uint8), max_side=INDEX_MAX_SIDE)


def _convert_to_json(value: Any) -> Any:
    if isinstance(value, Method):
        return (value.origin or FactoryCall("make_method", (value.name,), {}))._asdict()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return getattr(value, "__name__", str(value))  # a distance's name, or a path
