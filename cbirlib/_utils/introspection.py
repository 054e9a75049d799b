"""Tell the library's own code from a user's."""

import os
import sys
import traceback
from pathlib import Path

_PACKAGE_PREFIX = f"{Path(__file__).parents[1]}{os.sep}"


def is_library_module(name: str | None) -> bool:
    """Return whether `name` is that of cbirlib or of one of its modules."""
    return (name or "").partition(".")[0] == "cbirlib"


def get_library_name(value: object) -> str | None:
    """Return the qualified name of a module-level function of cbirlib, or None for anything else.

    Examples
    --------
    >>> get_library_name(is_library_module), get_library_name(len)
    ('cbirlib._utils.introspection.is_library_module', None)
    """
    module, name = getattr(value, "__module__", None), getattr(value, "__name__", "")
    # functools.wraps copies the library's names to a user's wrapper, so look the name up.
    if is_library_module(module) and getattr(sys.modules.get(str(module)), name, None) is value:
        return f"{module}.{name}"
    return None


def find_user_line(error: BaseException) -> str:
    """Return the innermost line of the traceback that is in no library, or "" if there is none."""
    lines = [
        frame.line
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.line
        and "-packages" not in frame.filename
        and _PACKAGE_PREFIX not in frame.filename
    ]
    return lines[-1] if lines else ""
