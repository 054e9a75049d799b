"""pytrec_eval reads the written run and qrels files, and gets the report's scores."""

import shutil

import numpy as np
import pytest
import pytrec_eval

import cbirlib as cbir
from cbirlib.datasets.names import encode_trec_id
from cbirlib.evaluation import report as report_module
from cbirlib.evaluation import runner

MEASURES = {
    "P@5": "P_5",
    "P@200": "P_200",
    "R@10": "recall_10",
    "mAP": "map",
    "mAP@5": "map_cut_5",
    "nDCG": "ndcg",
    "nDCG@10": "ndcg_cut_10",
    "MRR": "recip_rank",
}


def assert_matches_trec_eval(report, directory):
    with (
        report.write_qrels(directory / "out.qrels").open(encoding="utf-8") as qrels,
        report.write_run(directory / "out.run").open(encoding="utf-8") as run,
    ):
        measures = set(MEASURES.values())
        evaluator = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(qrels), measures)
        expected = evaluator.evaluate(pytrec_eval.parse_run(run))
    assert len(expected) == len(report.queries)
    for measure, trec_name in MEASURES.items():
        scores = [expected[encode_trec_id(name)][trec_name] for name in report.query_names]
        assert report.scores(measure) == pytest.approx(scores), measure


@pytest.fixture
def split(starter, tmp_path):
    """A gallery with spaces in its names and one damaged photo, and a directory of queries."""
    for position in range(0, len(starter), 3):
        name = starter.names[position].replace("/", "/my ")
        target = tmp_path / ("queries" if position % 4 == 0 else "gallery") / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(starter.paths[position], target)
    (tmp_path / "gallery" / "fish" / "damaged.jpg").touch()
    return cbir.load_collection(tmp_path / "gallery"), cbir.load_collection(tmp_path / "queries")


@pytest.mark.parametrize("options", [{}, {"count_query": True}, {"depth": 7}])
@pytest.mark.parametrize("method", ["hsv", lambda image: [image.mean() > 128]], ids=["hsv", "ties"])
def test_scores_by_class(split, method, options, tmp_path):
    report = cbir.evaluate(cbir.build_index(split[0], method), **options)
    assert_matches_trec_eval(report, tmp_path)


@pytest.mark.parametrize("options", [{}, {"depth": 7}])
def test_outside_queries_with_graded_qrels(split, options, tmp_path):
    gallery, queries = split
    random, names = np.random.default_rng(0), [*gallery.names, "fish/damaged.jpg"]
    lines = [
        f"{encode_trec_id(query)} 0 {encode_trec_id(name)} {random.integers(4)}"
        for query in queries.names[2:]
        for name in [*random.choice(gallery.names, 12, replace=False), names[-1]]
    ]
    (tmp_path / "truth.txt").write_text("\n".join(lines), encoding="utf-8")
    index = cbir.build_index(gallery, "ensemble")
    report = cbir.evaluate(index, queries=queries, ground_truth=tmp_path / "truth.txt", **options)
    assert report.left_out == 2
    assert_matches_trec_eval(report, tmp_path)
    again = cbir.evaluate(index, queries=queries, ground_truth=tmp_path / "out.qrels", **options)
    assert again.score("nDCG") == report.score("nDCG")


def test_files_with_other_content_are_not_replaced(starter, tmp_path):
    report = cbir.evaluate(cbir.build_index(starter, "hsv"), depth=2)
    (path := tmp_path / "mine.txt").write_text("a 0 b 1\n")
    for write in report.write_run, report.write_qrels:
        with pytest.raises(FileExistsError, match="choose another name"):
            write(path)
        assert write(write(tmp_path / write.__name__)).is_file()
    assert path.read_text() == "a 0 b 1\n"


def test_run_past_the_limit_is_refused(starter, tmp_path, monkeypatch):
    for module in report_module, runner:
        monkeypatch.setattr(module, "MAX_STORED_RESULTS", 1000)
    with pytest.raises(ValueError, match="smaller depth"):
        cbir.evaluate(cbir.build_index(starter, "hsv")).write_run(tmp_path / "run")
