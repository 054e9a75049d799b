"""The targets that the ensemble and feedback must meet, and the figures that lesson 12 quotes."""

from dataclasses import replace

import numpy as np
import pytest

import cbirlib as cbir
from cbirlib.retrieval.building import build_indexes
from cbirlib.selection import stratified_folds
from cbirlib.studies import beyond


@pytest.fixture(scope="module")
def ensemble(corel):
    return cbir.build_index(corel, "ensemble")


def test_corel_targets_and_every_part_helps(ensemble):
    table = beyond.ablation(ensemble)
    scores = table.loc["ensemble"]
    assert scores["mAP"] >= 0.82 and scores["P@20"] >= 0.88 and scores["ANMRR"] <= 0.14
    assert (table["95% to"].iloc[1:] < 0).all()


def test_corel_queries_outside_the_index(ensemble):
    assert beyond.evaluate_outside_queries(ensemble).loc["ensemble", "mAP"] >= 0.79


def test_corel_feedback(corel):
    scores = beyond.simulated_feedback(cbir.build_index(corel, "area-all")).mean()
    assert scores["feedback"] >= 0.83


@pytest.mark.parametrize("name", ["starter", "flowers"])
def test_ensemble_beats_both_papers_on_other_collections(name, starter, request):
    if name == "starter":
        photos = starter
    else:
        photos = cbir.load_collection(request.getfixturevalue("shared_data") / name)
    ours, *others = map(cbir.evaluate, build_indexes(photos, ["ensemble", "hsv", "ycbcr+ehd"]))
    assert all(
        ours.gain_over(other, m).low > 0 for other in others for m in ("mAP", "P@10", "P@20")
    )


def test_outside_queries_match_searches_of_a_separate_index(starter):
    photos = starter.subset(range(0, 193, 3))
    folds, scores = stratified_folds(photos.labels), []
    for fold in range(5):
        index = cbir.build_index(photos.subset(np.flatnonzero(folds != fold)), "ycbcr+ehd")
        queries = photos.subset(np.flatnonzero(folds == fold))
        scores += cbir.evaluate(index, queries=queries).scores("mAP").tolist()
    actual = beyond.evaluate_outside_queries(cbir.build_index(photos, "ycbcr+ehd"))
    assert actual["mAP"].item() == pytest.approx(np.mean(scores))


def test_each_label_is_withheld_from_exactly_one_fit(starter, monkeypatch):
    is_relevant, accessed = beyond.Relevance.is_relevant, []

    def record_access(relevance, queries, results):
        accessed.append({*queries.tolist(), *results.ravel().tolist()})
        return is_relevant(relevance, queries, results)

    monkeypatch.setattr(beyond.Relevance, "is_relevant", record_access)
    beyond.fitted_weights(cbir.build_index(starter, "ycbcr+ehd"))
    withheld = [set(range(len(starter))) - positions for positions in accessed[:5]]
    assert sorted(position for fold in withheld for position in fold) == list(range(len(starter)))


def test_fitted_weights_favour_the_informative_part():
    index = cbir.build_index(cbir.load_collection("produce").subset(range(0, 400, 3)), "ycbcr+ehd")
    fitted = beyond.fitted_weights(index).loc["fitted"]
    assert fitted["w1"] > fitted["w2"]  # colour separates fruit far better than edges do


def test_the_second_page_holds_only_unseen_photos(starter):
    pairs = replace(starter.subset([0, 0, 60, 60, 120, 120]), labels=np.repeat(list("abc"), 2))
    assert not beyond.simulated_feedback(cbir.build_index(pairs, "hsv"), shown=1).any(axis=None)


def test_the_command_prints_every_table(capsys, tmp_path):
    beyond.main()
    output = capsys.readouterr().out
    for row in "ensemble, not re-ranked", "without whitening", "no feedback", "fitted":
        assert row in output
    with pytest.raises(SystemExit, match="missing"):
        beyond.main(str(tmp_path / "missing"))
