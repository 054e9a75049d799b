import numpy as np
import pytest

import cbirlib


@pytest.fixture(scope="session")
def lire(shared_data):
    """LIRE's vectors for Corel-1K, by descriptor; row n is photo n."""
    with np.load(shared_data / "lire" / "corel1k.npz") as vectors:
        return {name: vectors[name].astype(float) for name in vectors}


@pytest.fixture(scope="session")
def corel_sample(shared_data):
    """Every tenth Corel-1K photo, by number."""
    directory = shared_data / "corel1k"
    return {
        number: cbirlib.read_image(directory / f"{number}.jpg") for number in range(0, 1000, 10)
    }


@pytest.fixture
def noise():
    return lambda height, width: np.random.default_rng(height).integers(
        0, 256, (height, width, 3), dtype=np.uint8
    )
