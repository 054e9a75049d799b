import re
from dataclasses import replace
from functools import partial

import numpy as np
import PIL.Image
import pytest

import cbirlib as cbir
from cbirlib.histograms import colour_histogram
from cbirlib.regions import mean_colours
from cbirlib.teaching import starter_photo
from cbirlib.teaching.controls import PhotoPicker, slider
from cbirlib.teaching.explain.explanation import why_this_match
from cbirlib.teaching.explain.results import explain_result
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.searcher import Searcher, region_index


@pytest.fixture(scope="module")
def sample(starter):
    return replace(starter, names=starter.names[::8], labels=starter.labels[::8])


def read_percentages(why):
    rows = re.findall(r'>([^<>]+)</div><div style="[^"]*"><b>(\d+)</b>', why._repr_html_())
    return {label: int(number) for label, number in rows}


def describe_brightest(image):
    return image.max(axis=(0, 1)) + image[0, 0] / 7


@pytest.mark.parametrize(
    "method",
    [
        *["hsv", "regions", "area", "regions-all", "area-all", "moments", "ycbcr", "ehd"],
        *["scd", "lbp", describe_brightest, mean_colours, partial(colour_histogram, space="lab")],
        cbir.make_method("area", bins=(3, 2, 5), partition="grid", keep=0.1, distance="cosine"),
        cbir.make_method("area", partition="ellipse", weights=(0, 1, 2, 3, 4), border=0.01),
        cbir.make_method("hsv", bins=(1, 1, 1)),
        cbir.make_method("ycbcr", keep=0.2),
        cbir.make_method("ehd", quantised=True, distance="mpeg7_edge"),
        cbir.make_method("ycbcr+ehd", weights=(1, 3)),
        cbir.make_method("ycbcr+ehd", weights=(0, 2), scaling="none"),
        cbir.make_method("ycbcr+ehd", scaling="paper"),
        cbir.fuse("area", "moments", "ehd", weights=(3, 1, 2)),
    ],
    ids=lambda method: re.sub(r" at 0x\w+", "", str(method)),
)
def test_the_bins_add_up_to_the_distance_that_a_search_gives(sample, method):
    index = cbir.build_index(sample, method)
    for query in 3, starter_photo("horse"), np.zeros((1, 1, 3)):
        why = why_this_match(index, query, 7)
        expected = index.compute_distances(query)[7]
        assert why.distance == pytest.approx(expected, rel=1e-5)
        assert sum(share.bins.sum() for share in why.shares) == pytest.approx(expected, rel=1e-4)
        assert "re-ranking" not in why._repr_html_()
        if expected and len(why.shares) == 1:
            assert sum(read_percentages(why).values()) == pytest.approx(100, abs=4)


def test_a_bin_that_is_not_kept_adds_nothing(sample):
    index = cbir.build_index(sample, "area")
    (share,) = why_this_match(index, 0, 9).shares
    assert set(np.flatnonzero(share.bins)) <= set(index.pipeline.get_selected_bins(0))


def test_a_change_is_attributed_to_its_own_region_colours_and_edge_type(tmp_path):
    blue = np.full((128, 128, 3), (0, 0, 220), dtype=np.uint8)
    PIL.Image.fromarray(blue).save(tmp_path / "blue.png")
    red_centre, striped = blue.copy(), blue.copy()
    red_centre[32:96, 32:96] = 220, 0, 0
    striped[:32, 96::2] = 255

    why = why_this_match(cbir.build_index(tmp_path, "area-all", distance="l1"), red_centre, "blue")
    assert why.shares[0].bins.reshape(5, -1).sum(axis=1) == pytest.approx([0, 0, 0, 0, 0.5])
    assert {name: n for name, n in read_percentages(why).items() if n} == {"red": 50, "blue": 50}

    why = why_this_match(cbir.build_index(tmp_path, "ehd"), striped, tmp_path / "blue.png")
    assert np.flatnonzero(why.shares[0].bins).tolist() == [5 * 3]
    assert read_percentages(why)["vertical"] == 100


@pytest.mark.parametrize(
    "method",
    [
        *[
            "cld",
            "tamura",
            "cedd",
            "correlogram",
            "ensemble",
            cbir.reranked(cbir.make_method("hsv")),
        ],
        cbir.make_method("hsv", distance=lambda a, b: abs(a - b).max()),
    ],
    ids=str,
)
def test_any_other_method_gets_a_picture_of_its_direct_distance(sample, method):
    index = cbir.build_index(sample, method)
    why = why_this_match(index, 2, 5)
    direct = index.pipeline.search.compute_distances(index.make_query(2).batch)[0, 5]
    assert why.distance == pytest.approx(direct, rel=1e-5)
    assert ("before re-ranking" in why._repr_html_()) == bool(index.method.rerankers)


def test_identical_photos_and_missing_files(sample, tmp_path):
    index = cbir.build_index(sample, "ycbcr+ehd")
    assert "nan" not in repr(why_this_match(index, 4, 4))
    expected = why_this_match(index, 4, 5).distance
    index.photos = replace(sample, root=tmp_path)
    why = why_this_match(index, 4, 5)
    assert why.distance == expected and "by colour" in why._repr_html_()


def test_a_result_must_be_in_the_index(sample):
    index = cbir.build_index(sample, "hsv")
    with pytest.raises(TypeError, match="position, name or path"):
        why_this_match(index, 0, starter_photo("horse"))
    with pytest.raises(ValueError, match="position must be"):
        why_this_match(index, 0, 999)
    with pytest.raises(ValueError, match="unicorn"):
        why_this_match(index, 0, "unicorn")


def make_weights_explorer(photos, **options):
    searcher = Searcher(cbir.build_index(photos, "ycbcr+ehd"))
    controls = {"query": PhotoPicker(photos, photos.names[3]), "w2": slider("w2", 1.0, 0, 3, 0.1)}
    return Explorer(
        "Weights",
        lambda query, w2: searcher.panels(query, 8, (1, w2), scales=(1, 20)),
        controls,
        **options,
    )


def read_results(widget):
    """Return each result's position and displayed distance, in rank order."""
    positions = re.findall(r'data-why="0 (\d+)"', widget.view.html)
    distances = re.findall(r"#\d+ · ([^<]+)", widget.view.html)
    return dict(zip(map(int, positions), distances, strict=True))


def test_why_follows_its_result_at_the_current_weights_and_scales(sample):
    widget = make_weights_explorer(sample)
    assert "Why this match" not in widget.view.html
    position = list(read_results(widget))[2]
    widget.ask_why(position)
    for widget.controls["w2"].value in 1.0, 0.7:
        results = read_results(widget)
        rank = list(results).index(position) + 1
        assert f"{sample.names[position]}</code> is result #{rank}." in widget.view.html
        assert f"its distance of {results[position]} comes" in widget.view.html
        assert widget.controls["query"].value == 3 and "revised" not in widget.view.html
    widget.click(position)
    assert widget.controls["query"].value == position and "is result #1." in widget.view.html
    widget.close_why()
    assert "Why this match" not in widget.view.html


def test_why_opens_on_the_first_result_that_is_not_the_query(sample):
    assert "is result #1." in make_weights_explorer(sample, why=True).view.html
    hits = cbir.build_index(sample, "hsv").search(3, count_query=True)
    assert "is result #2." in Explorer("Counted", lambda: [hits], {}, why=True).view.html


def test_why_works_for_edited_tiles_in_any_gallery(sample):
    first, second = (cbir.build_index(sample, method).search(3) for method in ("hsv", "ehd"))
    tiles = [tile._replace(note="") for tile in second.tiles()[-2:]]
    widget = Explorer("Two", lambda: [first, ["text", tiles]], {})
    widget.view._handle_custom_msg({"why": f"1 {second.positions[-1]}"}, [])
    assert "is result #10." in widget.view.html and "by edge type" in widget.view.html


def test_a_region_index_is_explained_region_by_region_at_its_weights(sample):
    searcher = Searcher(region_index(sample, mean_colours, "l1"))
    hits = searcher.panels(3, 1, (0, 2, 0, 0, 1))[1]
    why = why_this_match(searcher.index, 3, int(hits.positions[0]), weights=(0, 2, 0, 0, 1))
    a, b = (mean_colours(sample.image(position)) for position in (3, hits.positions[0]))
    expected = np.abs(a - b).sum(axis=1) * (0, 2, 0, 0, 1)
    assert why.shares[0].bins.reshape(5, 3).sum(axis=1) == pytest.approx(expected, rel=1e-3)
    assert "by region" in why._repr_html_()


def test_an_embedding_is_explained_by_its_neighbourhood(sample):
    points = np.arange(len(sample), dtype=float)[:, None] ** 1.01  # on a line, with no ties
    index = cbir.build_index(sample, embeddings=points, distance="l1")
    html = why_this_match(index, 0, 14)._repr_html_()
    # Photo 0's ten nearest are 1 to 10, and photo 14's are 9 to 13 and 15 to 19.
    assert "nearer than 10 of the 23 other photos" in html and "the result share 2:" in html
    hits = index.search(embedding=[3.3])
    assert "is result #1." in explain_result(hits, 3)[0]


def test_results_ranked_by_other_distances_say_so(sample):
    index = cbir.build_index(sample, "hsv")
    hits = index.search(3, right=[20])
    assert "revised distance" in explain_result(hits, 20)[0]
    assert "no breakdown" in explain_result(cbir.Hits(sample, np.array([5]), np.ones(1), 3), 5)[0]
