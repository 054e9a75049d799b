from dataclasses import replace

import numpy as np
import pytest

import cbirlib as cbir
from cbirlib.distortions import distort
from cbirlib.studies.few_relevant import few_relevant_task
from cbirlib.studies.figures import robustness_chart
from cbirlib.studies.robustness import run_trials, summary


@pytest.fixture(scope="module")
def photos(starter):
    return starter.subset(range(0, 193, 4))


@pytest.mark.parametrize("method", ["hsv", "area", "ycbcr+ehd"])
def test_strength_zero_is_the_ordinary_evaluation(photos, method):
    index = cbir.build_index(photos, method)
    trials = run_trials([index], kinds="blur", strengths=[0], n=5)
    assert trials["found"].all()
    assert trials["precision"].tolist() == cbir.evaluate(index).scores("P@5").tolist()


def test_each_trial_is_a_search_with_the_copy(photos):
    index = cbir.build_index(photos, "ycbcr+ehd")
    trials = run_trials([index], kinds=["rotation", "lighting"], strengths=[0.5, 1], queries=6, n=4)
    assert len(trials) == 2 * 2 * 6 and not trials["found"].all()
    for row in trials.itertuples():
        copy = distort(photos.image(row.query), row.distortion, row.strength)
        results = index.search(copy, n=len(photos)).positions.tolist()
        assert (row.rank, row.found) == (results.index(row.query) + 1, results[0] == row.query)
        results.remove(row.query)
        assert row.precision == np.mean(photos.labels[results[:4]] == photos.labels[row.query])


def test_every_method_gets_the_same_copies_and_the_seed_changes_them(photos):
    index = cbir.build_index(photos, "cld")

    def ranks(seed):
        trials = run_trials({"a": index, "b": index}, kinds=["crop"], strengths=[1], seed=seed)
        return trials.groupby("method")["rank"].apply(list)

    assert ranks(0)["a"] == ranks(0)["b"] != ranks(1)["a"]


def test_own_descriptor_on_photos_without_labels(photos):
    index = cbir.build_index(replace(photos, labels=None), lambda image: image.mean(axis=(0, 1)))
    trials = run_trials([index], kinds=["flip", "lighting"], strengths=[1], queries=10)
    flipped, dimmed = summary(trials).iloc[:, 0]
    assert flipped == 1 and dimmed < 0.5
    assert "flip, lighting" in robustness_chart(trials)._repr_html_()
    with pytest.raises(ValueError, match="choose from found"):
        summary(trials, "precision")


def test_invalid_arguments_are_refused(photos, starter):
    index = cbir.build_index(photos, "hsv")
    with pytest.raises(TypeError, match="list of indexes"):
        run_trials(["hsv"])
    with pytest.raises(ValueError, match="duplicate method names"):
        run_trials([index, index])
    with pytest.raises(ValueError, match="different photos"):
        run_trials([index, cbir.build_index(starter, "ehd")])
    with pytest.raises(ValueError, match="no distortion called"):
        run_trials([index], kinds=["smudge"])


def test_the_few_relevant_task(photos, tmp_path):
    task = few_relevant_task(tmp_path / "task", photos, queries=12)
    sizes = [len(relevant) for relevant in task.ground_truth.values()]
    assert len(sizes) == 12 and set(sizes) <= {1, 2, 3, 4}
    assert len(task) == len(photos) + sum(sizes)
    for query, relevant in task.ground_truth.items():
        assert {name[:9] for name in relevant} == {query[:9]}
    report = cbir.evaluate(cbir.build_index(task, "hsv"))
    assert len(report.queries) == 12 and 0.5 < report.mean_average_precision < 1

    again = few_relevant_task(tmp_path / "again", photos, queries=12)
    assert [p.read_bytes() for p in again.paths] == [p.read_bytes() for p in task.paths]
    with pytest.raises(FileExistsError, match="not empty"):
        few_relevant_task(tmp_path / "task", photos)
