"""The text that describes a wrong result when it matches no named mistake."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from cbirlib.teaching.checking.outcomes import Opaque, Raised

MAX_PRINTED_VALUES = 48


def is_not_implemented(outcome: Any) -> bool:
    """Return whether a call reached the stub's ``raise NotImplementedError``."""
    return isinstance(outcome, Raised) and outcome.type_name == "NotImplementedError"


def describe_mismatch(actual: Any, expected: Any) -> str:
    """Return one or two sentences on how `actual` differs from `expected`."""
    if is_not_implemented(actual):
        return "It still reaches the line `raise NotImplementedError`. Delete that line."
    if isinstance(actual, Raised):
        location = f" at `{actual.line}`" if actual.line else ""
        return f"It stopped{location} with {actual.type_name}: {actual.message}"
    if actual is None:
        return "It returns nothing. End it with `return` and your result."
    try:
        values, expected_values = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    except TypeError, ValueError, OverflowError:
        type_name = actual.type_name if isinstance(actual, Opaque) else type(actual).__name__
        return f"It returns a {type_name} unlike the one expected. Compare them below."
    if values.shape != expected_values.shape:
        return (
            f"It returns {_describe_shape(values.shape)}, "
            f"and should return {_describe_shape(expected_values.shape)}."
        )
    if not np.isfinite(values).all():
        return "The result holds NaN or infinity. Look for a division by 0, or a log of 0."
    return "The values are off. Work this input through by hand, and print each step to compare."


def format_trial(
    arguments: Iterable[tuple[str, Any]], actual: Any, expected: Any, tolerance: float
) -> str:
    """Return a ``name = value`` line for each named argument, and for both results."""
    values = [*arguments, ("expected", expected), ("yours", actual)]
    if index := _find_elided_difference(actual, expected, tolerance):
        values += [(f"expected{index}", expected[*index]), (f"yours{index}", actual[*index])]
    return "\n".join(f"{name} = {_format_value(value, len(name) + 3)}" for name, value in values)


def _find_elided_difference(actual: Any, expected: Any, tolerance: float) -> list[int]:
    """Return the first index at which two arrays differ, if they are too long to print whole."""
    if not all(isinstance(a, np.ndarray) and a.dtype.kind in "biuf" for a in (actual, expected)):
        return []
    if actual.shape != expected.shape or actual.size <= MAX_PRINTED_VALUES:
        return []
    indices = np.argwhere(~np.isclose(actual, expected, atol=tolerance, equal_nan=True))
    return indices[0].tolist() if len(indices) else []


def _describe_shape(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "one number"


def _format_value(value: Any, indent: int) -> str:
    if callable(value):
        return getattr(value, "__name__", "a function")
    if isinstance(value, np.ndarray | np.generic):
        array = np.asarray(value)
        text = np.array2string(
            array,
            precision=4,
            suppress_small=True,
            threshold=MAX_PRINTED_VALUES,
            edgeitems=2,
            separator=", ",
        )
        suffix = f"  ({array.dtype}, shape {array.shape})" if array.ndim else ""
        return text.replace("\n\n", "\n").replace("\n", "\n" + " " * indent) + suffix
    return f"{value:.6g}" if isinstance(value, float) else repr(value)[:300]
