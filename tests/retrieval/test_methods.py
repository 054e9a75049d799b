"""The ensemble's plain cases. Its scores are held in tests/studies."""

import io
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest

import cbirlib as cbir
from cbirlib.retrieval.index import Index


@pytest.fixture(scope="module")
def index(starter):
    return cbir.build_index(starter)


def index_subset(index, positions, method=None):
    """An index of some of the photos, which may be repeated."""
    positions = np.array(positions)
    return Index(
        index.photos.subset(positions),
        method or index.method,
        index.pipeline.select(positions).features,
    )


def make_copies(image):
    photo, file = PIL.Image.fromarray(image), io.BytesIO()
    photo.save(file, "JPEG", quality=20)
    return [
        photo.reduce(3),
        photo.resize((photo.width * 3, photo.height * 3)),
        PIL.Image.open(file),
    ]


def test_ensemble_is_the_default_and_uses_no_labels(index):
    unlabelled = Index(replace(index.photos, labels=None), index.method, index.features)
    assert index.method.name == "ensemble"
    np.testing.assert_array_equal(unlabelled.distance_table(), index.distance_table())


def test_a_copy_finds_its_original_first(index):
    for position in range(0, len(index), 2):
        for copy in make_copies(index.photos.image(position)):
            assert index.search(copy, n=1).positions[0] == position


def test_copies_in_the_collection_come_first(index):
    originals = range(0, len(index), 16)
    added = [
        index.make_query(c).features for p in originals for c in make_copies(index.photos.image(p))
    ]
    features = [np.vstack(rows) for rows in zip(index.features, *added, strict=True)]
    sources = np.array([*range(len(index)), *np.repeat(originals, 3)])
    larger = Index(index.photos.subset(sources), index.method, features)
    for query in [*originals, *range(len(index), len(larger))]:
        assert (sources[larger.search(query, n=3).positions] == sources[query]).all()


@pytest.mark.parametrize("count", [1, 2, 3, 4, 10])
@pytest.mark.parametrize("stride", [1, 19])
def test_tiny_collections(index, count, stride):
    small = index_subset(index, np.arange(count) * stride)
    assert np.isfinite(small.distance_table()).all()
    for position in range(count):
        assert len(small.search(position, n=20, wrong=[0])) == count - 1
        for copy in make_copies(small.photos.image(position)):
            assert small.search(copy, n=1).positions[0] == position


def test_collection_of_identical_photos(index):
    same = index_subset(index, [7] * 30)
    hits = same.search(1, n=3)
    assert len(hits) == 3 and 1 not in hits.positions and not hits.distances.any()
    assert same.search(index.photos.image(0), n=3, right=[5]).positions[0] == 5


def test_identical_photos_tie_and_share_a_graph_node(index):
    repeated = index_subset(index, np.tile(np.arange(0, 193, 2), 25))
    table = repeated.distance_table(np.arange(97)).reshape(97, 25, 97)
    assert (table == table[:, :1]).all() and not table[:, 0].diagonal().any()
    once = index_subset(index, np.arange(0, 193, 2))
    scores = [cbir.evaluate_distances(once.photos, t) for t in (table[:, 0], once.distance_table())]
    assert abs(scores[0].gain_over(scores[1]).mean) < 0.03


def test_a_photo_ranks_the_same_alone_in_a_batch_and_as_an_array(index):
    table = index.distance_table()
    for query in [9, index.photos.image(9)]:
        np.testing.assert_array_equal(index.compute_distances(query), table[9])


@pytest.mark.parametrize("name", ["hsv", "area", "ycbcr+ehd"])
def test_any_method_can_be_reranked(starter, name):
    method = cbir.make_method(name)
    plain, better = (
        cbir.evaluate(cbir.build_index(starter, m)) for m in (method, cbir.reranked(method))
    )
    assert better.gain_over(plain).low > 0


def test_options(index):
    few = index_subset(
        index, range(30), cbir.make_method("ensemble", neighbours=3, weights=(0, 0, 1, 0))
    )
    assert few.pipeline.state["reranker0/neighbours"].shape == (30, 3)
    gradients = few.pipeline.exact_search.compute_part_distances(few.make_query(0).batch)[2][0]
    assert few.search(0, n=1).positions[0] == np.argsort(gradients)[1]
    for options, message in [
        ({"alpha": 1}, "alpha must be"),
        ({"neighbours": 0}, "neighbours must be"),
        ({"weights": (1, 2)}, "Expected 4 weights"),
    ]:
        with pytest.raises(ValueError, match=message):
            cbir.make_method("ensemble", **options)


def test_distances_of_different_queries_are_comparable(index, starter):
    small = index_subset(index, [0, 40, 80, 120, 160])
    for position in range(len(small)):
        image = small.photos.image(position)
        crop = image[image.shape[0] // 8 :, image.shape[1] // 8 :]
        unrelated = [starter.paths[20], starter.paths[100], (position + 1) % len(small)]
        nearest = [small.search(query, n=1).distances[0] for query in [crop, *unrelated]]
        assert nearest[0] < min(nearest[1:])


def test_one_more_photo_or_another_file_order_hardly_changes_results(corel):
    whole = cbir.build_index(corel)
    queries = np.arange(0, 999, 5)

    def find_first_results(positions):
        index, inverse = index_subset(whole, positions), np.argsort(positions)
        return np.array([index.search(query, n=1).names[0] for query in inverse[queries]])

    expected = find_first_results(np.arange(1000))
    assert (find_first_results(np.arange(999)) != expected).mean() <= 0.01
    assert (find_first_results(np.random.default_rng(0).permutation(1000)) == expected).all()
