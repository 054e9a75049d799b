from copy import replace

import numpy as np
import PIL.Image
import pytest
from sklearn.metrics.pairwise import cosine_distances

import cbirlib as cbir
from cbirlib.retrieval.local.asmk import make_rotation
from cbirlib.retrieval.local.verification import GeometricVerification
from cbirlib.retrieval.local.vocabulary import quantise
from cbirlib.studies.pasting import PastedQueries
from cbirlib.studies.relighting import relight_photos
from cbirlib.teaching import why_this_match

METHODS = ["bovw", "vlad", "asmk", "instance"]


@pytest.fixture(scope="module")
def cartons():
    """Three photos each of 16 cartons."""
    return cbir.load_collection("cartons").subset([p for p in range(372) if p % 24 in (1, 4, 9)])


@pytest.fixture(scope="module")
def index(cartons):
    return cbir.build_index(cartons, "instance")


def save_images(directory, **images):
    for name, image in images.items():
        PIL.Image.fromarray(np.ascontiguousarray(image)).save(directory / f"{name}.png")
    return cbir.load_collection(directory)


def test_a_pasted_carton_finds_its_source(index, starter):
    assert np.mean(PastedQueries(index.photos, starter, 20).rank_sources(index) <= 5) >= 0.9


def test_instance_beats_the_ensemble_on_cartons(index, cartons):
    ensemble = cbir.evaluate(cbir.build_index(cartons, "ensemble"))
    assert cbir.evaluate(index).score("mAP") > ensemble.score("mAP") + 0.15


def test_colour_does_not_outrank_a_verified_match(starter, tmp_path):
    def darken(image):
        return (255 * (image / 255) ** 2 * (0.3, 0.35, 0.6)).astype(np.uint8)

    day = starter.image(starter.find("colosseum"))
    others = [starter.image(starter.find(f"windmill{n}")) for n in (1, 2, 3, 4, 5, 7, 8, 9)]
    night_photos = {f"night{number}": darken(image) for number, image in enumerate(others)}
    query = darken(day[10:, 25:])
    photos = save_images(tmp_path, day=day, upside_down=query[::-1], **night_photos)
    assert cbir.build_index(photos, "ensemble").search(query, 1).paths[0].stem != "day"
    assert cbir.build_index(photos, "instance").search(query, 1).paths[0].stem == "day"


def test_colour_counts_less_when_half_of_the_photos_are_at_night(cartons, index, tmp_path):
    method = replace(index.method, rerankers=(GeometricVerification(10, 4),))
    day, night = (
        cbir.build_index(photos, method).pipeline.state["reranker0/exponent"]
        for photos in (cartons, relight_photos(cartons, tmp_path))
    )
    assert night < day - 0.1


@pytest.mark.parametrize("method", ["instance", "bovw"])
def test_an_indexed_query_and_its_pixels_give_the_same_distances(cartons, method):
    index = cbir.build_index(cartons, method)
    assert index.compute_distances(index.photos.image(7)) == pytest.approx(
        index.compute_distances(7), abs=1e-5
    )


@pytest.mark.parametrize("method", METHODS)
def test_file_order_has_no_effect(cartons, method):
    photos = cartons.subset(range(7))
    other = photos.subset(range(6, -1, -1))
    expected = cbir.build_index(photos, method).distance_table()
    assert cbir.build_index(other, method).distance_table()[::-1, ::-1] == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize("method", METHODS)
def test_photos_without_keypoints_and_tiny_collections(method, starter, tmp_path):
    textured, ramp = starter.image(0), np.tile(np.arange(64, dtype=np.uint8), (64, 1))
    photos = save_images(
        tmp_path, a=np.zeros((50, 50, 3), np.uint8), b=ramp, c=textured, d=textured[9:, 9:]
    )
    for positions in [0, 1], [0, 2], [2, 3], [0, 1, 2, 3]:
        index = cbir.build_index(photos.subset(positions), method)
        for query in 0, 1, ramp, textured:
            distances = index.search(query, count_query=True).distances
            assert len(distances) == len(positions) and np.isfinite(distances).all()
        assert "Why this match?" in why_this_match(index, 0, 1)._repr_html_()
    assert index.search(2, n=1).positions.tolist() == [3]


def test_bovw_is_the_cosine_distance_of_tf_idf(cartons):
    index = cbir.build_index(cartons.subset(range(6)), "bovw", words=2500)
    words = [
        quantise(row.descriptors, index.pipeline.search.state)[:, 0] for row in index.features[0]
    ]
    counts = np.array([np.bincount(row, minlength=2500) for row in words])
    idf = np.log(7 / np.maximum((counts > 0).sum(axis=0), 1))
    assert index.distance_table() == pytest.approx(cosine_distances(counts * idf), abs=1e-5)


def test_asmk_matches_its_definition(cartons):
    index = cbir.build_index(cartons.subset(range(4)), "asmk", words=400)
    tree = index.pipeline.search.state

    def aggregate(row, assignment_count):
        words, signatures = quantise(row.descriptors, tree, assignment_count), {}
        for word in np.unique(words):
            members = row.descriptors[(words == word).any(axis=1)].astype(float)
            rotated = (members - tree["leaves"][word]).sum(axis=0) @ make_rotation()
            signatures[word] = np.where(rotated > 0, 1, -1)
        return signatures

    photos, query = (
        [aggregate(row, 1) for row in index.features[0]],
        aggregate(index.features[0][0], 3),
    )
    idf = {
        w: np.log(5 / n) if (n := sum(w in photo for photo in photos)) else 0 for w in range(400)
    }
    expected = [
        sum(idf[w] * max(query[w] @ photo[w] / 128, 0) ** 3 for w in query.keys() & photo.keys())
        / np.sqrt(sum(idf[w] for w in query) * sum(idf[w] for w in photo))
        for photo in photos
    ]
    assert 1 - index.compute_distances(0) == pytest.approx(expected, abs=1e-5)


def test_why_this_match_outlines_the_shared_part(index):
    why = why_this_match(index, np.rot90(index.photos.image(5)[60:260, 100:250]), 5)
    outline = why.matches.outlines[1]
    assert np.allclose([outline.min(axis=0), outline.max(axis=0)], [[100, 60], [250, 260]], atol=20)
    assert "verified" in why._repr_html_()


@pytest.mark.parametrize(
    ("method", "options"),
    [("bovw", {"words": 3}), ("vlad", {"words": 0}), ("instance", {"max_keypoints": 10**6})],
)
def test_bad_options_are_refused(method, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        cbir.make_method(method, **options)
