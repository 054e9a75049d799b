"""Run a student's code, stopping it if it never ends or delegates the work to the library."""

import sys
import time
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any, NoReturn

from cbirlib._utils.introspection import is_library_module

CPU_TIMEOUT_SECONDS = 10
"""Of processor time, so that a busy server fails nobody. The wall-clock limit is six times this."""

_IMPORT_FRAMES = ("<module>", "__getattr__")


class Stopped(BaseException):
    """Why a function was stopped. It is no Exception, so `except Exception` lets it through."""


def call_with_limits(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    *,
    may_use: Collection[str] | None = None,
    forbids: Collection[str] = (),
) -> Any:
    """Call `function` under Python's tracing hook, and raise `Stopped` if it breaks a limit.

    Unless `may_use` is None, it may call only those functions of cbirlib that `may_use` names or
    that are among `arguments`, and no function of any other library that `forbids` names.
    """
    cpu_deadline = time.thread_time() + CPU_TIMEOUT_SECONDS
    wall_deadline = time.monotonic() + 6 * CPU_TIMEOUT_SECONDS
    allowed = {*(may_use or ()), *(getattr(argument, "__name__", "") for argument in arguments)}
    student_globals, outer_frame = getattr(function, "__globals__", None), sys._getframe()
    uncalled = set(may_use or ())
    reasons: list[str] = []

    def stop_call(reason: str) -> NoReturn:
        reasons.append(reason)
        raise Stopped(reason)

    def trace_line(frame: FrameType, event: str, value: object) -> Any:
        if time.thread_time() > cpu_deadline or time.monotonic() > wall_deadline:
            stop_call(
                f"It was still running after {CPU_TIMEOUT_SECONDS} seconds. "
                "Look for a loop that never ends."
            )
        return trace_line

    def exempt_call(frame: FrameType) -> Any:
        """Return a tracer that extends the processor deadline by the duration of this call."""
        start, frame.f_trace_lines = time.thread_time(), False

        def trace_return(frame: FrameType, event: str, value: object) -> Any:
            nonlocal cpu_deadline
            if event == "return":
                cpu_deadline += time.thread_time() - start
            return trace_return

        return trace_return

    def trace_call(frame: FrameType, event: str, value: object) -> Any:
        is_library = _is_library_frame(frame)
        if frame.f_globals is student_globals and not is_library:
            return trace_line
        name = frame.f_code.co_name
        if may_use is None or name in _IMPORT_FRAMES:
            return None
        if name == "__call__":  # a distance
            name = getattr(frame.f_locals.get("self"), "__name__", name)
        if is_library and name in uncalled:  # Numba may compile it first
            uncalled.remove(name)
            return exempt_call(frame)
        is_forbidden = name in forbids or (is_library and name not in allowed)
        if is_forbidden and not _is_indirect_call(frame, outer_frame):
            stop_call(f"It calls the ready-made `{name}`. Write this step yourself in NumPy.")
        return None

    previous_trace = sys.gettrace()
    sys.settrace(trace_call)
    try:
        result = function(*arguments)
        if sys.gettrace() is not trace_call:
            reasons.append("It replaces the check's tracing hook. Remove debugger or tracer calls.")
        return result
    finally:
        sys.settrace(previous_trace)
        if reasons:  # even if a bare `except:` caught it
            raise Stopped(reasons[0])


def _is_library_frame(frame: FrameType) -> bool:
    return is_library_module(frame.f_globals.get("__name__"))


def _is_indirect_call(frame: FrameType, outer_frame: FrameType) -> bool:
    """Return whether the library, or a module that is being imported, made this call."""
    caller = frame.f_back
    while caller is not None and caller is not outer_frame:
        if _is_library_frame(caller) or caller.f_code.co_name == "<module>":
            return True
        caller = caller.f_back
    return False
