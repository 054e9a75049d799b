"""Indexes saved by release 0.1.0 open and search. The fixture files are never regenerated."""

import json

import numpy as np
import pytest

import cbirlib as cbir
from tests.paths import RELEASED_DATA

EXPECTED_RESULTS = json.loads((RELEASED_DATA / "first-results.json").read_text(encoding="utf-8"))


def mean_colour(image):
    return image.mean(axis=(0, 1))


CUSTOM_METHODS = {
    "own": mean_colour,
    "fused": cbir.fuse("moments", "ehd", weights=(2, 1)),
    "reranked": cbir.reranked(cbir.make_method("hsv", bins=(4, 2, 2))),
}


@pytest.mark.parametrize("name", EXPECTED_RESULTS)
def test_released_index_opens_with_all_its_content(name, starter):
    path = RELEASED_DATA / f"format1-{name}.cbir"
    index = cbir.load_index(path, method=CUSTOM_METHODS.get(name))

    with np.load(path) as members:
        header = json.loads(members["cbirlib-index"].tobytes())
        for part_index, features in enumerate(index.features):
            np.testing.assert_array_equal(features, members[f"features/{part_index}"])
    assert index.photos.names == header["photos"]["names"]
    assert index.photos.labels.tolist() == header["photos"]["labels"]
    assert index.search(1, n=3).names == EXPECTED_RESULTS[name]

    photos = starter.subset(map(starter.find, index.photos.names))
    rebuilt = cbir.build_index(photos, index.method)
    assert index.photos.paths == photos.paths
    for query in (photos.paths[3], starter.paths[1]):
        assert index.search(query, 5).paths == rebuilt.search(query, 5).paths
