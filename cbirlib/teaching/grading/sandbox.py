"""Run a command under bubblewrap: no network, no host files but the installation, and limits."""

import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cbirlib._utils.resources import DATA, NOTEBOOKS
from cbirlib.teaching.updating.copies import RELEASED_ORIGINALS

PACKAGE = Path(__file__).resolve().parents[2]
DEFAULT_MEMORY_MB = 4096
MAX_FILE_BYTES = 64 * 2**20
MAX_TEMPORARY_BYTES = 512 * 2**20
MAX_TASK_COUNT = 128

_LESSONS = PACKAGE / "teaching" / "lessons"
_SYSTEM_PATHS = (
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/ld.so.cache",
)
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@dataclass(frozen=True)
class Sandbox:
    """The settings of a sandbox.

    Attributes
    ----------
    private_paths
        Directories and files that must stay unreadable even if they are inside the installation.
    memory_mb
        The address space of each process, in MiB.
    """

    private_paths: tuple[Path, ...] = ()
    memory_mb: int = DEFAULT_MEMORY_MB

    def wrap_command(
        self, command: list[str], *, writable: Path | None = None, hide_answers: bool = True
    ) -> list[str]:
        """Return `command` as run in the sandbox, in `writable` or in an empty directory."""
        options = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        options += ["--proc", "/proc", "--dev", "/dev"]
        for directory in "/tmp", "/dev/shm":
            options += ["--size", str(MAX_TEMPORARY_BYTES), "--tmpfs", directory]
        mounted = list(dict.fromkeys(_find_installation_paths()))
        for path in mounted:
            options += ["--ro-bind-try", str(path), str(path)]
        options += _mount_numba_caches()
        # This hides the solutions. cbirlib._utils.resources recognises a checkout by source/.
        options += ["--tmpfs", str(NOTEBOOKS), "--dir", str(NOTEBOOKS / "source")]
        options += ["--remount-ro", str(NOTEBOOKS)]
        if hide_answers:
            options += _mask_answers()
        options += _mask_private_paths(self.private_paths, mounted)
        if writable is not None:
            options += ["--bind", str(writable), str(writable)]
        options += ["--remount-ro", "/dev", "--remount-ro", "/"]
        options += ["--chdir", str(writable or "/tmp"), "--clearenv"]
        environment = {
            "HOME": "/tmp",
            "USER": "student",
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
        }
        for name, value in (environment | get_python_environment(":")).items():
            options += ["--setenv", name, value]
        limits = [f"--as={self.memory_mb * 2**20}", f"--fsize={MAX_FILE_BYTES}"]
        limits += [f"--nproc={MAX_TASK_COUNT}", "--core=0"]
        return ["bwrap", *options, "prlimit", *limits, "--", *command]

    def find_fault(self) -> str | None:
        """Return why this sandbox cannot run Python on this machine, or None if it can."""
        if sys.platform != "linux":
            return "bubblewrap runs on Linux only"
        if shutil.which("bwrap") is None:
            return "bubblewrap is not installed"
        command = self.wrap_command([sys.executable, "-P", "-c", "import numpy"])
        process = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if process.returncode == 0:
            return None
        return f"bubblewrap failed with: {process.stderr.strip().rpartition('\n')[2]}"


def get_python_environment(separator: str) -> dict[str, str]:
    """Return the variables that give a child process this cbirlib, and one thread."""
    paths = dict.fromkeys([PACKAGE.parent, *_find_library_directories()])
    python_path = separator.join(map(str, paths))
    return {"PYTHONPATH": python_path} | dict.fromkeys(_THREAD_VARIABLES, "1")


def _find_library_directories() -> list[Path]:
    """Other entries of sys.path, such as the working directory, may hold private files."""
    paths = [Path(entry).absolute() for entry in sys.path if entry]
    return [path for path in paths if any(path.glob("*.dist-info"))]


def _find_installation_paths() -> Iterator[Path]:
    yield from map(Path, _SYSTEM_PATHS)
    for prefix in Path(sys.base_prefix), Path(sys.base_prefix).resolve(), Path(sys.prefix):
        yield from (prefix / name for name in ("bin", "lib", "lib64", "pyvenv.cfg"))
    executable = Path(sys.executable)
    while executable.is_symlink():
        executable = executable.parent / executable.readlink()
        if not executable.is_symlink() or not executable.is_relative_to(sys.prefix):
            yield executable.parent
    yield from (*_find_library_directories(), PACKAGE, DATA)


def _mount_numba_caches() -> Iterator[str]:
    """Numba ignores a read-only cache, so link its files into a writable, private directory."""
    # A lesson's cache directory also holds the bytecode of its reference answers.
    indexes = [path for path in PACKAGE.rglob("*.nbi") if not path.is_relative_to(_LESSONS)]
    for number, directory in enumerate(sorted({path.parent for path in indexes})):
        yield from ("--ro-bind", str(directory), f"/numba/{number}")
        yield from ("--size", str(MAX_FILE_BYTES), "--tmpfs", str(directory))
        for path in directory.iterdir():
            yield from ("--symlink", f"/numba/{number}/{path.name}", str(path))


def _mask_path(path: Path) -> list[str]:
    if path.is_dir():
        return ["--tmpfs", str(path), "--remount-ro", str(path)]
    return ["--ro-bind", "/dev/null", str(path)] if path.exists() else []


def _mask_answers() -> Iterator[str]:
    stub = Path(__file__).with_name("exercises_stub.py.txt")
    yield from _mask_path(RELEASED_ORIGINALS)
    for path in _LESSONS.glob("*/exercises.py"):
        yield from ("--ro-bind", str(stub), str(path))
        yield from _mask_path(path.with_name("__pycache__"))


def _mask_private_paths(private_paths: Iterable[Path], mounted: list[Path]) -> Iterator[str]:
    paths = {path.resolve() for path in private_paths}
    for path in paths:
        if paths.isdisjoint(path.parents):
            for mount in mounted:
                if mount.resolve() in path.parents:
                    yield from _mask_path(mount / path.relative_to(mount.resolve()))
