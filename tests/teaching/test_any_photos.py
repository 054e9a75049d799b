"""Every lesson runs to its end on collections that are unlike the starter photos."""

import os
import shutil

import pytest

from cbirlib.teaching import build
from cbirlib.teaching.explorer import Explorer
from tests.paths import require_shared_data
from tests.teaching.execution import run_lesson

pytestmark = pytest.mark.skipif(
    not os.environ.get("CBIRLIB_REQUIRE_ALL"),
    reason="runs every lesson three more times; set CBIRLIB_REQUIRE_ALL=1, as CI does",
)


@pytest.fixture(scope="session", params=["flat", "two classes", "flowers"])
def collection_directory(request, tmp_path_factory):
    flowers = require_shared_data() / "flowers"
    if request.param == "flowers":
        return flowers
    directory = tmp_path_factory.mktemp("photos")
    paths = sorted(flowers.glob("*/*.jpg"))
    is_flat = request.param == "flat"
    for path in paths[::18][:30] if is_flat else [*paths[:4], *paths[-3:]]:
        target = directory / path.name if is_flat else directory / path.parent.name / path.name
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, target)
    return directory


@pytest.mark.parametrize("source", build.find_sources(), ids=lambda source: source.stem)
def test_lesson_finishes(source, collection_directory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CBIRLIB_COLLECTION", str(collection_directory))
    widgets = [item for item in run_lesson(source, verify=False) if isinstance(item, Explorer)]
    assert widgets
    assert [widget.error_message for widget in widgets if widget.error_message] == []
