"""Skip a test where bubblewrap cannot run. CI must have it."""

import os
from functools import cache

import pytest

from cbirlib.teaching.grading.sandbox import Sandbox

_find_fault = cache(Sandbox().find_fault)


def require_sandbox():
    if fault := _find_fault():
        stop = pytest.fail if os.environ.get("CBIRLIB_REQUIRE_ALL") else pytest.skip
        stop(f"needs a sandbox, but {fault}")
