"""Formatting for messages."""

from collections.abc import Iterable


def format_list(names: Iterable[object], shown: int = 5) -> str:
    """Join the first few names with commas, and count the rest."""
    texts = [str(name) for name in names]
    more = f" and {len(texts) - shown:,} more" if len(texts) > shown else ""
    return ", ".join(texts[:shown]) + more
