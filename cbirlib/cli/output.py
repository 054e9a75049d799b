"""Terminal output."""

import sys


def escape_for_terminal(text: str) -> str:
    """Escape control characters, and characters that standard output cannot encode."""
    escaped = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    return escaped.encode(encoding, "backslashreplace").decode(encoding)
