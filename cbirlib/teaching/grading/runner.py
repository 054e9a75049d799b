"""Run a notebook's answers in another process, and judge their results in this one."""

import json
import os
import pickle
import secrets
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import cloudpickle

from cbirlib.teaching.checking.answers import Answer
from cbirlib.teaching.checking.outcomes import decode_value
from cbirlib.teaching.exercises import BLANK, Arguments, CheckResult, Exercise
from cbirlib.teaching.grading.sandbox import MAX_FILE_BYTES, Sandbox, get_python_environment

HIDDEN_SEED_COUNT = 3
DEFAULT_TIMEOUT_SECONDS = 60
STARTUP_TIMEOUT_SECONDS = 60

_WORKER = Path(__file__).with_name("worker.py")
_ENDED = CheckResult(
    "wrong",
    "It ran out of time or memory, or ended the process. Look for a loop that never ends.",
)
# Judging changes the warning filters, which all threads share.
_JUDGE_LOCK = threading.Lock()


def draw_hidden_seeds() -> list[int]:
    """Return seeds that a student cannot guess."""
    return [secrets.randbits(64) for _ in range(HIDDEN_SEED_COUNT)]


@dataclass(frozen=True)
class Trials:
    """An exercise, with the inputs that `seeds` give. One instance serves a whole class."""

    exercise: Exercise
    seeds: Sequence[int]

    @cached_property
    def batches(self) -> list[list[Arguments]]:
        return [self.exercise.make_inputs(seed) for seed in self.seeds]

    @cached_property
    def pickled_inputs(self) -> bytes:
        # An argument may be a function of the lesson's exercises.py, which the sandbox hides.
        for name, module in list(sys.modules.items()):
            if name.startswith("cbirlib.teaching.lessons.") and name.endswith(".exercises"):
                cloudpickle.register_pickle_by_value(module)
        return cloudpickle.dumps([arguments for batch in self.batches for arguments in batch])

    def judge_reply(self, reply: bytes) -> CheckResult:
        """Judge one line from the worker, which is untrusted."""
        try:
            match json.loads(reply):
                case {"stopped": str(reason)}:
                    return CheckResult("wrong", reason[:500])
                case {"outcomes": [*encoded]} if len(encoded) == sum(map(len, self.batches)):
                    outcomes = map(decode_value, encoded)
                    batches = [[next(outcomes) for _ in batch] for batch in self.batches]
                case _:
                    return _ENDED
        except ValueError, TypeError, SyntaxError, RecursionError, OverflowError:
            return _ENDED
        for seed, inputs, batch in zip(self.seeds, self.batches, batches, strict=True):
            result = self.exercise.judge_outcomes(inputs, batch)
            if result.status != "right":
                prefix = "A hidden input:\n" if seed and result.detail else ""
                return replace(result, detail=prefix + result.detail)
        return CheckResult(
            "right", f"`{self.exercise.name}` passed. {self.exercise.praise}".strip()
        )


@dataclass(frozen=True)
class Runner:
    """Checks answers in `sandbox`, or in a plain child process if that is None."""

    sandbox: Sandbox | None
    timeout: float = DEFAULT_TIMEOUT_SECONDS

    def check_answers(
        self, answers: dict[str, Answer], trials: Sequence[Trials]
    ) -> dict[str, CheckResult]:
        """Return the result of each exercise in `trials`, by name. It is thread-safe."""
        results = {item.exercise.name: _judge_statically(item, answers) for item in trials}
        for attempt in range(2):
            pending = [
                (item, answers[name].programs[attempt])
                for item in trials
                if (name := item.exercise.name) in answers
                and len(answers[name].programs) > attempt
                and results[name].status != "right"
            ]
            with _JUDGE_LOCK:
                jobs = [self._make_job(*item) for item in pending]
            for (item, _), reply in zip(pending, self._run_jobs(jobs), strict=True):
                with _JUDGE_LOCK:
                    result = reply if isinstance(reply, CheckResult) else item.judge_reply(reply)
                if attempt == 0 or result.status == "right":
                    results[item.exercise.name] = result
        return results

    def _make_job(self, trials: Trials, program: Sequence[Any]) -> dict[str, Any]:
        return {
            "name": trials.exercise.name,
            "may_use": list(trials.exercise.may_use),
            "forbids": list(trials.exercise.forbids),
            "inputs": trials.pickled_inputs,
            "program": [(statement.cell_source, statement.index) for statement in program],
            "timeout": self.timeout,
        }

    def _run_jobs(self, jobs: list[dict[str, Any]]) -> list[bytes | CheckResult]:
        """Return a reply for each job, starting a new process after a job that ends one."""
        replies: list[bytes | CheckResult] = []
        while remaining := jobs[len(replies) :]:
            output, errors = self._run_worker(remaining)
            lines = output.split(b"\n", len(remaining) + 1)[:-1]
            if not lines or lines[0].strip() != b'"ready"':
                message = f"The grading process did not start. {errors.strip()[-300:]}"
                return replies + [CheckResult("not graded", message)] * len(remaining)
            replies += lines[1:]
            if len(replies) < len(jobs):
                replies.append(_ENDED)
        return replies

    def _run_worker(self, jobs: list[dict[str, Any]]) -> tuple[bytes, str]:
        command = [sys.executable, "-P", str(_WORKER)]
        with (
            TemporaryFile() as output,
            TemporaryFile() as errors,
            TemporaryDirectory(ignore_cleanup_errors=True) as directory,
        ):
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    self.sandbox.wrap_command(command) if self.sandbox else command,
                    input=pickle.dumps(jobs),
                    stdout=output,
                    stderr=errors,
                    cwd=directory,
                    env=os.environ | get_python_environment(os.pathsep),
                    timeout=STARTUP_TIMEOUT_SECONDS + self.timeout * len(jobs),
                )
            output.seek(0)
            errors.seek(0)
            return output.read(MAX_FILE_BYTES), errors.read(10**5).decode(errors="replace")


def _judge_statically(trials: Trials, answers: dict[str, Answer]) -> CheckResult:
    """Return the result for an answer that has no program to run."""
    name = trials.exercise.name
    if name not in answers:
        return CheckResult("missing", f"No code cell defines a function named `{name}`.")
    if error := answers[name].syntax_error:
        location = f" at `{error.text.strip()}`" if error.text and error.text.strip() else ""
        return CheckResult("wrong", f"Its cell has a syntax error{location}: {error.msg}")
    return BLANK
