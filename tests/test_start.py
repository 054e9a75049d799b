"""start.py, with the platform faked and its subprocesses recorded instead of run."""

import shutil
import sys

import pytest

import start


@pytest.fixture
def commands(tmp_path, monkeypatch):
    def create_venv(directory, *, clear=False, **_):
        if clear:
            shutil.rmtree(directory, ignore_errors=True)
        start.get_interpreter(directory).parent.mkdir(parents=True)
        start.get_interpreter(directory).touch()
        (directory / "pyvenv.cfg").write_text("version = {}.{}.{}".format(*sys.version_info))

    recorded = []
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(start.venv, "create", create_venv)
    monkeypatch.setattr(start.subprocess, "check_call", lambda cmd, **_: recorded.append(cmd[4:]))
    set_platform(monkeypatch, "Linux", "x86_64")
    return recorded


def set_platform(monkeypatch, system, machine, *, release="", has_gpu=False):
    tag = f"{system[:3]}-{machine}".lower()
    monkeypatch.setattr(start.platform, "system", lambda: system)
    monkeypatch.setattr(start.platform, "machine", lambda: machine)
    monkeypatch.setattr(start.platform, "mac_ver", lambda: (release,))
    monkeypatch.setattr(start.sysconfig, "get_platform", lambda: tag)
    monkeypatch.setattr(start.shutil, "which", lambda _: has_gpu)


def test_environment_is_rebuilt_with_its_extras_only_for_another_python(commands):
    start.main(["install", "test"])
    start.main(["install"])
    assert commands == [["-e", ".[test]"]]
    (start.ENVIRONMENT / "pyvenv.cfg").write_text("version_info = 3.14.2\n")
    (stale := start.ENVIRONMENT / "stale").touch()
    start.main(["install"])
    assert commands == [["-e", ".[test]"]] * 2 and not stale.exists()


@pytest.mark.parametrize(
    "system, machine, release, message",
    [
        ("Darwin", "x86_64", "15.1", "Numba .* Intel Macs.*Linux virtual machine"),
        ("Darwin", "arm64", "13.6", "faiss .* upgrade macOS"),
        ("Windows", "ARM64", "", "Numba .* Windows on ARM.*WSL"),
    ],
)
def test_missing_wheel_stops_before_installing(
    system, machine, release, message, commands, monkeypatch
):
    set_platform(monkeypatch, system, machine, release=release)
    with pytest.raises(SystemExit, match=message):
        start.main(["install"])
    assert not commands and not start.ENVIRONMENT.exists()


@pytest.mark.parametrize(
    "system, has_gpu, expected",
    [("Linux", False, True), ("Linux", True, False), ("Windows", False, False)],
)
def test_cpu_index_is_used_on_linux_without_a_gpu(system, has_gpu, expected, commands, monkeypatch):
    set_platform(monkeypatch, system, "AMD64", has_gpu=has_gpu)
    start.main(["install", "deep"])
    *torch, kit = commands
    assert kit == ["-e", ".[deep]"]
    options = [["--index-url", "https://download.pytorch.org/whl/cpu"]] if expected else []
    assert [command[1:] for command in torch] == options
