import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import bootstrap
from sklearn.metrics import average_precision_score

from cbirlib import evaluation

hit_lists = arrays(bool, st.integers(1, 40)).filter(np.any)


@given(hit_lists)
def test_average_precision_matches_scikit_learn(hits):
    expected = average_precision_score(hits, -np.arange(len(hits)))
    assert evaluation.average_precision(hits) == pytest.approx(expected)


def test_average_precision_divides_by_all_the_relevant_photos():
    hits = [[True] + [False] * 9, [False] * 10]
    assert evaluation.average_precision(hits, n_relevant=10).tolist() == [0.1, 0]
    assert evaluation.average_precision([False], n_relevant=3) == 0


def test_precision_divides_by_n_even_past_the_end_of_the_list():
    assert evaluation.precision_at([True, True], 10) == 0.2


@given(hit_lists, st.integers(0, 3), st.integers(0, 30), st.sampled_from(["mpeg7", "paper"]))
def test_nmrr_matches_the_equations(hits, unlisted, more, form):
    total = int(hits.sum()) + unlisted
    k = min(4 * total, 2 * (total + more))
    miss = 1.25 * k if form == "mpeg7" else k + 1
    ranks = [rank if rank <= k else miss for rank in np.flatnonzero(hits) + 1] + [miss] * unlisted
    divisor = 1.25 * k - (1 + total) / 2 if form == "mpeg7" else k + 0.5 - 0.5 * total
    actual = evaluation.nmrr(hits, n_relevant=total, most_relevant=total + more, form=form)
    assert actual == pytest.approx((np.mean(ranks) - (1 + total) / 2) / divisor)
    assert -1e-12 <= actual <= 1


def test_the_interval_matches_scipy():
    scores = np.random.default_rng(0).random(300) ** 2
    expected = bootstrap([scores], np.mean, method="percentile", rng=1).confidence_interval
    interval = evaluation.bootstrap_interval(scores)
    assert interval == pytest.approx((scores.mean(), *expected), abs=0.003)
    assert interval == evaluation.bootstrap_interval(scores)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="True or False"):
        evaluation.precision_at([0.3, 0.9], 1)
    with pytest.raises(ValueError, match="n_relevant"):
        evaluation.recall_at([False, False], 1)
    with pytest.raises(ValueError, match="n must be"):
        evaluation.precision_at([True], 0)
