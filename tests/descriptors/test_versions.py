"""A descriptor's output changes only together with its version, which keys the feature cache.

After raising a version, record the new output with ``python -m tests.descriptors.test_versions``.
"""

import json
from functools import partial
from pkgutil import resolve_name

import numpy as np
import pytest

from cbirlib import make_method
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.descriptors.versions import DECODER_VERSION, DESCRIPTOR_VERSIONS
from cbirlib.io.images import read_image
from cbirlib.retrieval.registry import METHOD_FACTORIES
from cbirlib.retrieval.saved_method import make_test_image
from cbirlib.retrieval.workers import is_library_descriptor
from tests.paths import PROJECT_ROOT

RECORDED_PATH = PROJECT_ROOT / "tests" / "data" / "descriptor-outputs.json"
NETWORKS = ("dinov2", "clip")  # compared with the shipped embeddings in their own tests


def decode_cases(image):
    paths = sorted((PROJECT_ROOT / "tests" / "data" / "cases").glob("[cg]*"))
    return np.concatenate([read_image(path, max_side=64).ravel() for path in paths])


FUNCTIONS = {f"decoder version {DECODER_VERSION}": decode_cases} | {
    f"{name} version {version}": resolve_name(name)
    for name, version in DESCRIPTOR_VERSIONS.items()
    if not any(network in name for network in NETWORKS)
}
FUNCTIONS = {
    key: partial(function, space="hsv", bins=(4, 4, 4)) if ".colour_histogram" in key else function
    for key, function in FUNCTIONS.items()
}


def project_output(function):
    """Return eight fixed random projections of the output for the test image."""
    values = function(make_test_image())
    if isinstance(values, LocalFeatures):
        values = np.r_[values.descriptors.mean(axis=0), values.keypoints.mean(axis=0)]
    values = np.ravel(values).astype(float)
    return np.cos(np.outer(np.arange(8) ** 2, np.arange(len(values)) ** 2 % 1009)) @ values


@pytest.mark.parametrize("key", FUNCTIONS)
def test_output_matches_the_record_for_its_version(key):
    expected = np.array(json.loads(RECORDED_PATH.read_text(encoding="utf-8"))[key])
    error = np.linalg.norm(project_output(FUNCTIONS[key]) - expected)
    assert error <= 1e-3 * np.linalg.norm(expected), "the output changed; raise its version"


@pytest.mark.parametrize("name", METHOD_FACTORIES)
def test_every_named_method_has_versioned_descriptors(name):
    assert all(map(is_library_descriptor, make_method(name).descriptors))


if __name__ == "__main__":
    recorded = json.loads(RECORDED_PATH.read_text(encoding="utf-8"))
    lines = (
        f'"{key}": {recorded.get(key) or [float(f"{v:.6g}") for v in project_output(function)]}'
        for key, function in FUNCTIONS.items()
    )
    RECORDED_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
