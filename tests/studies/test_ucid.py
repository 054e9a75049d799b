import numpy as np
import pandas as pd
import pytest

import cbirlib as cbir
from cbirlib.retrieval.building import build_indexes
from cbirlib.studies import saad, ucid
from cbirlib.studies.ucid_report import describe_copy

# mAP on UCID's original TIFF files and on their JPEG copy, as measured with cbirlib 0.1.0.
REFERENCE = pd.DataFrame(
    {
        "hsv": (0.495, 0.501),
        "area-all": (0.527, 0.530),
        "ycbcr": (0.351, 0.336),
        "ehd": (0.240, 0.239),
        "ycbcr+ehd": (0.442, 0.431),
        "scd": (0.522, 0.512),
        "cld": (0.277, 0.278),
        "tamura": (0.180, 0.171),
        "fcth": (0.439, 0.445),
        "ensemble": (0.772, 0.771),
    },
    index=["original", "jpeg"],
)


@pytest.fixture(scope="module")
def indexes(shared_data):
    ground_truth = shared_data / "ucid" / "ucid.v2.groundtruth.txt"
    photos = cbir.load_collection(shared_data / "ucid" / "images", ground_truth=ground_truth)
    return dict(zip(REFERENCE, build_indexes(photos, list(REFERENCE)), strict=True))


@pytest.mark.parametrize("method", REFERENCE.columns)
def test_map_on_the_jpeg_copy_matches_the_reference(indexes, method):
    actual = cbir.evaluate(indexes[method]).score("mAP")
    assert actual == pytest.approx(REFERENCE.loc["jpeg", method], abs=0.01)


def test_recorded_scores_match_the_reference_for_the_originals():
    actual = ucid.load_recorded_scores()["mAP"].groupby("method").mean()
    for method in (saad.PROPOSED, *saad.RIVALS, "ycbcr"):
        assert actual[method] == pytest.approx(REFERENCE.loc["original", method], abs=0.001)


def test_the_jpeg_copy_agrees_with_the_recorded_scores(indexes):
    photos = indexes["hsv"].photos
    measured, recorded = ucid.measure_scores(photos), ucid.load_recorded_scores()
    means = [scores.groupby("method").mean() for scores in (measured, recorded)]
    pd.testing.assert_frame_equal(*means, atol=0.04, rtol=0)
    assert measured["mAP"].corr(recorded["mAP"]) > 0.9
    verdicts = [[claim.verdict for claim in ucid.assess_claims(s)] for s in (measured, recorded)]
    assert verdicts[0] == verdicts[1]
    assert "converted copy of UCID: 1,338 .jpg files" in describe_copy(photos)


def make_scores(fusion, rivals):
    """Return scores in which precision is as given, and ANMRR is 1 minus that."""
    columns = ucid.load_recorded_scores().columns
    values = dict.fromkeys([saad.PROPOSED, saad.PRINTED, saad.CODES], fusion)
    tables = {
        method: pd.DataFrame({c: 1 - np.array(v) if "ANMRR" in c else v for c in columns})
        for method, v in (values | dict.fromkeys(saad.RIVALS, rivals)).items()
    }
    return pd.concat(tables, names=["method", "query"])


def test_verdicts_follow_the_scores_and_lower_anmrr_is_better():
    higher, lower = [0.5, 0.6, 0.7], [0.4, 0.4, 0.4]
    for claim in ucid.assess_claims(make_scores(higher, lower)):
        assert (claim.verdict, claim.gain.mean) == ("holds", pytest.approx(0.2))
    for claim in ucid.assess_claims(make_scores(lower, higher)):
        assert (claim.verdict, claim.gain.mean) == ("not replicated", pytest.approx(-0.2))


def test_subsets_are_drawn_without_replacement():
    leads = ucid.simulate_subsets(make_scores([0.0, 0.2, 0.8], [0.2, 0.2, 0.2]), 2)
    values, counts = np.unique(leads.round(6), return_counts=True)
    assert values.tolist() == [-0.1, 0.2, 0.3]
    assert counts / len(leads) == pytest.approx(1 / 3, abs=0.02)
