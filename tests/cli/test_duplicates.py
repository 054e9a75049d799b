import json
import shutil

import PIL.Image
import pytest


@pytest.fixture
def photos(starter, tmp_path):
    (root := tmp_path / "photos").mkdir()
    shutil.copy(starter.paths[0], root / "a.jpg")
    shutil.copy(starter.paths[1], root / "b.jpg")
    PIL.Image.open(starter.paths[0]).reduce(2).save(root / "c.png")
    return root


def test_groups_are_listed_as_text(run, photos):
    status, output, _ = run("duplicates", photos)
    assert status == 0
    assert output.splitlines() == [
        "Group 1:",
        f"  {photos / 'a.jpg'}",
        f"  {photos / 'c.png'}",
        "1 group of duplicates: 2 of 3 photos.",
    ]


def test_json_and_html_hold_the_groups(run, photos, tmp_path):
    _, output, _ = run("duplicates", photos, "--json", "--html", tmp_path / "copies.html")
    assert json.loads(output) == [[str(photos / "a.jpg"), str(photos / "c.png")]]
    assert (tmp_path / "copies.html").read_text(encoding="utf-8").count("<img") == 2


def test_html_does_not_overwrite_a_photo(run, photos):
    before = (photos / "b.jpg").read_bytes()
    status, *_ = run("duplicates", photos, "--html", photos / "b.jpg")
    assert "is not a report" in status
    assert (photos / "b.jpg").read_bytes() == before
