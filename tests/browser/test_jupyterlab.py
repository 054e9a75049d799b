"""Lesson 00 and the shared widgets in a real browser. The tests share one server and one page."""

import os
import re

import numpy as np
import PIL.Image
import pytest
from playwright.sync_api import expect

from cbirlib._utils.resources import STARTER
from cbirlib.teaching import build
from tests.browser.jupyterlab import CHROMIUM, open_lesson

PRESS_MS = 100


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("CBIRLIB_REQUIRE_ALL") else pytest.skip
        stop("needs chromium on PATH, or its path in CBIRLIB_CHROMIUM")
    directory, name = tmp_path_factory.mktemp("lab"), f"{build.find_sources()[0].stem}.ipynb"
    with open_lesson(directory, name, command=("cbirlib", "lab", "work")) as lesson:
        lesson.run_all()
        yield lesson


@pytest.fixture
def widget(lesson):
    return lesson.widgets.first


def open_widget(lesson, source):
    """Run a new cell that ends in a widget, and return that widget once it has drawn."""
    widget = lesson.append_cell(source).locator(".cbirlib-frame")
    expect(widget.locator(".cbirlib-view")).not_to_be_empty()
    widget.scroll_into_view_if_needed()
    return widget


def find_centres(locator):
    boxes = locator.evaluate_all("(all) => all.map((e) => e.getBoundingClientRect().toJSON())")
    return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]


def test_the_lesson_runs_with_no_error_and_hides_its_stills(lesson, widget):
    expect(widget.locator("img").first).to_be_visible()
    assert lesson.page.get_by_text(re.compile("Traceback|Error displaying")).count() == 0
    expect(lesson.page.locator(".cbirlib-still").first).to_be_hidden()


def test_a_slider_changes_the_gallery_and_leaves_no_gap(lesson, widget):
    slider = widget.locator(".widget-slider").first
    lesson.drag(slider, 1)
    maximum = int(float(slider.locator(".noUi-handle").get_attribute("aria-valuemax")))
    expect(widget.locator("img")).to_have_count(maximum + 1)
    tall = widget.bounding_box()["height"]
    lesson.drag(slider, 0.12)
    lesson.page.wait_for_function(
        "([widget, tall]) => widget.offsetHeight < tall / 2", arg=[widget.element_handle(), tall]
    )


def test_a_click_makes_a_result_the_query(widget):
    result = widget.locator("[data-position]").nth(2)
    position = result.get_attribute("data-position")
    result.click(delay=PRESS_MS)
    expect(widget.locator("[data-position]").first).to_have_attribute("data-position", position)


def test_every_control_works_from_the_keyboard(lesson, widget):
    keyboard = lesson.page.keyboard
    widget.get_by_label("Query").focus()
    with lesson.expect_redraw(widget):
        keyboard.press("ArrowDown")
    keyboard.press("Tab")
    with lesson.page.expect_file_chooser():
        keyboard.press("Enter")
    keyboard.press("Tab")
    expect(widget.get_by_label("Method")).to_be_focused()
    keyboard.press("Tab")
    with lesson.expect_redraw(widget):
        keyboard.press("ArrowRight")
    for key in "Enter", "Space":
        widget.locator("[data-position]").first.focus()
        keyboard.press("Tab")
        position = lesson.page.evaluate("document.activeElement.dataset.position")
        keyboard.press(key)
        expect(widget.locator("[data-position]").first).to_have_attribute("data-position", position)


def test_a_large_upload_works_twice_and_stays_in_the_menu(lesson, widget, tmp_path):
    pixels = np.asarray(PIL.Image.open(STARTER / "animals" / "panda.jpg").resize((4000, 3000)))
    noise = np.random.default_rng(0).integers(-8, 9, pixels.shape, dtype=np.int16)
    path = tmp_path / "phone.jpg"
    noisy = PIL.Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))
    noisy.save(path, quality=99, subsampling=0)
    assert path.stat().st_size > 12_400_000

    images = widget.locator("img")
    for _ in range(2):
        lesson.upload_file(widget, path)
        expect(images.first).to_have_attribute("alt", "your photo")
        expect(images.nth(1)).to_have_attribute("alt", "animals/panda.jpg")
        images.nth(1).click()
        expect(images.first).to_have_attribute("alt", "animals/panda.jpg")
    widget.get_by_label("Query").select_option(label="phone.jpg (uploaded)")
    expect(images.first).to_have_attribute("alt", "your photo")


def test_an_unreadable_upload_names_its_cause(lesson, widget, tmp_path):
    (path := tmp_path / "<b>.jpg").write_text("words")
    lesson.upload_file(widget, path)
    expect(widget.locator(".cbirlib-upload")).to_contain_text("⚠ <b>.jpg:")


def test_the_query_menu_follows_the_collection_menu(widget):
    widget.get_by_label("Query").select_option(label="animals/cat.jpg")
    expect(widget.locator("img").first).to_have_attribute("alt", "animals/cat.jpg")
    widget.get_by_label("Collection").select_option(label="produce")
    widget.get_by_label("Query").select_option(label="kiwi/kiwi-02.jpg")
    expect(widget.locator("img").first).to_have_attribute("alt", "kiwi/kiwi-02.jpg")


def test_an_exercise_fails_and_then_passes(lesson):
    answer = next(
        filter(build.is_exercise, build.read_source(build.find_sources()[0]).cells)
    ).source
    heading = re.search(r"def \w+\(", answer)[0]
    wrong = re.sub("# BEGIN SOLUTION.*# END SOLUTION", "return 0", answer, flags=re.DOTALL)
    expect(lesson.run_cell(heading, wrong).get_by_role("status")).to_contain_text("Not yet")
    expect(lesson.run_cell(heading, answer).get_by_role("status")).to_contain_text("Right")


def test_a_slow_widget_shows_that_it_is_working_and_skips_superseded_values(lesson, tmp_path):
    release_file = tmp_path / "release"
    widget = open_widget(
        lesson,
        "import os, time\n"
        "from cbirlib.teaching.controls import steps\n"
        "from cbirlib.teaching.explorer import Explorer\n"
        "drawn = []\n"
        "def draw(x):\n"
        "    drawn.append(x)\n"
        "    time.sleep(0.4)\n"
        f"    while x and not os.path.exists({str(release_file)!r}):\n"
        "        time.sleep(0.1)\n"
        "    return [f'drawn {drawn}']\n"
        "Explorer('Slow', draw, {'x': steps('x', range(10), 0)})",
    )
    lesson.drag(widget.locator(".widget-slider"), 1, steps=10)
    expect(widget.get_by_text("Working…")).to_be_visible()
    release_file.touch()
    expect(widget.locator(".cbirlib-view")).to_have_text("drawn [0, 9]")
    expect(widget.get_by_text("Working…")).to_be_hidden()


def test_the_labeller_keeps_every_quick_click(lesson):
    widget = open_widget(
        lesson,
        "from cbirlib.teaching.lessons import lesson14\n"
        "import dataclasses\n"
        "unlabelled = dataclasses.replace(starter_photos().subset(range(21)), labels=None)\n"
        "lesson14.labeller(unlabelled)",
    )
    with lesson.expect_redraw(widget):
        widget.get_by_label("Class", exact=True).fill("beasts")
    tiles = widget.locator("[data-position]")
    tiles.last.scroll_into_view_if_needed()
    tiles.first.click(delay=PRESS_MS)  # It also activates the cell, which may scroll the page.
    labelled = widget.locator("img[alt$=', right']")
    expect(labelled).to_have_count(1)
    # Each press starts while the redraw of the click before it is on its way.
    for x, y in find_centres(tiles)[1:]:
        lesson.page.mouse.click(x, y, delay=PRESS_MS)
    expect(labelled).to_have_count(21)


def test_a_double_click_marks_a_result_wrong(lesson):
    widget = open_widget(
        lesson,
        "from cbirlib.teaching.lessons import lesson12\n"
        "lesson12.feedback_explorer(cbir.build_index(starter_photos(), 'hsv'))",
    )
    mouse = lesson.page.mouse
    # The last tile is among the next results, so the first click moves it to the other gallery.
    for tile in widget.locator("[data-position]").nth(2), widget.locator("[data-position]").last:
        position = tile.get_attribute("data-position")
        image = widget.locator(f"[data-position='{position}'] img")
        tile.hover()
        for click_count, mark in (1, "right"), (2, "wrong"):
            mouse.down(click_count=click_count)
            lesson.page.wait_for_timeout(PRESS_MS)
            mouse.up(click_count=click_count)
            expect(image).to_have_attribute("alt", re.compile(f", {mark}$"))


def test_why_explains_the_result_on_screen_at_the_current_weights(lesson):
    widget = open_widget(
        lesson,
        "from cbirlib.teaching.lessons import lesson08\n"
        "lesson08.weights_explorer(cbir.build_index(starter_photos(), 'ycbcr+ehd'))",
    )
    widget.locator(".widget-slider", has_text="w2").locator(".noUi-handle").focus()
    with lesson.expect_redraw(widget):
        lesson.page.keyboard.press("ArrowLeft")
    query, tile = widget.locator("img").first, widget.locator(".cbirlib-tile").nth(3)
    query_name, name = query.get_attribute("alt"), tile.locator("[title]").get_attribute("title")
    distance = re.search(r"#3 · (\S+)", tile.inner_text())[1]
    tile.get_by_text("why?").click(delay=PRESS_MS)
    why = widget.locator(".cbirlib-why")
    expect(why).to_contain_text(f"{name} is result #3.")
    expect(why).to_contain_text(f"its distance of {distance} comes")
    expect(query).to_have_attribute("alt", query_name)
    label = why.get_by_text("non-directional")
    assert label.evaluate("(label) => label.scrollWidth <= label.clientWidth")


def test_a_gallery_outside_any_widget_has_why_buttons(lesson):
    widget = open_widget(lesson, "cbir.build_index(starter_photos(), 'hsv').search(0, 3)")
    widget.get_by_text("why?").last.click()
    expect(widget.locator(".cbirlib-why")).to_contain_text("is result #3.")
    widget.get_by_role("button", name="Close the explanation").click()
    expect(widget.locator(".cbirlib-why")).to_have_count(0)


def test_a_restart_makes_the_controls_inactive(lesson, widget):
    lesson.execute_command("docmanager:save")
    lesson.call_session("restartKernel")
    expect(widget.get_by_text(re.compile("kernel has restarted.*Run All Cells"))).to_be_visible()
    assert widget.get_by_label("Method").evaluate("(menu) => menu.closest('[inert]') !== null")


def test_a_return_visit_shows_the_still_and_can_resume(lesson):
    lesson.execute_command("docmanager:save")
    lesson.call_session("shutdown")
    lesson.page.reload()
    lesson.wait_until_idle()
    error = lesson.page.get_by_text("model not found").first
    expect(error).to_be_attached()
    expect(error).to_be_hidden()
    still = lesson.page.locator(".cbirlib-still").first
    expect(still.locator("img").first).to_be_visible()
    expect(still.get_by_text("Run All Cells")).to_be_visible()

    lesson.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 2")
    lesson.execute_command("notebook:run-all-above")
    expect(lesson.widgets.first.locator("img").first).to_be_visible()
    expect(still).to_be_hidden()


def test_typed_text_searches_on_enter(lesson):
    widget = open_widget(
        lesson,
        "from cbirlib.teaching.lessons import lesson19\n"
        "lesson19.explore_text_search(cbir.load_collection())",
    )
    prompt = widget.get_by_label("Prompt")
    for text, expected in [("Sandals", "shoes"), (" ", "text is empty")]:
        prompt.clear()
        prompt.press_sequentially(text)
        prompt.press("Enter")
        expect(widget.locator(".cbirlib-view")).to_contain_text(expected)
