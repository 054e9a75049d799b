"""Fixtures for tests with, and without, the `deep` extra."""

import importlib.util
import os
import sys

import pytest


@pytest.fixture(scope="session")
def transformers():
    if not all(map(importlib.util.find_spec, ["torch", "transformers"])):
        stop = pytest.fail if os.environ.get("CBIRLIB_REQUIRE_ALL") else pytest.skip
        stop("needs the deep extra")
    return importlib.import_module("transformers")


@pytest.fixture
def without_deep_extra(monkeypatch):
    """Make torch and transformers fail to import, and hide any network that is already loaded."""
    from cbirlib.descriptors import networks

    # A None entry in sys.modules would also break SciPy's check for torch arrays.
    class Blocker:
        @staticmethod
        def find_spec(name, path, target=None):
            if name in ("torch", "transformers"):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    for name in ("torch", "transformers"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setattr(sys, "meta_path", [Blocker, *sys.meta_path])
    monkeypatch.setattr(networks, "_call_cached", networks._call_cached.__wrapped__)
