"""What must hold for every lesson."""

import ast
import importlib
import re

import ipywidgets
import nbformat
import pytest

from cbirlib._utils.resources import NOTEBOOKS, STARTER
from cbirlib.teaching import build
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker
from cbirlib.teaching.exercises import CheckResult
from cbirlib.teaching.explorer import Explorer
from tests.teaching.execution import run_lesson
from tests.teaching.uploads import upload_file

each_lesson = pytest.mark.parametrize(
    "source", build.find_sources(), ids=lambda source: source.stem
)


def package(source):
    return importlib.import_module(f"cbirlib.teaching.lessons.lesson{source.stem[:2]}")


def list_settings(control):
    if isinstance(control, CollectionMenu):  # one other collection, because each needs an index
        return control.menu, "index", [(control.menu.index + 1) % len(control.menu.options)]
    if isinstance(control, PhotoPicker):
        return control.menu, "index", [0, len(control.menu.options) - 1]
    if isinstance(control, ipywidgets.Checkbox):
        return control, "value", [False, True]
    if isinstance(control, ipywidgets.Combobox):
        return control, "value", [control.options[0], control.options[-1]]
    if hasattr(control, "options"):
        count = len(control.options)
        return control, "index", range(count) if count <= 30 else [0, count - 1]
    if hasattr(control, "min"):
        return control, "value", [control.min, control.max]
    return control, "value", [control.value]


def operate_controls(widget):
    """Take every control to its ends and through its options, and click on things."""
    assert not widget.error_message
    for gallery, position in dict(re.findall(r'data-why="(\d+) (\d+)"', widget.view.html)).items():
        widget.ask_why(int(position), int(gallery))
        explanation = widget.view.html.partition('class="cbirlib-why"')[2]
        assert explanation and "⚠" not in explanation, f"{widget.title}: why in gallery {gallery}"
    widget.close_why()
    views = {widget.view.html}
    for name, control in widget.controls.items():
        target, trait, values = list_settings(control)
        start = getattr(target, trait)
        for value in [*values, start]:
            setattr(target, trait, value)
            assert not widget.error_message, f"{widget.title}: {name} at {value}"
            assert not re.search(r">[^<]*\bnan\b", widget.view.html), f"{name} at {value}"
            views.add(widget.view.html)
        if isinstance(control, PhotoPicker) and control.upload is not None:
            upload_file(control, "dog.jpg", (STARTER / "animals" / "dog.jpg").read_bytes())
            assert not widget.error_message and control.value.ndim == 3
    for position in re.findall(r'data-position="(\d+)"', widget.view.html)[1:3]:
        widget.click(int(position))
        assert not widget.error_message
        views.add(widget.view.html)
    for button in widget.buttons:
        button.click()
        assert not widget.error_message
        views.add(widget.view.html)
    assert len(views) > 1, f"nothing changes in {widget.title}"


@each_lesson
def test_the_solutions_pass_and_every_control_works(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = run_lesson(source)
    verdicts = [item for item in shown if isinstance(item, CheckResult)]
    assert len(verdicts) == len(package(source).EXERCISES) >= 3
    assert [verdict for verdict in verdicts if verdict.status != "right"] == []
    questions = {repr(item) for item in shown if repr(item).startswith("Question:")}
    assert len(questions) == len(package(source).QUESTIONS) >= 3

    widgets = [item for item in shown if isinstance(item, Explorer)]
    assert widgets
    for widget in widgets:  # only now, when every later cell has run
        before = widget.view.html
        widget.refresh()
        assert widget.view.html == before
        operate_controls(widget)


@each_lesson
def test_each_usual_mistake_is_named(source):
    for exercise in package(source).EXERCISES:
        assert len(exercise.mistakes) >= 2
        for seed in range(3):
            assert exercise.judge(exercise.answer, seed=seed).status == "right"
            for message, mistake in exercise.mistakes.items():
                verdict = exercise.judge(mistake, seed=seed)
                assert (verdict.status, verdict.message) == ("wrong", message), exercise.name


@each_lesson
def test_the_solutions_pass_on_inputs_they_have_not_seen(source):
    exercises = {exercise.name: exercise for exercise in package(source).EXERCISES}
    names = {"__name__": "__main__"}
    for cell in build.read_source(source).cells:
        if cell.cell_type == "code":
            tree = ast.parse(cell.source)
            kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
            tree.body = [statement for statement in tree.body if isinstance(statement, kinds)]
            exec(compile(tree, source.name, "exec"), names)
    for name, exercise in exercises.items():
        for seed in range(1, 15):
            assert exercise.check(names[name], seed=seed).status == "right", (name, seed)


@each_lesson
def test_an_answer_that_only_calls_the_library_is_refused(source):
    for exercise in package(source).EXERCISES:
        verdict = exercise.check(lambda *arguments, ready=exercise.answer: ready(*arguments))
        assert verdict.status == "wrong" and "ready-made" in verdict.message


@each_lesson
def test_the_copies_match_their_source(source):
    name = f"{source.stem}.ipynb"
    assert nbformat.read(NOTEBOOKS / name, 4) == build.make_student_copy(source)
    assert build.has_same_cells(build.make_solution_copy(source), NOTEBOOKS / "solutions" / name)


@each_lesson
def test_the_student_copy_holds_no_answer(source):
    cells = nbformat.read(NOTEBOOKS / f"{source.stem}.ipynb", 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    text = " ".join(" ".join(cell.source for cell in cells).split())
    answers = re.findall(r"BEGIN SOLUTION(.*?)# END", source.read_text(encoding="utf-8"), re.DOTALL)
    assert text.count("raise NotImplementedError") >= len(answers) >= 3
    for answer in answers:
        assert " ".join(answer.split()).removeprefix("return ") not in text


@each_lesson
def test_stored_outputs_are_small_and_described(source):
    file = NOTEBOOKS / "solutions" / f"{source.stem}.ipynb"
    assert file.stat().st_size < 1_000_000
    for cell in nbformat.read(file, 4).cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            assert "image/png" not in data, "use cbirlib.charts.chart, which has alt text"
            for tag in re.findall(r"<img[^>]*>", data.get("text/html", "")):
                assert re.search(r'alt="[^"]+"', tag)


@each_lesson
def test_links_lead_to_lessons(source):
    links = re.findall(r"\]\(([^):]+)\.ipynb\)", source.read_text(encoding="utf-8"))
    assert set(links) <= {lesson.stem for lesson in build.find_sources()}
