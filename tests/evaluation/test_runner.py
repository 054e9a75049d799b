from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import cbirlib as cbir
from cbirlib.distances import chi_squared
from cbirlib.selection import best_bins, stratified_folds

# Five photos on a line. Query by query, the others come back in these orders:
# 0: 1 2 3 4    1: 0 2 3 4    2: 1 0 3 4    3: 2 1 0 4
COORDINATES = np.array([0, 1, 3, 7, 20])
TABLE = np.abs(COORDINATES[:, None] - COORDINATES)
PHOTOS = cbir.Collection(Path(), list("vwxyz"), np.array(["a", "a", "b", "b", "alone"]))


def test_scores_by_hand():
    report = cbir.evaluate_distances(PHOTOS, TABLE)
    assert (report.queries.tolist(), report.left_out) == ([0, 1, 2, 3], 1)
    assert (report.precision(1), report.precision(3), report.precision(10)) == (0.75, 1 / 3, 0.1)
    assert (report.recall(2), report.recall(3)) == (0.75, 1)
    assert report.scores("mAP").tolist() == [1, 1, 1 / 3, 1]
    assert report.anmrr == report.score("ANMRR-paper") == 0.25
    assert report.curve().loc[2].tolist() == [0.375, 0.75]
    assert report.per_class("P@1")["P@1"].to_dict() == {"a": 1, "b": 0.5}
    assert report.confusion(2).loc["b"].to_dict() == {"a": 0.75, "alone": 0, "b": 0.25}
    assert "1 left out" in repr(report)


def test_counting_the_query():
    report = cbir.evaluate_distances(PHOTOS, TABLE, count_query=True)
    assert (report.precision(1), report.recall(1), report.precision(2)) == (1, 0.5, 0.875)


def test_ground_truth_selects_the_queries_and_relevant_photos():
    truth = {"w": {"x": 1, "y": 1}, "z": {}}
    report = cbir.evaluate_distances(replace(PHOTOS, ground_truth=truth), TABLE)
    assert (report.queries.tolist(), report.left_out) == ([1], 1)
    assert report.mean_average_precision == pytest.approx((1 / 2 + 2 / 3) / 2)


def test_photos_with_no_class_are_neither_queries_nor_relevant():
    report = cbir.evaluate_distances(
        replace(PHOTOS, labels=np.array(["a", "", "a", "", "b"])), TABLE
    )
    assert (report.queries.tolist(), report.mean_average_precision) == ([0, 2], 0.5)


def test_map_matches_scikit_learn(starter):
    index = cbir.build_index(starter, "ycbcr+ehd")
    expected = [
        average_precision_score(np.delete(starter.labels == label, q), -np.delete(row, q))
        for q, (label, row) in enumerate(zip(starter.labels, index.distance_table(), strict=True))
    ]
    report = cbir.evaluate(index)
    assert report.scores("mAP") == pytest.approx(expected, abs=1e-3)
    assert report.curve()["precision"][20] == pytest.approx(report.precision(20))


def test_bins_are_selected_without_the_label_of_the_query(starter):
    index, folds = cbir.build_index(starter, "area", keep=0.02), stratified_folds(starter.labels)
    (features,), report = index.features, cbir.evaluate(index)
    for query in range(0, 193, 20):
        others = folds != folds[query]
        kept = features[:, best_bins(features[others], starter.labels[others], keep=0.02)]
        nearest = np.sort(np.delete(chi_squared(kept[query], kept), query))[:10]
        actual = chi_squared(kept[query], kept[report.top[query, :10]])
        assert actual == pytest.approx(nearest, abs=1e-6)


def test_a_comparison_is_paired():
    first, second = (cbir.evaluate_distances(PHOTOS, table) for table in (-TABLE, TABLE))
    table = cbir.compare({"far": first, "near": second})
    assert table.loc["far"].tolist()[3:] == [0, 0, 0]
    gain = second.mean_average_precision - first.mean_average_precision
    assert table.loc["near", "mAP gain"] == pytest.approx(gain)
    with pytest.raises(ValueError, match="same photos, queries"):
        second.gain_over(cbir.evaluate_distances(PHOTOS, TABLE, queries=[0, 1]))


@pytest.mark.parametrize(
    ("photos", "table", "message"),
    [
        (replace(PHOTOS, labels=None), TABLE, "no labels"),
        (replace(PHOTOS, labels=np.array(list("abcde"))), TABLE, "at least two photos"),
        (replace(PHOTOS, labels=np.array(list("aaaaa"))), TABLE, "only the class 'a'"),
        (PHOTOS, TABLE[:2], r"shape \(5, 5\)"),
        (PHOTOS, TABLE * np.nan, "NaN"),
    ],
)
def test_what_cannot_be_scored_is_refused(photos, table, message):
    with pytest.raises(ValueError, match=message):
        cbir.evaluate_distances(photos, table)


@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("ehd", {"distance": "l2"}, (0.501, 0.377, 0.535)),
        ("ehd", {"distance": "mpeg7_edge"}, (0.530, 0.405, 0.510)),
        ("ycbcr+ehd", {"scaling": "paper"}, (0.612, 0.463, 0.448)),
    ],
)
def test_variants_match_an_independent_implementation(corel, method, options, expected):
    report = cbir.evaluate(cbir.build_index(corel, method, **options))
    actual = report.precision(20), report.mean_average_precision, report.anmrr
    assert actual == pytest.approx(expected, abs=0.01)


def test_photos_that_are_not_retrieved_are_misses():
    nothing = cbir.evaluate_distances(PHOTOS, np.full((5, 5), np.inf))
    assert [nothing.score(name) for name in ("P@4", "R@4", "mAP", "nDCG", "MRR")] == [0] * 5
    assert nothing.anmrr == 1
    near_only = cbir.evaluate_distances(PHOTOS, np.where(TABLE < 4, TABLE, np.inf))
    assert near_only.scores("mAP").tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize("ground_truth", [None, "a:\nb\nc\n"])
def test_damaged_relevant_photo_stays_in_the_denominator(ground_truth, create_image_directory):
    root = create_image_directory("cat/a.jpg", "cat/b.jpg", "cat/c.jpg", "dog/d.jpg")
    (root / "cat/c.jpg").write_bytes(b"")
    (root / "truth.txt").write_text(ground_truth or "")
    photos = cbir.load_collection(root, ground_truth=ground_truth and "truth.txt")
    assert cbir.evaluate(cbir.build_index(photos, "hsv")).recall(10) == 0.5


def test_constant_descriptor_scores_as_a_random_ranking(starter):
    random_table = np.random.default_rng(0).random((len(starter),) * 2)
    chance = cbir.evaluate_distances(starter, random_table).mean_average_precision
    index = cbir.build_index(starter, lambda image: [1])
    report = cbir.evaluate(index)
    assert report.mean_average_precision == pytest.approx(chance, abs=0.01)
    assert report.top[5, :20].tolist() == index.search(5, 20).positions.tolist()


def test_queries_may_be_a_boolean_mask(starter):
    index, is_fish = cbir.build_index(starter), starter.labels == "fish"
    report = cbir.evaluate(index, queries=is_fish)
    assert report.scores().tolist() == cbir.evaluate(index).scores()[is_fish].tolist()
    assert (len(report.queries), round(report.mean_average_precision, 3)) == (28, 0.555)
    for queries, message in [
        (is_fish[1:], r"shape \(193,\)"),
        (is_fish.astype(int), "repeats a position"),
        ([0.5], "list of positions"),
    ]:
        with pytest.raises(ValueError, match=message):
            cbir.evaluate(index, queries=queries)


def test_rows_of_a_comparison_have_distinct_names(starter):
    methods = "hsv", cbir.reranked(cbir.make_method("hsv")), cbir.make_method("hsv", distance="l1")
    table = cbir.compare(*(cbir.evaluate(cbir.build_index(starter, method)) for method in methods))
    assert table.index.tolist() == ["hsv", "hsv-reranked", "hsv (2)"]
