from dataclasses import replace

import numpy as np
import pytest

from cbirlib.datasets.collection import Collection
from cbirlib.evaluation.bootstrap import Interval
from cbirlib.studies import protocol
from cbirlib.studies.claims import Claim, ClaimTable, in_every_case


@pytest.mark.parametrize(
    ("gain", "size", "expected"),
    [
        (Interval(0.03, 0.01, 0.05), 0, "holds"),
        (Interval(0.03, 0.01, 0.05), 0.05, "holds"),
        (Interval(0.08, 0.07, 0.09), 0.05, "holds"),
        (Interval(0.03, 0.01, 0.05), 0.06, "holds in part"),
        (Interval(0.03, 0.0, 0.07), 0.06, "not replicated"),
        (Interval(-0.03, -0.05, -0.01), 0, "not replicated"),
        (None, 0.06, "not testable here"),
    ],
)
def test_verdicts(gain, size, expected):
    claim = Claim("Better.", "hsv", "P@20", gain, size)
    assert claim.verdict == expected
    assert f" {expected}<" in ClaimTable([claim])._repr_html_()


def test_a_claim_about_every_case_is_as_strong_as_the_weakest():
    gains = {"cats": np.full(9, 0.5), "dogs": np.full(9, 0.1)}
    assert in_every_case("", "", "", gains).gain == pytest.approx((0.1, 0.1, 0.1))
    assert in_every_case("", "", "", gains).verdict == "holds"
    claim = in_every_case("", "", "", gains | {"owls": np.array([0.9, 0.9, -0.9])})
    assert claim.verdict == "not replicated"
    assert claim.note == "Clearly ahead in 2 of 3 cases, and clearly behind in 0. Weakest: owls."


def test_simulated_experiments_are_stratified():
    scores, classes = np.array([0.0, 0, 0, 1, 0, 1]), np.array([*"aaaabb"])
    means = protocol.simulate_experiments(scores, classes)
    assert [np.mean(means == m) for m in (0, 0.5, 1)] == pytest.approx([3 / 8, 1 / 2, 1 / 8], 0.05)
    assert set(protocol.simulate_experiments(scores, classes, queries_per_class=4)) == {0.375}
    weighted = protocol.simulate_experiments(
        scores, classes, queries_per_class=4, weight_by_size=True
    )
    assert weighted == pytest.approx(scores.mean())


def test_a_large_collection_is_sampled(tmp_path):
    photos = Collection(tmp_path, [f"{n}.jpg" for n in range(10_000)], np.array([*"ab"] * 5000))
    assert len(protocol.select_study_photos(photos)) == 2000


def test_photos_without_classes_are_refused(starter):
    for photos in replace(starter, labels=None), starter.subset(range(20)):
        with pytest.raises(ValueError, match="two or more classes"):
            protocol.select_study_photos(photos)
