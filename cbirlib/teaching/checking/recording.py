"""An own lesson's checks as data: inputs and results, without the functions that compute them.

`cbirlib lesson build` writes the recording into the student copy, which calls `load_checks`.
"""

import ast
import base64
import json
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from inspect import Parameter, Signature, signature
from typing import Any

from cbirlib.teaching.checking.outcomes import capture_outcome, decode_value, encode_value
from cbirlib.teaching.exercises import Exercise, Function, make_checker
from cbirlib.teaching.quizzes import Question, make_asker

CHECKS_CELL_ID = "checks"
_CHECKS_CELL = """\
# Run this cell first. It loads the lesson's checks and questions.
from cbirlib.teaching.checking.recording import load_checks

lesson = load_checks("{name}", "{recording}")"""


class RecordedChecks:
    """What an own lesson calls `lesson`. It has the same four names as a built-in one."""

    def __init__(self, exercises: Iterable[Exercise], questions: Mapping[str, Question]) -> None:
        self.EXERCISES, self.QUESTIONS = tuple(exercises), questions
        self.check, self.ask = make_checker(*self.EXERCISES), make_asker(questions)


def record_exercise(exercise: Exercise, comparison_source: str) -> dict[str, Any]:
    """Return an exercise's visible inputs, with the results of its answer and of each mistake.

    `comparison_source` is code that defines `agrees`, or is empty.
    """
    inputs = exercise.make_inputs(0)

    def record_outcomes(function: Function) -> list[Any]:
        return [encode_value(capture_outcome(function, arguments)) for arguments in inputs]

    return {
        "options": {
            "name": exercise.name,
            "praise": exercise.praise,
            "tolerance": exercise.tolerance,
            "may_use": list(exercise.may_use),
            "forbids": list(exercise.forbids),
        },
        "parameters": list(signature(exercise.answer).parameters),
        "inputs": encode_value(inputs, strict=True),
        "expected": record_outcomes(exercise.answer),
        "mistakes": {text: record_outcomes(mistake) for text, mistake in exercise.mistakes.items()},
        "comparison": comparison_source,
    }


def format_checks_cell(
    name: str, exercises: list[dict[str, Any]], questions: Mapping[str, Question]
) -> str:
    """Return the source of the cell that defines `lesson`, given recorded exercises."""
    content = {"exercises": exercises, "questions": {k: asdict(q) for k, q in questions.items()}}
    recording = base64.b64encode(zlib.compress(json.dumps(content).encode())).decode()
    return _CHECKS_CELL.format(name=name, recording=recording)


def parse_checks_cell(source: str) -> RecordedChecks:
    """Return the checks of a cell from `format_checks_cell`."""
    call = next(node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return load_checks(*map(ast.literal_eval, call.args))


def load_checks(name: str, recording: str) -> RecordedChecks:
    """Return the checks and questions of the lesson `name` from their recording."""
    try:
        content = json.loads(zlib.decompress(base64.b64decode(recording)))
    except (ValueError, zlib.error) as error:
        raise ValueError(f"This cell was changed. Copy it from a fresh {name}.ipynb.") from error
    questions = {key: Question(**fields) for key, fields in content["questions"].items()}
    return RecordedChecks(map(_load_exercise, content["exercises"]), questions)


def _load_exercise(record: dict[str, Any]) -> Exercise:
    inputs = decode_value(record["inputs"])
    keys = [json.dumps(encode_value(arguments)) for arguments in inputs]

    def make_lookup(outcomes: list[Any]) -> Callable[..., Any]:
        table = dict(zip(keys, outcomes, strict=True))

        def look_up_outcome(*arguments: Any) -> Any:
            return decode_value(table[json.dumps(encode_value(arguments))])

        parameters = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in record["parameters"]]
        look_up_outcome.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        return look_up_outcome

    namespace: dict[str, Any] = {}
    exec(record["comparison"], namespace)  # the instructor's code, like the rest of the notebook
    return Exercise(
        answer=make_lookup(record["expected"]),
        examples=inputs,
        random_input=None,
        mistakes={text: make_lookup(outcomes) for text, outcomes in record["mistakes"].items()},
        agrees=namespace.get("agrees"),
        **record["options"],
    )
