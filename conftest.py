"""Keep every test, doctest and notebook away from the user's own cache and settings."""

import os
import tempfile

import pytest


def pytest_configure(config: pytest.Config) -> None:
    if hasattr(config, "workerinput"):  # an xdist worker inherits the controller's cache
        return
    cache = tempfile.TemporaryDirectory(prefix="cbirlib-tests-")
    config.add_cleanup(cache.cleanup)
    os.environ["CBIRLIB_CACHE"] = cache.name
    os.environ["JUPYTER_RUNTIME_DIR"] = f"{cache.name}/jupyter"  # lists the running servers
    os.environ.pop("CBIRLIB_COLLECTION", None)
    if config.getoption("numprocesses", None):  # OpenMP threads spin while another worker runs
        for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS":
            os.environ.setdefault(variable, "1")


def pytest_collectstart(collector: pytest.Collector) -> None:
    if hasattr(collector, "skip_compare"):  # nbval: a progress bar shows only on a slow day
        collector.skip_compare += ("stderr",)
