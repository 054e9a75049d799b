"""The region control in a real browser."""

import os

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.jupyterlab import CHROMIUM, open_lesson

SOURCE = """
from cbirlib.teaching import load_built_in
from cbirlib.teaching.controls import PhotoPicker
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.widgets.region import RegionPicker

query = PhotoPicker(load_built_in("cartons"), "oatly-oat-milk-01")
controls = {"query": query, "region": RegionPicker(query)}
Explorer("Region", lambda query, region: [" ".join(map(str, region))], controls)
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("CBIRLIB_REQUIRE_ALL") else pytest.skip
        stop("needs chromium on PATH, or its path in CBIRLIB_CHROMIUM")
    directory = tmp_path_factory.mktemp("region")
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(SOURCE)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), directory / "a.ipynb")
    with open_lesson(directory, "a.ipynb") as lesson:
        lesson.run_all()
        yield lesson


def test_the_box_follows_the_pointer_the_arrow_keys_and_the_fields(lesson):
    page = lesson.page
    view, photo = page.locator(".cbirlib-view"), page.locator(".cbirlib-region .photo")
    expect(view).to_have_text("0 0 348 348")

    def read_region():
        return [int(value) for value in view.inner_text().split()]

    bounds = photo.locator("img").bounding_box()
    for fraction, action in (0.75, page.mouse.down), (0.25, page.mouse.up):
        x, y = bounds["x"] + fraction * bounds["width"], bounds["y"] + fraction * bounds["height"]
        page.mouse.move(x, y, steps=3)
        action()
    expect(view).not_to_have_text("0 0 348 348")
    left, top, right, bottom = read_region()
    assert [left, top, right, bottom] == pytest.approx([87, 87, 261, 261], abs=2)

    photo.press("ArrowRight")
    expect(view).to_have_text(f"{left + 9} {top} {right + 9} {bottom}")
    photo.press("Shift+ArrowUp")
    expect(view).to_have_text(f"{left + 9} {top} {right + 9} {bottom - 9}")

    field = page.get_by_label("right", exact=True)
    field.fill("9999")
    field.press("Tab")
    expect(view).to_have_text(f"{left + 9} {top} 348 {bottom - 9}")
    expect(field).to_have_value("348")

    page.get_by_label("Query").select_option(index=0)
    expect(view).to_have_text("0 0 348 348")
