"""The solved notebooks of release 0.1.0 run against the current library."""

import json
import zipfile

import pytest

from tests.paths import RELEASED_DATA
from tests.teaching.execution import run_cell

ARCHIVE = zipfile.Path(RELEASED_DATA / "notebooks.zip")
SOLUTIONS = sorted(file.name for file in (ARCHIVE / "solutions").iterdir())


@pytest.mark.parametrize("name", SOLUTIONS)
def test_released_solution_runs_and_passes_its_checks(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((ARCHIVE / "solutions" / name).read_bytes())["cells"]
    namespace = {"__name__": "__main__"}
    outputs = [
        run_cell("".join(cell["source"]), namespace)
        for cell in cells
        if cell["cell_type"] == "code"
    ]
    summaries = [repr(output) for output in outputs]
    assert sum(summary.startswith("✓") for summary in summaries) >= 3
    assert [summary for summary in summaries if summary.startswith(("✗", "○"))] == []
    assert [
        output.error_message for output in outputs if getattr(output, "error_message", "")
    ] == []
