import io
import zipfile

import nbformat
import pytest

from cbirlib.teaching.grading import submissions
from cbirlib.teaching.grading.submissions import read_submissions
from tests.teaching.notebooks import make_notebook

CONTENT = nbformat.writes(make_notebook("x = 1")).encode()
STEMS = ["03_colour_histograms"]


def make_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(params=["directory", "zip"])
def read(request, tmp_path):
    def write_and_read(files):
        path = tmp_path / "export"
        if request.param == "zip":
            path.write_bytes(make_zip(files))
        for name, content in files.items() if request.param == "directory" else []:
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content)
        return read_submissions(path, STEMS)

    return write_and_read


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("ada/lesson03/work.ipynb", "ada"),
        ("Zoë O'Neil_4711_assignsubmission_file_/03 (1).ipynb", "Zoë O'Neil"),
        ("Ada King_4711_assignsubmission_file_03_colour_histograms.ipynb", "Ada King"),
        ("week 3/Ada King_4711_assignsubmission_file/work.ipynb", "Ada King"),
        ("kingada_4711_99123_03_colour_histograms-1.ipynb", "kingada"),
        ("kingada_LATE_4711_99123_work.ipynb", "kingada"),
        ("submissions/ada.IPYNB", "ada"),
        ("ada_king_03_colour_histograms (1).ipynb", "ada_king"),
        ("ada.ipynb.json", "ada"),
        ("03_colour_histograms (1).ipynb", "03_colour_histograms (1)"),
    ],
)
def test_student_is_identified(read, name, student):
    (submission,) = read({name: b"\xef\xbb\xbf" + CONTENT})
    assert (submission.student.name, submission.sources) == (student, ["x = 1"])


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["week 3/ada/a.ipynb", "week 3/bob.ipynb"], ["ada", "bob"]),
        (["ada/03_colour_histograms.ipynb", "ada/04_edge_histogram.ipynb"], ["ada", "ada"]),
    ],
)
def test_single_top_directory_of_zip_is_class_or_student(tmp_path, names, expected):
    (tmp_path / "a.zip").write_bytes(make_zip(dict.fromkeys(names, CONTENT)))
    assert [item.student.name for item in read_submissions(tmp_path / "a.zip", STEMS)] == expected


def test_namesakes_stay_apart(read):
    files = {f"Ada_{number}_assignsubmission_file/a.ipynb": CONTENT for number in (1, 2)}
    assert [item.student.name for item in read(files)] == ["Ada 1", "Ada 2"]


def test_nested_zip_is_read_and_clutter_is_ignored(read):
    inner = make_zip({"a.ipynb": CONTENT, ".ipynb_checkpoints/a.ipynb": CONTENT, "a.jpg": b""})
    found = read({"ada/work.zip": inner, "__MACOSX/ada/a.ipynb": b"", "index.html": b""})
    assert [str(item.path) for item in found] == ["ada/work.zip/a.ipynb"]


def test_student_without_readable_notebook_is_reported(read, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_NOTEBOOK_BYTES", 1000)
    found = read(
        {"a/x.pdf": b"%PDF", "b/x.ipynb": b"[]", "c/x.zip": b"PK", "d/x.ipynb": CONTENT * 100}
    )
    faults = {item.student.name: item.fault for item in found}
    assert "not a Jupyter" in faults["a"] and "damaged" in faults["b"]
    assert "zip" in faults["c"] and "limit" in faults["d"]


def test_link_to_another_submission_is_not_followed(tmp_path):
    (tmp_path / "ada.ipynb").write_bytes(CONTENT)
    (tmp_path / "bob.ipynb").symlink_to("ada.ipynb")
    assert [item.sources for item in read_submissions(tmp_path, STEMS)] == [["x = 1"], []]
