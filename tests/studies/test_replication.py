import re
from dataclasses import replace

import numpy as np
import pytest

import cbirlib as cbir
from cbirlib.selection import stratified_folds
from cbirlib.studies import bhandi, future_work, protocol, saad
from cbirlib.studies.replication import write_report
from cbirlib.studies.robustness import run_trials


def test_report_on_a_small_collection_escapes_class_names(starter, tmp_path, capsys):
    labels = np.array(["<i>$x^$ & é"] * 3 + ["_b"] * 3 + ["alone", ""])
    photos = replace(starter.subset(range(0, 193, 25)), labels=labels)
    html = write_report(photos, tmp_path / "report.html").read_text(encoding="utf-8")
    assert "8 photos in 3 classes" in html and "not comparable" in html
    assert "&lt;i&gt;$x^$ &amp; é" in html and "<i>" not in html
    assert "Table I</th>" not in html
    text = re.sub(r'src="data:[^"]+"', "", html)
    assert "src=" not in text and "http" not in text and not re.search(r"\bnan\b", text)
    assert len(re.findall(r'<img +alt="[^"]+"', text)) == text.count("<img") > 0
    assert "Replicating: 100%" in capsys.readouterr().err

    overview = text[: text.index("How to read this</h2>")]
    assert "Bhandi and Sumithra Devi: " in overview and "Konbor and Ashour: " in overview
    assert "not testable here" in overview[overview.index("on UCID: ") :]
    assert "was not measured in this run" in text


def test_invalid_arguments_are_refused(starter, tmp_path):
    with pytest.raises(OSError, match="directory does not exist"):
        write_report(starter, tmp_path / "missing" / "report.html")
    with pytest.raises(ValueError, match="no ground truth"):
        write_report(starter, tmp_path / "report.html", ucid=starter)
    with pytest.raises(TypeError, match="ucid must come from load_collection"):
        write_report(starter, tmp_path / "report.html", ucid="UCID")


def test_table_one_agrees_with_the_papers_own_means():
    assert bhandi.TABLE_I.mean().tolist() == pytest.approx(bhandi.PRINTED["precision"], abs=1e-4)


def test_tuned_regions_are_cross_fitted(starter):
    photos = starter.subset(range(0, 193, 3))
    report, choices = future_work.tuned_regions(photos)
    held_out = np.flatnonzero(stratified_folds(photos.labels) == 0)
    border, *weights = choices.loc[1]
    index = cbir.build_index(photos, "area-all", border=border, weights=weights)
    direct = cbir.evaluate(index, queries=held_out)
    assert report.scores("mAP")[held_out] == pytest.approx(direct.scores("mAP"), abs=1e-3)

    names = np.array(photos.names)
    names[held_out] = names[held_out[::-1]]  # the fold's photos now have the wrong labels
    _, after = future_work.tuned_regions(replace(photos, names=names.tolist()))
    assert after.loc[1].tolist() == choices.loc[1].tolist()


def get_points(claim):
    return [100 * value for value in claim.gain]


def test_corel_findings_on_the_first_paper(corel):
    assert protocol.is_corel(corel)
    reports = bhandi.run(corel)
    assert bhandi.compute_headline_scores(reports)["precision"].tolist() == pytest.approx(
        [0.615, 0.539, 0.610], abs=0.001
    )
    (
        precision,
        recall,
        classes,
        ns,
        coefficients,
        global_histogram,
        selection,
        coefficients_only,
        kept_fraction,
        _,
    ) = bhandi.claims(reports)
    assert {c.verdict for c in (precision, recall, classes, ns, kept_fraction)} == {
        "not replicated"
    }
    assert coefficients.verdict == coefficients_only.verdict == "holds in part"
    assert global_histogram.verdict == selection.verdict == "holds"
    assert get_points(precision) == pytest.approx([-0.5, -0.9, -0.1], abs=0.06)
    assert get_points(coefficients)[0] == pytest.approx(7.1, abs=0.06)
    assert get_points(coefficients_only) == pytest.approx([1.6, 1.3, 1.8], abs=0.06)
    assert get_points(kept_fraction)[0] == pytest.approx(-2.1, abs=0.06)


def test_corel_findings_on_the_second_paper(corel):
    indexes = saad.indexes(corel)
    reports = saad.run(indexes)
    scores = [reports[name].precision(20) for name in (saad.PROPOSED, saad.PRINTED, saad.CODES)]
    assert scores == pytest.approx([0.703, 0.612, 0.626], abs=0.002)
    main, printed, codes, _, _, classes, _, anmrr, _ = saad.ranking_claims(reports)
    assert main.verdict == anmrr.verdict == "holds"
    assert get_points(main) == pytest.approx([2.1, 0.9, 3.3], abs=0.06)
    assert {claim.verdict for claim in (classes, printed, codes)} == {"not replicated"}
    assert "clearly behind in 3" in printed.note

    in_points, *_ = saad.distance_claims(saad.edge_distances(corel))
    assert in_points.verdict == "holds in part"
    assert get_points(in_points)[0] == pytest.approx(1.8, abs=0.06)

    compared = {name: indexes[name] for name in (saad.PROPOSED, *saad.ROBUSTNESS_RIVALS)}
    trials = run_trials(compared, kinds=saad.CLAIMED_DISTORTIONS, strengths=[0.5], queries=50, n=20)
    claims = dict(zip(saad.CLAIMED_DISTORTIONS, saad.assess_robustness_claims(trials), strict=True))
    assert all(claims[kind].gain.high < 0 for kind in ("rotation", "noise", "salt and pepper"))
