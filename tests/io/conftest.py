import pytest


@pytest.fixture(autouse=True)
def use_empty_cache(cache):
    return cache
