"""Directories that tests read."""

import os
from pathlib import Path

import pytest

PROJECT_ROOT = Path(__file__).resolve().parents[1]
RELEASED_DATA = PROJECT_ROOT / "tests" / "data" / "released"
SHARED_DATA = PROJECT_ROOT.parent / "shared" / "data"


def require_shared_data():
    """Return the directory of test collections that the project may not ship. CI must have it."""
    if not SHARED_DATA.is_dir():
        stop = pytest.fail if os.environ.get("CBIRLIB_REQUIRE_ALL") else pytest.skip
        stop(f"needs the test collections in {SHARED_DATA}")
    return SHARED_DATA
