"""Start one lesson in many kernels at the same moment, with empty caches.

Run ``python -m benchmarks.classroom``. docs/classroom.md has the figures.
"""

import asyncio
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Annotated

import nbformat
import psutil
import typer
from nbclient import NotebookClient

from cbirlib._utils.resources import NOTEBOOKS


class StudentKernel:
    """A kernel that runs the whole lesson and then stays open, as a student's does."""

    def __init__(self, lesson: Path, directory: Path) -> None:
        notebook = nbformat.read(lesson, as_version=4)
        self.client = NotebookClient(notebook, startup_timeout=600, shutdown_kernel="immediate")
        self.directory, self.failure, self.seconds, self.peak_rss = directory, "", 0.0, 0

    async def run_lesson(self, environment: dict[str, str]) -> None:
        start = time.monotonic()
        self.directory.mkdir()
        try:
            await self.client.async_execute(cleanup_kc=False, cwd=self.directory, env=environment)
        except Exception as error:  # any exception is reported as this kernel's failure
            self.failure = f"{type(error).__name__}: {error}"
        self.seconds = time.monotonic() - start

    @property
    def process(self) -> psutil.Process | None:
        pid = getattr(getattr(self.client.km, "provisioner", None), "pid", None)
        return psutil.Process(pid) if pid else None


async def sample_memory(students: list[StudentKernel]) -> None:
    while True:
        for student in students:
            with suppress(psutil.NoSuchProcess):
                if process := student.process:
                    student.peak_rss = max(student.peak_rss, process.memory_info().rss)
        await asyncio.sleep(0.2)


async def run_class(lesson: Path, student_count: int, root: Path) -> bool:
    """Print the time and memory used, and return whether every kernel finished the lesson."""
    # One pair of caches for all is the harder case, since the kernels race to fill them.
    caches = {"CBIRLIB_CACHE": str(root / "features"), "NUMBA_CACHE_DIR": str(root / "numba")}
    students = [StudentKernel(lesson, root / f"student{index}") for index in range(student_count)]
    sampler = asyncio.create_task(sample_memory(students))
    try:
        await asyncio.gather(*(student.run_lesson(os.environ | caches) for student in students))
        print_report(lesson, students)
    finally:
        sampler.cancel()
        for student in students:
            if student.client.km is not None:
                await student.client._async_cleanup_kernel()
    return not any(student.failure for student in students)


def print_report(lesson: Path, students: list[StudentKernel]) -> None:
    finished = [student for student in students if not student.failure]
    print(f"{lesson.stem}: {len(students)} kernels, {len(students) - len(finished)} failed")
    for failure in {student.failure for student in students} - {""}:
        print(failure)
    if not finished:
        return
    open_kernels = filter(None, (student.process for student in finished))
    measurements = {
        "Seconds to the end": [student.seconds for student in finished],
        "Peak MB, with shared libraries": [student.peak_rss / 1e6 for student in finished],
        "MB of its own at the end": [
            kernel.memory_full_info().uss / 1e6 for kernel in open_kernels
        ],
    }
    for name, values in measurements.items():
        print(f"{name}: median {median(values):.0f}, most {max(values):.0f}")


def main(
    students: Annotated[int, typer.Option(min=1)] = 30,
    lesson: Annotated[int, typer.Option(min=0)] = 8,
) -> None:
    """Run a lesson's solution in many kernels together. The exit status is 1 if any fails."""
    file = next((NOTEBOOKS / "solutions").glob(f"{lesson:02}_*.ipynb"), None)
    if file is None:
        raise typer.BadParameter(f"There is no lesson {lesson}.")
    with tempfile.TemporaryDirectory(prefix="cbirlib-room-") as root:
        raise typer.Exit(0 if asyncio.run(run_class(file, students, Path(root))) else 1)


if __name__ == "__main__":
    typer.run(main)
