import shutil

import numpy as np
import PIL.Image
import pytest

import cbirlib as cbir
from cbirlib import distances
from cbirlib.edges import edge_histogram
from cbirlib.histograms import area_histogram, ycbcr_histogram
from tests.retrieval.methods import OFFLINE_METHODS

WITHOUT_LABELS = [name for name in OFFLINE_METHODS if name not in ("regions", "area")]


@pytest.fixture
def copies(starter, tmp_path):
    """No labels; photos 0 and 1 are identical."""
    for number, position in enumerate([0, 0, 40, 80, 120]):
        shutil.copyfile(starter.paths[position], tmp_path / f"p{number}.jpg")
    return cbir.load_collection(tmp_path)


@pytest.mark.parametrize("method", WITHOUT_LABELS)
def test_the_query_is_left_out_by_identity_and_not_by_rank(copies, method):
    index, path = cbir.build_index(copies, method), copies.paths[1]
    for query in 1, np.int64(1), path, str(path.parent / ".." / path.parent.name / path.name):
        positions = index.search(query, n=10).positions.tolist()
        assert positions[0] == 0 and sorted(positions) == [0, 2, 3, 4]
    for query in cbir.read_image(path), path.read_bytes(), PIL.Image.open(path).copy():
        assert sorted(index.search(query, n=2).positions) == [0, 1]
    assert sorted(index.search(1, n=2, count_query=True).positions) == [0, 1]


@pytest.mark.parametrize("method", WITHOUT_LABELS)
def test_a_collection_of_one_photo(copies, method):
    index = cbir.build_index(copies.subset([2]), method)
    assert len(index.search(0)) == 0
    assert np.isfinite(index.search(copies.paths[0]).distances).tolist() == [True]


def test_every_image_source_gives_the_same_descriptor(starter, tmp_path):
    red, file = PIL.Image.new("RGB", (40, 30), "red"), tmp_path / "red.png"
    red.save(file)
    index = cbir.build_index(starter, "hsv")
    for query in file, str(file), red, np.array(red), np.array(red) / 255, file.read_bytes():
        assert np.flatnonzero(index.make_query(query).features[0]).tolist() == [35]


def test_edited_photo_is_described_again_as_a_query(copies):
    index = cbir.build_index(copies, "hsv")
    shutil.copyfile(copies.paths[3], copies.paths[0])
    hits = index.search(copies.paths[0])
    assert (hits.positions[0], hits.distances[0]) == (3, 0) and 0 not in hits.positions


def test_results_match_the_plain_functions(starter):
    photos, options = starter.subset(range(0, 193, 8)), {"bins": (4, 4, 2), "partition": "grid"}
    rows = np.array([area_histogram(photos.image(p), **options) for p in range(len(photos))])
    expected = distances.l2(rows[3], rows)
    hits = cbir.build_index(photos, "area-all", distance="L2", **options).search(3, n=5)
    assert hits.paths == [photos.paths[p] for p in np.argsort(expected)[1:6]]
    assert hits.distances == pytest.approx(np.sort(expected)[1:6], rel=1e-5)


@pytest.mark.parametrize("scaling", ["mean", "paper", "none"])
def test_fusion_is_the_weighted_sum_of_scaled_distances(starter, scaling):
    photos, tables = starter.subset(range(0, 193, 16)), []
    for describe, distance in [
        (ycbcr_histogram, distances.bhattacharyya),
        (edge_histogram, distances.modified_euclidean),
    ]:
        rows = np.array([describe(photos.image(p)) for p in range(len(photos))])
        tables.append(np.array([distance(row, rows) for row in rows]))
    means = [table[np.triu_indices(len(photos), 1)].mean() for table in tables]
    scales = {"mean": means, "paper": (1, 1360), "none": (1, 1)}[scaling]
    index = cbir.build_index(photos, "ycbcr+ehd", weights=(2, 3), scaling=scaling)
    expected = 2 * tables[0] / scales[0] + 3 * tables[1] / scales[1]
    assert index.distance_table() == pytest.approx(expected, abs=1e-4)


def test_fuse_rebuilds_the_papers_method(starter):
    fused = cbir.build_index(starter, cbir.fuse("ycbcr", "ehd"))
    assert (
        fused.compute_distances(7) == cbir.build_index(starter, "ycbcr+ehd").compute_distances(7)
    ).all()


@pytest.mark.parametrize(
    "distance",
    [
        lambda a, b: np.abs(a - b).sum(),
        lambda a, b: np.abs(a - b).sum(axis=1),
        lambda a, b: np.abs(a - b).sum(axis=-1),
        lambda a, b: sum(abs(x - y) for x, y in zip(a, b, strict=True)),
        lambda a, b: np.abs(a / a.sum() - b / b.sum()).sum(axis=-1),  # wrong for a whole table
    ],
)
def test_custom_distance_accepts_vector_or_matrix_forms(starter, distance):
    own, ours = (cbir.build_index(starter, "hsv", distance=each) for each in (distance, "l1"))
    assert own.compute_distances(5) == pytest.approx(ours.compute_distances(5), abs=1e-5)


def test_custom_distance_must_return_a_scalar(starter):
    index = cbir.build_index(starter, "hsv", distance=lambda a, b: np.abs(a - b))
    with pytest.raises(ValueError, match="one finite number"):
        index.search(0)


def test_custom_descriptor_is_searched_and_evaluated(starter):
    index = cbir.build_index(starter, lambda image: image.mean(axis=(0, 1)))
    assert index.search(starter.image(9), n=1).positions.tolist() == [9]
    assert 0.2 < cbir.evaluate(index).mean_average_precision < 0.5


@pytest.mark.parametrize("method", ["regions", "area"])
def test_bin_selection_without_labels_names_the_alternatives(copies, method):
    with pytest.raises(ValueError, match="regions-all or area-all"):
        cbir.build_index(copies, method)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "hvs"}, "no method called 'hvs'; choose from hsv"),
        ({"method": "hsv", "border": 0.2}, "no option 'border'; it has bins, distance, keep"),
        ({"method": "ycbcr+ehd", "keep": 0.2}, "no option 'keep'"),
        ({"method": "hsv", "distance": "far"}, "no distance called 'far'"),
        ({"method": "hsv", "bins": (0, 1, 1)}, "from 1 to 256"),
        ({"method": "area", "keep": 35}, "from 0 to 1"),
        ({"method": "moments", "distance": "chi-squared"}, "never negative"),
    ],
)
def test_invalid_options_are_refused(starter, options, message):
    with pytest.raises(ValueError, match=message):
        cbir.build_index(starter.subset(range(3)), **options)


@pytest.mark.parametrize(("query", "n"), [(-1, 1), (5, 1), (0, 0), (True, 1)])
def test_invalid_position_or_count_is_refused(copies, query, n):
    with pytest.raises(ValueError, match="integer"):
        cbir.build_index(copies, "hsv").search(query, n)


def test_names_stay_text_in_a_gallery(copies):
    photos = cbir.Collection(copies.root, copies.names, np.array(['<b>"x"&'] * 5))
    html = cbir.build_index(photos, "hsv").search(0)._repr_html_()
    assert "<b>" not in html and "&lt;b&gt;&#34;x&#34;&amp;" in html and html.count("✓") == 4
