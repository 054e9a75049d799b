"""Set cbirlib up in .venv, then open the course or run the tests.

    python start.py [DIRECTORY] [JupyterLab options]   open lesson 00
    python start.py test [pytest options]              run every test
    python start.py install [EXTRA ...]                only install, as in "install deep"

This script runs on Python 3.11 or later, and finds or fetches the Python that the kit needs.
"""

import hashlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
VERSION = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def get_interpreter(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def read_environment_version() -> str | None:
    """Return the major and minor Python version of .venv, or None if it does not exist."""
    config = ENVIRONMENT / "pyvenv.cfg"
    if not (config.exists() and get_interpreter(ENVIRONMENT).exists()):
        return None
    match = re.search(rb"^version(?:_info)? *= *(\d+\.\d+)", config.read_bytes(), re.MULTILINE)
    return match[1].decode() if match else None


def find_missing_wheel() -> str | None:
    """Describe a required wheel that this platform lacks, with an alternative that works."""
    linux = "Use a Linux virtual machine or container, or your course's JupyterHub"
    if sysconfig.get_platform() == "win-arm64":
        return (
            "Numba has no wheel for Windows on ARM. Run this script in WSL (wsl --install), "
            f"or with the x64 build of Python {VERSION}, which Windows 11 emulates."
        )
    if platform.system() == "Darwin" and platform.machine() == "x86_64":
        return f"Numba has no wheel for Intel Macs. {linux}. On Apple silicon, use an arm64 Python."
    if platform.system() == "Darwin" and int(platform.mac_ver()[0].split(".")[0] or 14) < 14:
        return f"faiss has no wheel for macOS before 14. {linux}, or upgrade macOS."
    return None


def create_environment() -> None:
    """Create .venv, replacing any that exists."""
    if "{}.{}".format(*sys.version_info) == VERSION:
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
        return
    print(f"cbirlib needs Python {VERSION}. Asking uv to find or fetch it.", flush=True)
    with tempfile.TemporaryDirectory() as directory:
        venv.create(directory, with_pip=True, symlinks=os.name != "nt")
        bootstrap = get_interpreter(Path(directory))
        subprocess.check_call([bootstrap, "-m", "pip", "install", "--quiet", "uv"])
        options = ["--clear", "--no-project", "--python", VERSION]
        subprocess.check_call([bootstrap, "-m", "uv", "venv", *options, ENVIRONMENT])
    subprocess.check_call([get_interpreter(ENVIRONMENT), "-m", "ensurepip", "--default-pip"])


def run_pip_install(*arguments: str) -> None:
    command = [str(get_interpreter(ENVIRONMENT)), "-m", "pip", "install", *arguments]
    subprocess.check_call(command, cwd=ROOT)


def install_cpu_torch() -> None:
    """Install PyTorch without CUDA. PyPI's Linux build depends on gigabytes of CUDA libraries."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (torch,) = [item for item in project["optional-dependencies"]["deep"] if "torch" in item]
    try:
        run_pip_install(torch, "--index-url", TORCH_CPU_INDEX)
    except subprocess.CalledProcessError:
        sys.exit(
            f"Cannot install PyTorch from {TORCH_CPU_INDEX}. To use pip's default index, with its "
            f"CUDA libraries, run {get_interpreter(ENVIRONMENT)} -m pip install '{torch}' and "
            "then this command again."
        )


def install_kit(extras: list[str]) -> None:
    """Install the kit and these extras, unless that was done for this pyproject.toml and Python."""
    installed = {stamp.name.split("-", 2)[-1] for stamp in ENVIRONMENT.glob("installed-*")}
    if not installed or read_environment_version() != VERSION:
        if problem := find_missing_wheel():
            sys.exit(f"cbirlib cannot be installed here. {problem}")
        create_environment()
        extras = sorted({*extras, *installed} - {"kit"})
    digest = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    stamps = [ENVIRONMENT / f"installed-{digest}-{extra}" for extra in ["kit", *extras]]
    if all(stamp.exists() for stamp in stamps):
        return
    if platform.system() == "Windows":
        print(
            f"faiss has no Windows wheel for Python {VERSION}, so lesson 18 and approximate search "
            "will not run. For those, run this script in WSL (wsl --install)."
        )
    print("Installing. The first time takes a few minutes.", flush=True)
    if "deep" in extras and platform.system() == "Linux" and not shutil.which("nvidia-smi"):
        install_cpu_torch()
    run_pip_install("-e", f".[{','.join(extras)}]" if extras else ".")
    for stamp in stamps:
        stamp.touch()


def main(arguments: list[str]) -> int:
    first, rest = arguments[:1], arguments[1:]
    if first in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    try:
        install_kit(rest if first == ["install"] else ["test"] if first == ["test"] else [])
    except subprocess.CalledProcessError:
        print("Set-up failed; the reason is above. See docs/install.md.", file=sys.stderr)
        return 1
    if first == ["install"]:
        return 0

    python = get_interpreter(ENVIRONMENT)
    os.environ["PATH"] = f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    signal.signal(signal.SIGINT, lambda *_: None)  # the child process handles Ctrl+C
    if first == ["test"]:
        workers = ["--numprocesses=auto", "--maxprocesses=4"]
        return subprocess.call([python, "-m", "pytest", *workers, *rest], cwd=ROOT)
    return subprocess.call([python, "-m", "cbirlib", "lab", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
