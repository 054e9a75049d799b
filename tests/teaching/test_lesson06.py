"""The widgets and checks of lesson 06."""

import re

import numpy as np
import pytest
from scipy.stats import permutation_test

import cbirlib as cbir
from cbirlib.teaching.lessons import lesson06 as lesson
from cbirlib.teaching.lessons.lesson06 import exercises


def test_cut_off_explorer_shows_both_ends_and_the_reported_scores(starter):
    index = cbir.build_index(starter, "hsv")
    widget, report = lesson.cut_off_explorer(index), cbir.evaluate(index)
    widget.controls["n"].value = 40
    ranks = [int(rank) for rank in re.findall(r">#(\d+) · ", widget.view.html)]
    assert ranks[:3] == [1, 2, 3] and ranks[-2:] == [39, 40]

    measures, query = ["P@40", "R@40", "mAP", "ANMRR"], starter.find("bison")
    expected = [report.scores(m)[query] for m in measures] + [report.score(m) for m in measures]
    actual = [float(score) for score in re.findall(r"<b>([\d.]+)</b>", widget.view.html)]
    assert actual == pytest.approx(expected, abs=0.0006)

    widget.ask_why(int(index.search(query, 40).positions[-1]), gallery=1)
    assert "is result #40." in widget.view.html


def test_cut_off_range_follows_the_collection(starter):
    widget = lesson.cut_off_explorer(cbir.build_index(starter, "hsv"))
    widget.controls["photos"].menu.value = "produce"
    widget.controls["n"].value = 399
    assert "39 of the 39 relevant photos are in the first 399" in widget.view.html
    widget.controls["photos"].menu.value = "starter"
    assert "28 of the 28 relevant photos are in the first 192" in widget.view.html


def divide_by_hit_count(is_relevant, n_relevant):
    precisions = [(i + 1) / (rank + 1) for i, rank in enumerate(np.flatnonzero(is_relevant))]
    return sum(precisions) / len(precisions)


def divide_by_numpy_hit_count(is_relevant, n_relevant):
    ranks = np.flatnonzero(is_relevant) + 1
    return (np.arange(1, len(ranks) + 1) / ranks).sum() / is_relevant.sum()


@pytest.mark.parametrize("answer", [divide_by_hit_count, divide_by_numpy_hit_count])
def test_unguarded_division_by_the_hit_count_is_named(answer):
    assert "by `n_relevant`" in exercises.AVERAGE_PRECISION.check(answer).message


def test_the_answers_match_the_worked_examples_and_scipy():
    assert exercises.nmrr(np.isin(np.arange(1, 15), [1, 4, 14]), 3, 12) == pytest.approx(14 / 39)
    assert exercises.sign_flip_test(np.array([3, 1, 2])) == 0.25
    gains = np.array([2, -1, 3, 0, 1, 4, -2])
    exact = permutation_test((gains,), np.sum, permutation_type="samples")
    assert exercises.sign_flip_test(gains) == pytest.approx(exact.pvalue)


def test_a_miss_stored_among_integer_ranks_is_refused():
    def nmrr(is_relevant, n_relevant, k):
        ranks, best = np.flatnonzero(is_relevant) + 1, (1 + n_relevant) / 2
        ranks[ranks > k] = 1.25 * k
        return (ranks.mean() - best) / (1.25 * k - best)

    assert "loses its fraction" in lesson.check(nmrr).message


@pytest.mark.parametrize("method", ["lower", "higher", "nearest", "hazen"])
def test_any_way_of_placing_a_percentile_passes(method):
    def paired_interval(new, old, draws):
        means = [new[row].mean() - old[row].mean() for row in draws]
        return tuple(np.quantile(means, [0.025, 0.975], method=method))

    for seed in range(5):
        assert exercises.PAIRED_INTERVAL.judge(paired_interval, seed=seed).status == "right"
