"""The classroom benchmark reports a kernel that fails."""

import asyncio

import nbformat
import psutil

from benchmarks.classroom import run_class


def test_one_student_fails_and_the_other_is_measured(tmp_path, capsys):
    code = (
        "import os\n"
        "assert not os.path.exists(os.environ['NUMBA_CACHE_DIR'])\n"
        "assert os.getcwd().endswith('student0'), 'expected failure'"
    )
    lesson = tmp_path / "lesson.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), lesson)
    before = set(psutil.Process().children())

    assert not asyncio.run(run_class(lesson, 2, tmp_path))
    printed = capsys.readouterr().out
    assert "2 kernels, 1 failed" in printed and "AssertionError" in printed
    assert "MB of its own" in printed
    assert set(psutil.Process().children()) <= before
