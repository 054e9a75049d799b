"""Fixtures that create image files."""

import io

import numpy as np
import PIL.Image
import pytest


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    """An empty cache for each test."""
    directory = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("CBIRLIB_CACHE", str(directory))
    return directory


@pytest.fixture
def encode():
    """Return a function that encodes random pixels as an image file."""

    def encode(kind="JPEG", *, seed=0, size=(48, 32), **options):
        pixels = np.random.default_rng(seed).integers(0, 256, (*size[::-1], 3), dtype=np.uint8)
        file = io.BytesIO()
        PIL.Image.fromarray(pixels).save(file, kind, **options)
        return file.getvalue()

    return encode


@pytest.fixture
def create_image_directory(tmp_path, encode):
    """Return a function that writes a different image under each name."""

    def create_image_directory(*names, directory="photos"):
        root = tmp_path / directory
        for seed, name in enumerate(names):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(encode(seed=seed))
        return root

    return create_image_directory
