import io
import re
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import PIL.Image
import pytest

import cbirlib as cbir
from cbirlib.charts import chart, draw_photo
from cbirlib.histograms import hsv_histogram, region_histograms
from cbirlib.retrieval import workers
from cbirlib.teaching import Picture, choose_scored_photos, show, sweeps
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, slider, steps
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.panels import Meters
from cbirlib.teaching.searcher import Searcher, get_searcher, region_index
from cbirlib.teaching.widgets.pacing import SliderPacer
from cbirlib.teaching.widgets.upload import CHUNK_BYTES
from tests.teaching.uploads import upload_file


def make_search_explorer(photos):
    searcher = Searcher(cbir.build_index(photos, "ycbcr+ehd"))
    controls = {"query": PhotoPicker(photos, "cat", upload=True), "w": slider("Weight", 1, 0, 5)}
    return Explorer("Search", lambda query, w: searcher.panels(query, 5, (w, w)), controls)


def list_positions(widget):
    return [int(found) for found in re.findall(r'data-position="(\d+)"', widget.view.html)]


def test_a_click_makes_a_result_the_query(starter):
    widget = make_search_explorer(starter)
    widget.view._handle_custom_msg({"position": 40}, [])
    assert widget.controls["query"].value == 40
    assert widget.view.html.split("data-position=")[1].startswith('"40"')


def test_an_upload_stays_in_the_menu_and_can_be_repeated(starter):
    widget = make_search_explorer(starter)
    picker, initial_html = widget.controls["query"], widget.view.html
    for _ in range(2):
        upload_file(picker, "a.jpg", starter.paths[9].read_bytes())
        assert "your photo" in widget.view.html and list_positions(widget)[0] == 9
        widget.click(starter.find("cat"))
        assert widget.view.html == initial_html
    assert len(picker.menu.options) == len(starter) + 1
    picker.menu.label = "a.jpg (uploaded)"
    assert "your photo" in widget.view.html and list_positions(widget)[0] == 9


def test_an_upload_of_several_chunks_arrives_intact(starter):
    pixels = np.random.default_rng(0).integers(0, 256, (500, 500, 3), dtype=np.uint8)
    file = io.BytesIO()
    PIL.Image.fromarray(pixels).save(file, "PNG")
    assert file.tell() > CHUNK_BYTES
    picker = PhotoPicker(starter, "cat", upload=True)
    upload_file(picker, "noise.png", file.getvalue())
    assert np.array_equal(picker.value, pixels)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ({"size": 5, "offset": 0}, "Cannot read"),
        ({"size": 250_000_001, "offset": 0}, "limit of 250 MB"),
        ({"size": 10, "offset": 5}, "interrupted"),
    ],
)
def test_a_failed_upload_names_its_cause_and_changes_nothing(starter, header, expected):
    picker = PhotoPicker(starter, "cat", upload=True)
    picker.upload._handle_custom_msg({"id": "1", "name": "a.txt"} | header, [b"words"])
    assert "a.txt" in picker.upload.error_message and expected in picker.upload.error_message
    assert picker.value == starter.find("cat")
    upload_file(picker, "a.jpg", starter.paths[9].read_bytes())
    assert picker.upload.error_message == "" and picker.value.ndim == 3


def test_pickers_follow_the_collection_menu_with_one_redraw(starter):
    collection, calls = CollectionMenu(starter, "produce"), []
    controls = {
        "photos": collection,
        "first": PhotoPicker(collection, ["bison", "kiwi-03"]),
        "second": PhotoPicker(collection, "watermelon-40"),
    }

    def draw(photos, first, second):
        calls.append((photos.names[first], photos.names[second]))
        return []

    Explorer("Two pickers", draw, controls)
    collection.menu.value = "starter"
    assert collection.value is starter
    assert calls == [
        ("kiwi/kiwi-03.jpg", "watermelon/watermelon-40.jpg"),
        ("animals/bison.jpg", starter.names[0]),
    ]


def test_positions_stay_aligned_when_indexing_skips_an_unreadable_file(starter, tmp_path):
    for name, path in zip("abc", starter.paths, strict=False):
        (tmp_path / f"{name}.jpg").write_bytes(path.read_bytes())
    collection = CollectionMenu(cbir.load_collection(tmp_path))
    (tmp_path / "a.jpg").write_text("overwritten after the directory was listed")
    widget = Explorer(
        "Search",
        lambda photos, query: get_searcher(photos, "hsv").panels(query, 1),
        {"photos": collection, "query": PhotoPicker(collection, "b")},
    )
    assert widget.controls["query"].menu.label == "b.jpg"
    assert re.findall(r'alt="([^"]+)"', widget.view.html) == ["b.jpg", "c.jpg"]


def test_a_single_class_gets_a_gallery_and_no_mean(starter):
    html = make_search_explorer(starter.subset(range(8))).view.html
    assert html.count("<img") == 6 and "mean of" not in html


def test_an_upload_stays_selected_in_another_collection(starter):
    collection = CollectionMenu(starter)
    picker = PhotoPicker(collection, "cat", upload=True)
    upload_file(picker, "a.jpg", starter.paths[9].read_bytes())
    collection.menu.value = "clothing"
    assert picker.menu.label == "a.jpg (uploaded)" and picker.value.ndim == 3


def test_the_menu_reaches_both_the_users_photos_and_the_starter_photos(starter, monkeypatch):
    monkeypatch.setenv("CBIRLIB_COLLECTION", str(starter.root / "fish"))
    collection = CollectionMenu(cbir.load_collection())
    picker = PhotoPicker(collection, "bison")
    assert collection.menu.value == "your photos" and collection.value.labels is None
    collection.menu.value = "starter"
    assert collection.value.names[picker.value] == "animals/bison.jpg"
    assert "your photos" in CollectionMenu(starter).menu.options
    assert "your photos" not in CollectionMenu(cbir.load_collection(), scored=True).menu.options


def test_scored_photos_are_the_users_only_if_they_can_be_scored(starter, capsys):
    assert choose_scored_photos(starter) is starter and capsys.readouterr().out == ""
    labels = np.array(["a"] * 20 + ["b"] * 10 + ["rare"] * 4 + [""] * 6)
    photos = replace(starter.subset(range(40)), labels=labels)
    assert choose_scored_photos(photos).names == starter.names[:30]
    assert "30 of your 40" in capsys.readouterr().out
    for unscorable in replace(photos, labels=None), photos.subset(range(1, 40)):
        assert choose_scored_photos(unscorable, "clothing").root.name == "clothing"
        assert 'built-in "clothing" photos, not yours' in capsys.readouterr().out


def test_an_index_is_reused_for_its_own_collection_and_rebuilt_for_another(starter):
    index, fish = cbir.build_index(starter, "hsv", bins=(2, 2, 2)), starter.subset(range(30, 40))
    assert get_searcher(starter, index).index is index
    assert get_searcher(fish, index) is get_searcher(fish, index)
    assert np.array_equal(get_searcher(fish, index).index.features[0], index.features[0][30:40])


@pytest.mark.parametrize(("limit", "expected_count"), [(12, 12), (11, 24)])
def test_a_sweep_reads_each_photo_once_unless_there_are_too_many(
    starter, cache, monkeypatch, limit, expected_count
):
    reader = Mock(wraps=workers.read_image_file)
    monkeypatch.setattr(workers, "read_image_file", reader)
    monkeypatch.setattr(sweeps, "MAX_PRELOADED_PHOTO_COUNT", limit)
    photos, choices = starter.subset(range(12)), [(2, 2, 2), (4, 4, 2), (8, 4, 3)]
    sweep = sweeps.OptionSweep("hsv", "bins", choices, distance="l1")
    for bins in choices[:2]:
        expected = [hsv_histogram(photos.image(position), bins=bins) for position in range(12)]
        assert np.allclose(sweep.get_searcher(photos, bins).index.features[0], expected)
    assert reader.call_count == expected_count


def test_a_button_redraws_once_however_many_controls_it_sets():
    controls, calls = {"a": slider("A", 0, 0, 9), "b": slider("B", 0, 0, 9)}, []

    def set_both():
        controls["a"].value, controls["b"].value = 3, 4

    widget = Explorer(
        "Sum", lambda a, b: calls.append((a, b)) or [], controls, buttons={"": set_both}
    )
    widget.buttons[0].click()
    assert calls == [(0, 0), (3, 4)]


def test_an_unexpected_error_replaces_the_old_results_and_is_raised():
    widget = Explorer("Inverse", lambda x: [f"value {1 / x}"], {"x": slider("X", 2, 0, 9)})
    with pytest.raises(ZeroDivisionError):
        widget.controls["x"].value = 0
    assert "division by zero" in widget.view.html and "value" not in widget.view.html
    assert not widget.view.is_busy


def test_a_slider_reports_only_on_release_while_its_redraws_are_slow():
    quick, stepped = slider("N", 1, 1, 9), steps("Bins", [1, 2], 1)
    pacer = SliderPacer([quick, stepped])
    pacer.record_initial(5)
    assert quick.continuous_update and not stepped.continuous_update
    pacer.record(quick, 5)
    pacer.record(quick, 0.01)
    pacer.record(stepped, 0.01)
    assert not quick.continuous_update and stepped.continuous_update
    for _ in range(2):
        pacer.record(quick, 0.01)
    assert quick.continuous_update


def test_the_still_has_the_settings_and_the_photos_but_no_buttons(starter):
    still = make_search_explorer(starter)._repr_mimebundle_()["text/html"]
    assert "Query: animals/cat.jpg · Weight: 1" in still and "Run All Cells" in still
    assert still.count("<img") == 6 and "<button" not in still


def test_weights_of_zero_get_a_message(starter):
    widget = make_search_explorer(starter)
    widget.controls["w"].value = 0
    assert "every weight at 0" in widget.view.html


def test_photos_with_no_labels_get_a_gallery_and_no_score(starter):
    html = make_search_explorer(replace(starter, labels=None)).view.html
    assert html.count("<img") == 6 and "Precision" not in html


def test_weighting_stored_distances_equals_weighting_the_histograms(starter):
    weights = (0, 1, 2, 0.5, 5)
    searcher = Searcher(region_index(starter, region_histograms, "chi_squared"))
    index = cbir.build_index(starter, "area-all", weights=weights)
    _, hits = searcher.panels(3, 10, weights)
    assert hits.distances == pytest.approx(index.search(3).distances, rel=1e-4)
    assert searcher.compute_precision(10, weights) == pytest.approx(
        cbir.evaluate(index).precision(10)
    )


def test_the_score_at_new_weights_equals_an_evaluation_over_several_blocks():
    photos = cbir.load_collection("produce")
    searcher = Searcher(cbir.build_index(photos, "ycbcr+ehd"))
    expected = cbir.evaluate(cbir.build_index(photos, "ycbcr+ehd", weights=(3, 1))).precision(7)
    assert searcher.compute_precision(7, (3, 1)) == pytest.approx(expected)


def test_names_stay_text_in_every_panel():
    name = r"<b>$\oops$"
    figure, axes = chart(name)
    draw_photo(axes, np.zeros((2, 2)), name)
    panels = (
        name,
        [Picture(np.zeros((2, 2)), name), Meters({name: 1})],
        pd.DataFrame({name: [name]}),
    )
    html = show(*panels, figure).html
    assert "<b>$" not in html and html.count("&lt;b&gt;$") == 7
