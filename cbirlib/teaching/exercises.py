"""Exercises that check themselves, and name the mistake when they know it."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from cbirlib.display.rendering import render_template
from cbirlib.teaching.checking.messages import describe_mismatch, format_trial, is_not_implemented
from cbirlib.teaching.checking.outcomes import Raised, capture_outcome
from cbirlib.teaching.checking.supervision import Stopped, call_with_limits

type Function = Callable[..., Any]
type Arguments = tuple[Any, ...]

RANDOM_INPUT_COUNT = 6

_STYLES = {
    "right": ("✓ Right.", "#0b84c6"),
    "wrong": ("✗ Not yet.", "#e36b00"),
    "blank": ("○ Your turn.", "#999999"),
    "missing": ("○ Not found.", "#999999"),
    "not graded": ("? Not graded.", "#CC79A7"),
}


@dataclass(frozen=True)
class CheckResult:
    """What a check found.

    `status` is "right", "wrong" or "blank". Grading adds "missing" and "not graded".
    """

    status: str
    message: str
    detail: str = ""

    def __repr__(self) -> str:
        return f"{_STYLES[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        heading, colour = _STYLES[self.status]
        return render_template("check_result.html", heading=heading, colour=colour, result=self)


BLANK = CheckResult(
    "blank", "Put your code in place of `raise NotImplementedError`, and run this cell."
)


@dataclass(frozen=True)
class Exercise:
    """A function for the student to write, and how to judge it.

    Attributes
    ----------
    name
        The function's name in the lesson.
    answer
        The reference implementation.
    examples
        Tiny inputs, tried first, so that a failure can be worked by hand.
    random_input
        Draws one input from a random generator. Grading uses other seeds than a lesson does.
        With None, only the examples are tried.
    mistakes
        For each usual mistake, what to tell the student, and a function that makes it.
    praise
        The message for a right answer.
    tolerance
        The absolute tolerance for each value of the result.
    agrees
        Replaces that comparison. It takes the actual result and the expected one.
    may_use
        The names of the functions and methods of cbirlib that an answer may call.
    forbids
        The names of functions of other libraries that would do the exercise for the student.
    """

    name: str
    answer: Function
    examples: Sequence[Arguments]
    random_input: Callable[[np.random.Generator], Arguments] | None
    mistakes: Mapping[str, Function]
    praise: str = ""
    tolerance: float = 1e-5
    agrees: Callable[[Any, Any], bool] | None = None
    may_use: Sequence[str] = ()
    forbids: Sequence[str] = ()

    def check(self, function: Function, *, seed: int = 0) -> CheckResult:
        """Try the student's function, within the time and library limits. Never raises."""

        def call_limited(*arguments: Any) -> Any:
            return call_with_limits(function, arguments, may_use=self.may_use, forbids=self.forbids)

        try:
            return self.judge(call_limited, seed=seed)
        except Stopped as stop:
            return CheckResult("wrong", str(stop))

    def judge(self, function: Function, *, seed: int = 0) -> CheckResult:
        """Judge what a function returns, with no limit on how it computes that."""
        inputs = self.make_inputs(seed)
        return self.judge_outcomes(inputs, [capture_outcome(function, item) for item in inputs])

    def make_inputs(self, seed: int) -> list[Arguments]:
        """Return the examples, followed by the random inputs of `seed`."""
        if self.random_input is None:
            return list(self.examples)
        random = np.random.default_rng(seed)
        return [*self.examples, *(self.random_input(random) for _ in range(RANDOM_INPUT_COUNT))]

    def judge_outcomes(self, inputs: Sequence[Arguments], outcomes: Sequence[Any]) -> CheckResult:
        """Judge what a function returned or raised for each input, in this process or another."""
        if is_not_implemented(outcomes[0]):
            return BLANK
        for arguments, actual in zip(inputs, outcomes, strict=True):
            expected = self.answer(*deepcopy(arguments))
            if not self._is_match(actual, expected):
                named = zip(signature(self.answer).parameters, arguments, strict=False)
                return CheckResult(
                    "wrong",
                    self._find_mistake(inputs, outcomes) or describe_mismatch(actual, expected),
                    format_trial(named, actual, expected, self.tolerance),
                )
        return CheckResult("right", f"`{self.name}` passed all {len(inputs)} trials. {self.praise}")

    def _is_match(self, actual: Any, expected: Any) -> bool:
        if isinstance(actual, Raised) and isinstance(expected, Raised):
            return actual.type_name == expected.type_name
        if isinstance(actual, Raised) or isinstance(expected, Raised):
            return False
        try:
            if self.agrees is not None:
                return bool(self.agrees(actual, expected))
            if np.asarray(expected).dtype.kind in "UO":  # text, sets or dictionaries
                return bool(np.array_equal(actual, expected))
            actual, expected = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
            return actual.shape == expected.shape and np.allclose(
                actual, expected, rtol=1e-5, atol=self.tolerance, equal_nan=True
            )
        except TypeError, ValueError, LookupError, AttributeError, ArithmeticError:
            return False  # a result of another type

    def _find_mistake(self, inputs: Sequence[Arguments], outcomes: Sequence[Any]) -> str:
        for message, mistake in self.mistakes.items():
            mistaken = (capture_outcome(mistake, arguments) for arguments in inputs)
            if all(map(self._is_match, outcomes, mistaken, strict=True)):
                return message
        return ""


def make_checker(*exercises: Exercise) -> Callable[[Function], CheckResult]:
    """Return a lesson's `check`, which finds the exercise by the function's name."""
    by_name = {exercise.name: exercise for exercise in exercises}

    def check(function: Function) -> CheckResult:
        exercise = by_name.get(getattr(function, "__name__", ""))
        if exercise is None:
            names = ", ".join(f"`{name}`" for name in by_name)
            return CheckResult("wrong", f"Write it with `def`, and keep its name: one of {names}.")
        return exercise.check(function)

    return check
