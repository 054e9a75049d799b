import hypothesis
import pytest

from tests.fixtures import cache, create_image_directory, encode  # noqa: F401
from tests.networks import transformers, without_deep_extra  # noqa: F401
from tests.paths import require_shared_data

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40)
hypothesis.settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    return require_shared_data()


@pytest.fixture(scope="session")
def starter():
    import cbirlib

    return cbirlib.load_collection()


@pytest.fixture(scope="session")
def corel(shared_data):
    import cbirlib

    return cbirlib.load_collection(shared_data / "corel1k")
