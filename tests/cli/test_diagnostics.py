"""Inject each installation fault, and check that it is diagnosed."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import jupyter_core.paths
import pytest

from cbirlib._utils.resources import STARTER
from cbirlib.cli import diagnostics


@pytest.fixture(autouse=True)
def jupyter_home(tmp_path, monkeypatch):
    """Keep the user's own kernels and settings out of it."""
    for name in ("JUPYTER_PATH", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "jupyter"))
    return tmp_path / "jupyter"


@pytest.fixture
def unwritable(tmp_path):
    """Not even root can make a directory inside a file."""
    (tmp_path / "file").touch()
    return tmp_path / "file" / "directory"


def write_json(file, content):
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps(content))


def register_kernel(home, python):
    command = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    write_json(home / "kernels/python3/kernel.json", {"argv": command, "display_name": "Old"})


def create_other_environment(directory):
    venv.create(directory, symlinks=os.name != "nt")
    return venv.EnvBuilder().ensure_directories(directory).env_exe


def test_working_install_passes():
    assert [result for result in diagnostics.run_checks() if not result.ok] == []


def test_a_kernel_of_another_python(jupyter_home, tmp_path, monkeypatch):
    register_kernel(jupyter_home, create_other_environment(tmp_path / "other"))
    assert "does not start" in diagnostics.check_kernel().text  # it has no ipykernel

    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(site.getsitepackages()))
    result = diagnostics.check_kernel()
    assert not result.ok and "other, but cbirlib is in" in result.text
    assert str(jupyter_home / "kernels" / "python3") in result.remedy

    (jupyter_home / "kernels" / "python3").rename(tmp_path / "moved")
    assert diagnostics.check_kernel().ok


def test_kernel_with_deleted_interpreter(jupyter_home, tmp_path):
    register_kernel(jupyter_home, tmp_path / "deleted" / "python")
    result = diagnostics.check_kernel()
    assert not result.ok and "ipykernel install" in result.remedy


def test_the_jupyter_of_another_python(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / ("jupyter.exe" if os.name == "nt" else "jupyter")).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert "another Python" in diagnostics.check_launcher().text


@pytest.mark.parametrize(
    ("library", "package"), [("ipywidgets", "jupyterlab_widgets"), ("anywidget", "anywidget")]
)
def test_a_missing_front_end(library, package, jupyter_home, monkeypatch):
    (other,) = [
        extension for name, (extension, _) in diagnostics.FRONT_ENDS.items() if name != library
    ]
    installed = Path(sys.prefix, "share/jupyter/labextensions", other)
    shutil.copytree(installed, jupyter_home / "labextensions" / other)
    monkeypatch.setattr(jupyter_core.paths, "ENV_JUPYTER_PATH", [])
    monkeypatch.setattr(jupyter_core.paths, "SYSTEM_JUPYTER_PATH", [])
    (fault,) = [result for result in diagnostics.check_front_ends() if not result.ok]
    assert f"{library} is missing" in fault.text and package in fault.remedy


def test_disabled_front_end(jupyter_home, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(jupyter_home))
    page_config = {"disabledExtensions": {"anywidget": True}}
    write_json(jupyter_home / "labconfig/page_config.json", page_config)
    (fault,) = [result for result in diagnostics.check_front_ends() if not result.ok]
    assert "anywidget is disabled" in fault.text

    command = fault.remedy.partition(" -m ")[2].partition(",")[0].split()
    subprocess.run([sys.executable, "-m", *command], check=True)
    assert all(result.ok for result in diagnostics.check_front_ends())


def test_an_unwritable_feature_cache(unwritable, monkeypatch):
    monkeypatch.setenv("CBIRLIB_CACHE", str(unwritable))
    result = diagnostics.check_feature_cache()
    assert not result.ok and "CBIRLIB_CACHE" in result.remedy


@pytest.mark.skipif(os.name == "nt", reason="no variable moves Windows's directory for caches")
def test_a_read_only_install_with_no_home_still_works(unwritable, tmp_path):
    package = tmp_path / "cbirlib"
    shutil.copytree(
        Path(diagnostics.__file__).parents[1], package, ignore=lambda *_: ["__pycache__"]
    )
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    code = (
        "from cbirlib import distances\nfrom cbirlib.cli import diagnostics\n"
        "print(round(distances.chi_squared([0.5, 0.5, 0], [1, 0, 0]), 3), end=' ')\n"
        "print(diagnostics.check_numba_cache())"
    )
    unwritable_home = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(unwritable))
    process = subprocess.run(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        env=os.environ | unwritable_home,
        capture_output=True,
        text=True,
    )
    assert process.stdout.startswith("0.333 Diagnostic(ok=False"), process.stderr
    assert "NUMBA_CACHE_DIR" in process.stdout


def test_a_bad_collection(tmp_path, monkeypatch):
    photos = tmp_path / "photos"
    monkeypatch.setenv("CBIRLIB_COLLECTION", str(photos))
    missing = diagnostics.check_collection()
    photos.mkdir()
    empty = diagnostics.check_collection()
    shutil.copy(STARTER / "animals" / "dog.jpg", photos)
    unlabelled = diagnostics.check_collection()
    assert "no directory" in missing.text and "no classes" in unlabelled.text
    for result in (missing, empty, unlabelled):
        assert not result.ok and "CBIRLIB_COLLECTION" in result.remedy
