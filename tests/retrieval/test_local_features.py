"""A descriptor with a variable number of keypoints passes through the index and its saved file."""

from dataclasses import dataclass

import numpy as np
import pytest

import cbirlib as cbir
from cbirlib.descriptors.local_features import LocalFeatures
from cbirlib.retrieval.stages import Stage


def describe_bright_pixels(image):
    rows, columns = np.nonzero(image[::8, ::8].min(axis=2) > 200)
    return LocalFeatures(np.c_[columns, rows].astype(np.float32), image[8 * rows, 8 * columns])


@dataclass
class SumPooling(Stage):
    def fit(self, features, context):
        pass

    def transform(self, features):
        return np.array([row.descriptors.sum(axis=0) for row in features], dtype=np.float32)


def test_local_features_are_saved_and_loaded(starter, tmp_path):
    method = cbir.Method("bright", (cbir.Part(describe_bright_pixels, encoders=(SumPooling(),)),))
    index = cbir.build_index(starter.subset(range(0, 193, 8)), method)
    index.save(tmp_path / "index")
    loaded = cbir.load_index(tmp_path / "index", method=method)
    assert min(len(row.keypoints) for row in loaded.features[0]) == 0
    for actual, expected in zip(loaded.features[0], index.features[0], strict=True):
        np.testing.assert_array_equal(actual.keypoints, expected.keypoints)
        np.testing.assert_array_equal(actual.descriptors, expected.descriptors)
    assert loaded.search(starter.paths[1]).paths == index.search(starter.paths[1]).paths


def test_local_features_without_an_encoder_are_refused(starter):
    with pytest.raises(ValueError, match="encoder that aggregates"):
        cbir.build_index(starter.subset([0, 1]), describe_bright_pixels)
