import base64
import re
import shutil
import zlib

import nbformat
import pytest
from typer.testing import CliRunner

from cbirlib import lab
from cbirlib.cli import app
from cbirlib.teaching import build
from cbirlib.teaching.authoring.own_lessons import build_own_lessons, create_lesson
from cbirlib.teaching.catalogue import find_lessons
from cbirlib.teaching.grading.batch import grade_submissions
from cbirlib.teaching.progress import report_progress
from tests.teaching.notebooks import find_cell, save_notebook

NAME = "01_brightness.ipynb"
ANSWER = "def bright_fraction(image, threshold): return (image.sum(2) > 3 * threshold).{}()"


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("own")
    for command in "new", "build":
        result = CliRunner().invoke(app, ["lesson", command, str(directory)])
        assert result.exit_code == 0, result.exception
    return directory


def build_edited(directory, monkeypatch, part, old, new):
    monkeypatch.setattr(build, "execute_notebook", lambda notebook, _: notebook)
    create_lesson(directory, "brightness")
    path = directory / part / "01_brightness.py"
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    list(build_own_lessons(directory))
    return find_lessons(directory / "handout")[0].exercises["bright_fraction"]


def test_sample_lesson_has_exercise_question_and_widget(directory):
    text = (directory / "solutions" / NAME).read_text(encoding="utf-8")
    assert "passed all" in text and "Question:" in text and "Its bright pixels</" in text


def test_handout_holds_no_answer(directory):
    (path,) = (directory / "handout").iterdir()
    text = path.read_text(encoding="utf-8")
    text += zlib.decompress(base64.b64decode(re.search(r"[\w+/=]{200,}", text)[0])).decode()
    assert "np.mean(image" not in text and "count_nonzero" not in text


def test_handout_checks_and_names_mistakes(directory):
    namespace = {}
    exec(find_cell(nbformat.read(directory / "handout" / NAME, 4), "load_checks").source, namespace)
    for method, message in ("mean", "passed"), ("sum", "That is a count"), ("all", "are off"):
        exec(ANSWER.format(method), namespace)
        result = namespace["lesson"].check(namespace["bright_fraction"])
        assert message in result.message
    assert "threshold = 100" in result.detail


def test_lab_progress_and_grade_take_the_directory(directory, tmp_path):
    handout = shutil.copytree(directory / "handout", tmp_path / "download")
    for student, method, lessons in ("ada", "mean", directory), ("bob", "sum", handout):
        work = tmp_path / "in" / student
        lab.update_lessons(work, lesson_directory=lessons)
        assert [path.name for path in work.rglob("*.ipynb")] == [NAME]
        notebook = nbformat.read(work / NAME, 4)
        find_cell(notebook, "def bright_fraction").source = ANSWER.format(method)
        save_notebook(notebook, work / NAME)
    assert "    bright_fraction: That is a count" in "\n".join(report_progress(work, handout))
    arguments = tmp_path / "in", tmp_path / "out"
    sheets = grade_submissions(*arguments, lesson_directory=directory, use_sandbox=False)
    assert [sheet.total for sheet in sheets] == [1, 0]
    sheets = grade_submissions(*arguments, use_sandbox=False)
    assert sheets[0].total is None and "--lessons" in sheets[0].marks[0].result.message


def test_custom_comparison_is_handed_out(tmp_path, monkeypatch):
    option = "agrees=lambda actual, expected: np.isclose(abs(actual), expected), praise="
    exercise = build_edited(tmp_path, monkeypatch, "checks", "praise=", option)
    assert exercise.check(lambda image, t: -(image.mean(2) > t).mean()).status == "right"


@pytest.mark.parametrize(
    ("part", "old", "new", "message"),
    [
        ("source", "# END SOLUTION", "", "must be paired"),
        ("source", "SOLUTION", "solution", "no function bright_fraction"),
        ("source", "np.mean(image", "np.sum(image", "fails: That is a count"),
        ("checks", ": count_bright,", ": bright_fraction,", "tells them apart"),
        ("checks", "praise=", "agrees=lambda a, b: bright_fraction and a == b, praise=", "public"),
    ],
)
def test_faulty_lesson_is_not_handed_out(tmp_path, monkeypatch, part, old, new, message):
    with pytest.raises(ValueError, match=message):
        build_edited(tmp_path, monkeypatch, part, old, new)
    assert not (tmp_path / "handout").exists()


def test_second_lesson_gets_next_number(tmp_path):
    create_lesson(tmp_path, "brightness")
    assert create_lesson(tmp_path, "Edge maps")[0].name == "02_edge_maps.py"


def test_unknown_lesson_number_is_an_error():
    with pytest.raises(SystemExit, match="no lesson 77"):
        build.build_lessons([77])
