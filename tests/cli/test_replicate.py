import pytest

import cbirlib as cbir
from cbirlib.cli.replicate import run_replicate
from cbirlib.studies.few_relevant import few_relevant_task


@pytest.fixture(scope="module")
def task(starter, tmp_path_factory):
    return few_relevant_task(tmp_path_factory.mktemp("task"), starter.subset(range(6)), queries=3)


def test_a_collection_with_only_ground_truth_gets_the_ucid_section(task, tmp_path):
    output = tmp_path / "report.html"
    run_replicate(str(task.root), output, ground_truth=task.root / "ground_truth.txt")
    html = output.read_text(encoding="utf-8")
    assert "(figure 7)</h3>" in html and "(figure 8)</h3>" in html
    assert "not UCID scores" in html
    assert "Bhandi" not in html and "recorded" not in html


def test_ground_truth_belongs_to_ucid_when_both_are_given(task, monkeypatch):
    calls = []
    monkeypatch.setattr(
        "cbirlib.studies.replication.write_report",
        lambda photos, file, ucid: calls.append((photos, ucid)),
    )
    run_replicate("starter", ucid=str(task.root), ground_truth=task.root / "ground_truth.txt")
    ((photos, ucid),) = calls
    assert photos.names == cbir.load_collection("starter").names and photos.ground_truth is None
    assert ucid.ground_truth == task.ground_truth


def test_ucid_without_ground_truth_is_refused(task):
    with pytest.raises(ValueError, match="--ucid needs --ground-truth"):
        run_replicate(ucid=str(task.root))
