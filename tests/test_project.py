"""The project's own files agree with each other."""

import ast
import re
import tomllib
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]


def read_project_file(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_conda_environment_matches_pyproject():
    project = tomllib.loads(read_project_file("pyproject.toml"))["project"]
    *conda, pip = yaml.safe_load(read_project_file("environment.yml"))["dependencies"]
    version = read_project_file(".python-version").strip()
    tools = f"python={version}.*=*_cp{version.replace('.', '')}", "pip", "--editable ."
    assert {*conda, *pip["pip"]} == {*project["dependencies"], *tools}
    assert project["requires-python"] == f">={version}"


def test_the_start_script_runs_on_an_older_python():
    assert ast.parse(read_project_file("start.py"), feature_version=(3, 11)).body


@pytest.mark.parametrize("page", ["README.md", "docs/cheat-sheet.md"])
def test_the_examples_run(page):
    (example,) = re.findall(r"```python\n(.*?)```", read_project_file(page), re.DOTALL)
    names = {}
    exec(example, names)
    assert len(names["hits"]) == 10 and 0 < names["report"].mean_average_precision < 1
