"""Lesson 14 on a student's own photos: labels last, files are safe, and names stay text."""

import shutil
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

import cbirlib as cbir
from cbirlib._utils.resources import NOTEBOOKS
from cbirlib.teaching import build
from cbirlib.teaching.lessons import lesson14 as lesson
from cbirlib.teaching.lessons.lesson14 import exercises
from cbirlib.teaching.lessons.lesson14.clicks import LOG_PATH, list_labels

HTML_LABEL = "<b>cats</b> & $x^$"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def phone(tmp_path, starter):
    """Fourteen photos with no classes, a black pixel and a damaged file."""
    directory = tmp_path / "phone"
    directory.mkdir()
    for number, position in enumerate([*range(7), *range(60, 67)]):
        shutil.copy(starter.paths[position], directory / f"IMG_{number:02}.JPG")
    PIL.Image.new("L", (1, 1)).save(directory / "pocket.png")
    (directory / "empty.jpg").touch()
    return directory


def run_lesson(**settings):
    """The student copy's variables, after a run with some of its settings changed."""
    names = {"__name__": "__main__"}
    for cell in build.make_student_copy(NOTEBOOKS / "source" / "14_your_own_collection.py").cells:
        if cell.cell_type == "code":
            code = cell.source
            for name, value in settings.items():
                code = code.replace(f"{name} = ", f"{name} = {value!r}  # ", 1)
            exec(code, names)
    return names


def click(directory, label, positions):
    widget = lesson.labeller(cbir.load_collection(directory))
    widget.controls["typed"].value = label
    for position in positions:
        widget.click(position)
    return widget


def get_labels(directory, **options):
    return list_labels(lesson.with_clicks(cbir.load_collection(directory, **options)))


def read_files(directory):
    return {path: path.read_bytes() for path in Path(directory).rglob("*") if path.is_file()}


def test_an_unlabelled_folder_is_searched_and_gets_no_report_of_other_photos(phone, capsys):
    names = run_lesson(FOLDER=str(phone), SAVE_IN="project")
    assert "NOT YOURS" in capsys.readouterr().out
    assert len(names["index"]) == len(cbir.load_index("project/photos.cbir")) == 15
    with pytest.raises(ValueError, match="no classes"):
        cbir.load_collection(phone, labels="project/labels.csv")
    assert not Path("project/report.html").exists()


def test_a_partly_labelled_folder_from_clicks_to_report(phone):
    before = read_files(phone)
    click(phone, HTML_LABEL, range(6))
    click(phone, "=1+1", [7, 8, 9, 10, 14])
    click(phone, "alone", [13])
    names = run_lesson(FOLDER=str(phone), FINISHED=True, SAVE_IN="project", TITLE=HTML_LABEL)

    assert sorted(names["scored"].labels) == [HTML_LABEL] * 6 + ["=1+1"] * 5
    assert not set(names["mine"].queries) & set(names["practice"])
    page = Path("project/report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;cats&lt;/b&gt; &amp; $x^$" in page and "<b>cats" not in page
    assert "12 of 15 photos have a class" in page and "11 photos were scored" in page
    assert "These are the final queries" in page and page.count('src="') == page.count('src="data:')
    assert repr(names["mine"].gain_over(names["rivals"]["hsv"])) in page
    assert list_labels(cbir.load_collection(phone, labels="project/labels.csv")) == get_labels(
        phone
    )
    assert ",=1+1" not in Path("project/labels.csv").read_text(encoding="utf-8")
    assert read_files(phone) == before

    saved = read_files("project")
    arguments = [names[name] for name in ("index", "mine", "rivals")]
    assert "already exists" in lesson.hand_in("project", *arguments, title="", findings="").html
    assert read_files("project") == saved


def test_a_report_of_the_practice_queries_says_that_it_is_a_draft(phone):
    rows = "".join(f"img_{number:02};{'ab'[number // 7]}\n" for number in range(12))
    Path("labels.csv").write_text("File;Class\n" + rows, encoding="utf-8")
    run_lesson(FOLDER=str(phone), LABELS="labels.csv", SAVE_IN="draft")
    assert "This is a draft" in Path("draft/report.html").read_text(encoding="utf-8")


def test_nothing_is_handed_in_that_leaves_out_new_labels(phone):
    names = run_lesson(FOLDER=str(phone))
    click(phone, "cats", range(6))
    arguments = [names[name] for name in ("index", "mine", "rivals")]
    assert "latest labels" in lesson.hand_in("project", *arguments, title="", findings="").html
    assert not Path("project").exists()


def test_the_overview_counts_earlier_clicks(phone):
    click(phone, "cats", range(6))
    assert "6 of 15 photos have a class" in lesson.overview(cbir.load_collection(phone)).html


def test_a_second_click_undoes_and_letter_case_makes_no_new_class(phone):
    click(phone, "Cats", [0, 1, 2])
    click(phone, " cats ", [3, 1])
    assert "Type a class" in click(phone, "", [0]).view.html
    assert get_labels(phone)[:5] == ["Cats", "", "Cats", "Cats", ""]


def test_clicks_follow_their_photos(phone, starter):
    click(phone, "cats", [0, 1, 2])
    moved = phone.rename(phone.with_name("moved"))
    (moved / "IMG_00.JPG").unlink()
    shutil.copy(starter.paths[100], moved / "IMG_01.JPG")  # another photo of the same name
    assert get_labels(moved)[:3] == ["", "cats", ""]


def test_a_later_edit_of_the_table_wins_over_a_click(phone):
    click(phone, "cats", [0, 1])
    Path("labels.csv").write_text("file,class\nIMG_00.JPG,dogs\n", encoding="utf-8")
    assert get_labels(phone, labels="labels.csv")[:3] == ["dogs", "cats", ""]


def test_a_click_that_was_cut_short_loses_no_other(phone):
    click(phone, "cats", [0, 1])
    LOG_PATH.write_bytes(LOG_PATH.read_bytes()[:-5])
    click(phone, "cats", [2])
    assert get_labels(phone)[:3] == ["cats", "", "cats"]


def test_a_click_that_cannot_be_saved_says_so(phone):
    widget = click(phone, "cats", [])
    (phone / "IMG_00.JPG").unlink()
    widget.click(0)
    assert "was not saved" in widget.view.html


def test_labelling_one_more_photo_moves_at_most_one_query_across(starter):
    def final(photos):
        return {photos.names[position] for position in lesson.split_queries(photos)[1]}

    for count in range(20, 40):
        assert (
            len(final(starter.subset(range(count))) - final(starter.subset(range(count + 1)))) <= 1
        )
    assert np.array_equal(np.sort(np.hstack(lesson.split_queries(starter))), np.arange(193))


def test_clicks_outlast_dropping_the_subfolders(phone):
    for directory, pattern in ("2025", "IMG_0*"), ("2026", "IMG_1*"):
        (phone / directory).mkdir()
        for file in list(phone.glob(pattern)):
            file.rename(phone / directory / file.name)
    click(phone, "cats", [0])
    photos = lesson.with_clicks(lesson.without_labels(cbir.load_collection(phone)))
    assert list_labels(photos) == ["cats"] + [""] * 14


def test_what_the_prose_suggests_runs(starter):
    names = run_lesson()
    assert not list(Path().iterdir())

    def hues(image):
        return exercises.vivid_hues(cbir.colour.rgb_to_hsv(image), 12)

    photos = starter.subset(range(0, 193, 8))
    for method in hues, cbir.fuse(names["my_method"], "ehd"), cbir.fuse(names["my_method"], "lbp"):
        index = cbir.build_index(photos, method)
        index.save("own.cbir")
        again = cbir.load_index("own.cbir", method=method)
        assert again.search(0).names == index.search(0).names


def hand_in(names, directory="project", findings=""):
    arguments = [names[name] for name in ("index", "mine", "rivals")]
    return lesson.hand_in(directory, *arguments, title="", findings=findings).html


@pytest.fixture
def labelled(phone):
    """The lesson's variables after a run with ten photos labelled."""
    click(phone, "cats", range(5))
    click(phone, "dogs", range(7, 12))
    return run_lesson(FOLDER=str(phone))


@pytest.mark.parametrize(("label", "positions"), [("cats", [5, 6]), ("dogs", [0])])
def test_scores_from_earlier_labels_are_not_handed_in(labelled, phone, label, positions):
    click(phone, label, positions)
    assert "latest labels" in hand_in(labelled)
    labelled["index"] = cbir.build_index(lesson.with_clicks(labelled["loaded"]))
    assert "latest labels" in hand_in(labelled)
    assert not Path("project").exists()


def test_later_edit_wins_between_the_exported_table_and_the_clicks(labelled, phone):
    hand_in(labelled)
    table = Path("project/labels.csv")
    click(phone, "birds", [1, 5])  # after the export, without loading it
    assert get_labels(phone, labels=table)[:6] == ["cats", "birds", "cats", "cats", "cats", "birds"]

    table.write_bytes(table.read_bytes().replace(b"IMG_00.JPG,cats", b"IMG_00.JPG,"))
    assert get_labels(phone, labels=table)[:6] == ["", "birds", "cats", "cats", "cats", "birds"]
    widget = lesson.labeller(cbir.load_collection(phone, labels=table))
    widget.controls["typed"].value = "dogs"
    widget.click(0)
    assert get_labels(phone, labels=table)[0] == "dogs"


def test_log_of_release_0_1_0_is_read(phone):
    size = (phone / "IMG_00.JPG").stat().st_size
    LOG_PATH.write_text(f'\n{{"file": "IMG_00.JPG", "bytes": {size}, "was": "", "class": "cats"}}')
    assert get_labels(phone)[0] == "cats"
    Path("labels.csv").write_text("file,class\nIMG_00.JPG,\nIMG_01.JPG,dogs\n")
    assert get_labels(phone, labels="labels.csv")[:2] == ["", "dogs"]


def test_class_is_renamed_or_merged(phone):
    click(phone, "cats", [0])
    widget = click(phone, "ctas", [1, 2])
    widget.controls["new_name"].value = "Cats"
    widget.buttons[0].click()
    assert get_labels(phone)[:4] == ["cats", "cats", "cats", ""]
    widget.controls["new_name"].value = "Cats"
    widget.buttons[0].click()
    assert get_labels(phone)[:4] == ["Cats", "Cats", "Cats", ""]


def test_findings_are_markdown_with_html_as_text(labelled):
    hand_in(labelled, findings="\nI tried:\n- edges\n- <script>hues</script>\n")
    page = Path("project/report.html").read_text(encoding="utf-8")
    assert "<li>edges</li>" in page and "&lt;script&gt;hues" in page


def test_exported_table_loads_whatever_the_file_names(phone):
    for number, name in enumerate([" space.jpg", "#hash.jpg", "=a;b,c.jpg"]):
        (phone / f"IMG_0{number}.JPG").rename(phone / name)
    click(phone, "NA", range(6))
    click(phone, "007", range(7, 12))
    run_lesson(FOLDER=str(phone), SAVE_IN="project")
    assert list_labels(cbir.load_collection(phone, labels="project/labels.csv")) == get_labels(
        phone
    )


def test_error_in_a_descriptor_shows_its_line_and_cause_alone(starter):
    def my_descriptor(image):
        return np.concatenate([image.mean(), image.std()])

    with pytest.raises(ValueError) as raised:
        cbir.build_index(starter, my_descriptor)
    (shown,) = raised.value._render_traceback_()
    assert "`return np.concatenate([image.mean(), image.std()])`" in shown
    assert "zero-dimensional arrays" in shown and len(shown) < 300
