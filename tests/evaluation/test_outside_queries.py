import shutil

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import cbirlib as cbir

IS_QUERY = np.arange(193) % 10 == 0


@pytest.mark.parametrize("method", ["hsv", "area", "ensemble"])
def test_scores_match_one_search_for_each_query(starter, method):
    gallery, queries = starter.subset(~IS_QUERY), starter.subset(IS_QUERY)
    index = cbir.build_index(gallery, method)
    expected = [
        average_precision_score(gallery.labels == label, -index.compute_distances(path))
        for path, label in zip(queries.paths, queries.labels, strict=True)
    ]
    report = cbir.evaluate(index, queries=queries)
    assert report.scores("mAP") == pytest.approx(expected, abs=1e-3)
    assert report.query_names == queries.names


@pytest.mark.parametrize("method", ["hsv", "area"])
def test_query_that_is_also_in_the_gallery_is_left_out_of_its_results(starter, method):
    index = cbir.build_index(starter, method)
    outside = cbir.evaluate(index, queries=starter.subset(IS_QUERY))
    assert outside.scores() == pytest.approx(cbir.evaluate(index, queries=IS_QUERY).scores())


def test_queries_with_no_relevant_photo_are_counted(starter, tmp_path):
    for name in "FISH/a.jpg", "unicorns/b.jpg", "c.jpg":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(starter.paths[starter.find("fish9")], tmp_path / name)
    report = cbir.evaluate(cbir.build_index(starter, "hsv"), queries=tmp_path)
    assert (report.query_names, report.left_out) == (["FISH/a.jpg"], 2)
    assert report.n_relevant.tolist() == [starter.count_classes()["fish"]]


def test_query_embeddings_give_the_same_scores_as_the_descriptor(starter):
    index = cbir.build_index(starter, "moments")
    (vectors,), gallery, queries = (
        index.features,
        starter.subset(~IS_QUERY),
        starter.subset(IS_QUERY),
    )
    given = cbir.build_index(gallery, embeddings=vectors[~IS_QUERY], distance="l1")
    report = cbir.evaluate(given, queries=queries, query_embeddings=vectors[IS_QUERY])
    expected = cbir.evaluate(cbir.build_index(gallery, "moments"), queries=queries)
    assert report.scores() == pytest.approx(expected.scores())
