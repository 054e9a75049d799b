"""Diagnose common installation faults, each with a remedy. ``cbirlib doctor`` prints them."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numba

from cbirlib.datasets.loading import load_collection
from cbirlib.io.cache import cache_folder

FRONT_ENDS = {
    "ipywidgets": ("@jupyter-widgets/jupyterlab-manager", "jupyterlab_widgets"),
    "anywidget": ("anywidget", "anywidget"),
}
"""For each widget library, its JupyterLab extension and the package that provides it."""

_PYTHON = f'"{sys.executable}"' if " " in sys.executable else sys.executable


class Diagnostic(NamedTuple):
    """The result of one check, with the remedy if it failed."""

    ok: bool
    text: str
    remedy: str = ""


def run_checks() -> list[Diagnostic]:
    """Check the kernel, the widgets, both caches and the photos. It takes a few seconds."""
    return [
        check_kernel(),
        check_launcher(),
        *check_front_ends(),
        check_feature_cache(),
        check_numba_cache(),
        check_collection(),
    ]


def check_kernel() -> Diagnostic:
    """Start the kernel that the lessons name, and ask which Python it is."""
    from jupyter_client import KernelManager
    from jupyter_client.kernelspec import NoSuchKernel

    manager = KernelManager(kernel_name="python3")
    remedy = f"Run {_PYTHON} -m ipykernel install --sys-prefix, then restart JupyterLab."
    try:
        directory = getattr(manager.kernel_spec, "resource_dir", "")
        remedy = f"Move {directory} out of its kernels directory. {remedy}"
        prefix = _query_kernel_prefix(manager)
    except NoSuchKernel, OSError, RuntimeError, ValueError:
        return Diagnostic(False, "The lessons' kernel, python3, does not start.", remedy)
    if Path(prefix).resolve() != Path(sys.prefix).resolve():
        text = f"The lessons' kernel is the Python in {prefix}, but cbirlib is in {sys.prefix}."
        return Diagnostic(False, text, remedy)
    return Diagnostic(True, f"The lessons' kernel starts, and is the Python in {prefix}.")


def check_launcher() -> Diagnostic:
    """Report which Python owns `jupyter`. Another's is not a fault, but starts the wrong kernel."""
    found = shutil.which("jupyter")
    if found and Path(found).resolve().parent == Path(sysconfig.get_path("scripts")).resolve():
        return Diagnostic(True, "The jupyter command belongs to this Python.")
    other = f"{found} belongs to another Python" if found else "There is no jupyter command"
    return Diagnostic(True, f"{other}, so open the lessons with {_PYTHON} -m cbirlib lab.")


def check_front_ends() -> list[Diagnostic]:
    """Check that each widget library's JupyterLab extension is installed and enabled."""
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_page_config

    page = get_page_config(jupyter_path("labextensions"))
    installed = {extension["name"] for extension in page["federated_extensions"]}
    diagnostics = []
    for library, (extension, package) in FRONT_ENDS.items():
        if extension not in installed:
            state, command = "missing", f"pip install --force-reinstall --no-deps {package}"
        elif extension in page["disabledExtensions"]:
            state, command = "disabled", f"jupyter labextension enable --level=user {extension}"
        else:
            state, command = "installed", ""
        remedy = command and f"Run {_PYTHON} -m {command}, then restart JupyterLab."
        diagnostics.append(
            Diagnostic(not remedy, f"The front end of {library} is {state}.", remedy)
        )
    return diagnostics


def check_feature_cache() -> Diagnostic:
    """Check that the feature cache is writable. Otherwise the only symptom is slowness."""
    directory = cache_folder() / "features"
    try:
        _write_probe_file(directory)
    except OSError as error:
        return Diagnostic(
            False,
            f"Features cannot be saved in {directory} ({error.strerror}), so every run is slow.",
            "Set CBIRLIB_CACHE to a directory that you can write to, on a disk with free space.",
        )
    return Diagnostic(True, f"Features are saved in {directory}.")


def check_numba_cache() -> Diagnostic:
    """Check that Numba can write the compiled code of a function in this package."""
    try:
        directory = numba.njit(cache=True)(lambda: 0).stats.cache_path
        _write_probe_file(Path(str(directory)))
    except RuntimeError, OSError:
        return Diagnostic(
            False,
            "Numba has nowhere to save compiled code, so every new kernel compiles it again.",
            "Set NUMBA_CACHE_DIR to a directory of your own that you can write to.",
        )
    return Diagnostic(True, f"Compiled code is saved in {directory}.")


def check_collection() -> Diagnostic:
    """Load the photos that the lessons would load."""
    remedy = (
        "Set CBIRLIB_COLLECTION to the full path of a directory with one subdirectory for "
        "each class, or unset it to use the starter photos."
    )
    try:
        photos = load_collection()
    except (ValueError, OSError) as error:
        return Diagnostic(False, f"The lessons' photos cannot be loaded: {error}", remedy)
    if photos.labels is None:
        text = f"The photos in {photos.root} have no classes, so the lessons cannot score a search."
        return Diagnostic(False, text, remedy)
    return Diagnostic(True, f"The lessons use {photos.root}: {photos!r}.")


def _write_probe_file(directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=directory) as file:
        file.write(bytes(2**16))  # an empty file can be created on a full disk


def _query_kernel_prefix(manager: Any) -> str:
    manager.start_kernel(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    client, output = manager.client(), []
    try:
        client.start_channels()
        client.wait_for_ready(timeout=60)
        client.execute_interactive(
            "import sys; print(sys.prefix)",
            timeout=60,
            output_hook=lambda message: output.append(message["content"].get("text", "")),
        )
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    return "".join(output).strip()
