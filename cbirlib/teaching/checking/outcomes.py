"""What a call returned or raised, and a JSON encoding of it that executes nothing when decoded."""

import base64
import numbers
import warnings
from collections.abc import Callable, Mapping, Sequence, Set
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from cbirlib._utils.introspection import find_user_line

ARRAY_KINDS = "biufcU"
MAX_MESSAGE_LENGTH = 500

_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "dict": dict}


@dataclass(frozen=True)
class Raised:
    """An exception, with the last line of the caller's own code in its traceback."""

    type_name: str
    message: str
    line: str = ""

    def __repr__(self) -> str:
        return f"{self.type_name}({self.message!r})"


@dataclass(frozen=True)
class Opaque:
    """A value that has no encoding, such as a generator."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


def describe_exception(error: BaseException) -> Raised:
    """Return the parts of an exception that a check reports."""
    if isinstance(error, SystemExit):
        return Raised("RuntimeError", "exit() was called")
    return Raised(type(error).__name__, str(error)[:MAX_MESSAGE_LENGTH], find_user_line(error))


def capture_outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Call `function` on a copy of `arguments`, and return its result or a `Raised`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*deepcopy(arguments))
    except (Exception, SystemExit) as error:
        return describe_exception(error)


def encode_value(value: Any, *, strict: bool = False) -> Any:
    """Return `value` as JSON data. An unsupported type becomes `Opaque`, or raises if `strict`."""

    def encode_all(items: Any) -> list[Any]:
        return [encode_value(item, strict=strict) for item in items]

    if hasattr(value, "__array__") and not isinstance(value, type):
        array = np.asarray(value)
        if array.dtype.kind not in ARRAY_KINDS:
            return ["objects", array.shape, encode_all(array.ravel().tolist())]
        tag = "scalar" if isinstance(value, np.generic) else "array"
        return [tag, array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
    match value:
        case None | bool() | int() | float() | str():
            return value
        case Raised():
            return ["raised", value.type_name, value.message, value.line]
        case complex():
            return encode_value(np.complex128(value))
        case numbers.Number():
            return float(value)  # type: ignore[arg-type]
        case Mapping():
            return ["dict", encode_all(value.items())]
        case Set():
            return ["set", encode_all(value)]
        case Sequence():
            return ["tuple" if isinstance(value, tuple) else "list", encode_all(value)]
    if strict:
        raise TypeError(
            f"expected numbers, strings, arrays or containers of them, got a {type(value).__name__}"
        )
    return ["opaque", type(value).__name__]


def decode_value(data: Any) -> Any:
    """Invert `encode_value`. Malformed `data` raises ValueError or TypeError.

    Examples
    --------
    >>> decode_value(encode_value({"a": (1, np.eye(1, dtype=np.uint8))}))
    {'a': (1, array([[1]], dtype=uint8))}
    """
    match data:
        case None | bool() | int() | float() | str():
            return data
        case ["array" | "scalar" as tag, str(dtype), [*shape], str(content)]:
            if np.dtype(dtype).kind in ARRAY_KINDS:
                array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy()
                return array[()] if tag == "scalar" else array
        case ["objects", [*shape], [*items]]:
            return np.fromiter(map(decode_value, items), object).reshape(shape)
        case ["raised", str(type_name), str(message), str(line)]:
            return Raised(*(text[:MAX_MESSAGE_LENGTH] for text in (type_name, message, line)))
        case ["opaque", str(type_name)]:
            return Opaque(type_name[:MAX_MESSAGE_LENGTH])
        case [str(tag), [*items]] if tag in _CONTAINERS:
            return _CONTAINERS[tag](map(decode_value, items))
    raise ValueError("data is not an encoded value.")
