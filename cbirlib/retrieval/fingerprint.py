"""Describe library descriptors and methods as text, for cache keys and saved indexes."""

import json
import os
from collections.abc import Sequence
from dataclasses import fields
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any
lazy from importlib.metadata import distributions

import numpy as np

from cbirlib._utils.introspection import get_library_name
from cbirlib.descriptors.versions import DECODER_VERSION, DESCRIPTOR_VERSIONS
from cbirlib.distances import Distance
from cbirlib.io.cache import compute_digest, format_file_stamp
from cbirlib.retrieval.features import FeatureTable, hash_rows
from cbirlib.retrieval.method import Descriptor, Method, Part
from cbirlib.retrieval.stages import Stage

_DECODER_PACKAGES = ("imagecodecs", "pillow", "pillow_heif", "tifffile")


def compute_fingerprint(value: object) -> str | None:
    """Return a descriptor or method with all its options as JSON, or None if it has user code.

    Examples
    --------
    >>> from cbirlib.histograms import hsv_histogram
    >>> compute_fingerprint(partial(hsv_histogram, bins=(4, 4, 4)))
    '["cbirlib.histograms.hsv_histogram", [], {"bins": [4, 4, 4]}]'
    >>> compute_fingerprint(lambda image: image.mean()) is None
    True
    """
    try:
        return json.dumps(value, default=_convert_to_json, sort_keys=True)
    except TypeError:
        return None


def get_descriptor_version(descriptor: Descriptor) -> int | None:
    """Return the version of a library descriptor, or None for a user's function."""
    function = descriptor.func if type(descriptor) is partial else descriptor
    version = DESCRIPTOR_VERSIONS.get(get_library_name(function) or "")
    return version if version and compute_fingerprint(descriptor) else None


def get_stage_versions(method: Method) -> dict[str, int]:
    """Return the version of each of the method's stages, by class name."""
    return {type(stage).__name__: stage.version for stage in method.stages}


def get_feature_cache_key(descriptor: Descriptor, root: Path) -> str | None:
    """Return the cache key of the features of the photos below `root`, or None not to cache."""
    if (version := get_descriptor_version(descriptor)) is None:
        return None
    model = Path(str(getattr(descriptor, "keywords", {}).get("model", os.devnull)))
    model_files = sorted(model.iterdir()) if model.is_dir() else []
    stamps = [format_file_stamp(file.stat()) for file in model_files if file.is_file()]
    decoder = DECODER_VERSION, _get_decoder_package_versions()
    return compute_digest(compute_fingerprint(descriptor), version, decoder, stamps, str(root))


def get_state_cache_key(method: Method, features: Sequence[FeatureTable]) -> str | None:
    """Return the cache key of the state that `method` fits on `features`, or None not to cache."""
    if (fingerprint := compute_fingerprint(method)) is None:
        return None
    content = sha256(hash_rows(features)).digest()
    return compute_digest(fingerprint, get_stage_versions(method), content)


def _convert_to_json(value: Any) -> Any:
    if type(value) is partial:
        return [value.func, value.args, value.keywords]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Distance):
        return value.__name__
    if isinstance(value, Method | Part | Stage):
        return [type(value), {f.name: getattr(value, f.name) for f in fields(value) if f.compare}]
    if name := get_library_name(value):
        return name
    raise TypeError


@cache
def _get_decoder_package_versions() -> list[str]:
    return [found.version for name in _DECODER_PACKAGES for found in distributions(name=name)]
