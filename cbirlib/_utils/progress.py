"""The progress bar that all long work shows."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

DELAY_SECONDS = 3.0
"""Seconds of work before a bar appears."""


def create_progress_bar(
    job: str, total: int | None, items: Iterable[Any] | None = None, **options: Any
) -> tqdm[Any]:
    """Create a bar that counts to `total`, by iterating over `items` or by calls to `update`.

    The bar appears on a terminal or in an interactive notebook, and is erased when it closes.
    It is disabled if standard error is a file or a pipe. `options` are passed to tqdm.
    """
    options = {"unit": " photos", "disable": None, "delay": DELAY_SECONDS} | options
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if kernel := getattr(shell, "kernel", None):
        # Batch runners, such as nbclient and nbval, disallow stdin. Their outputs are stored.
        is_interactive = kernel.get_parent().get("content", {}).get("allow_stdin", True)
        options |= {"file": _NotebookDisplay(), "disable": not is_interactive}
        options |= {"position": 0, "ascii": False}
    return tqdm(items, job, total, leave=False, mininterval=0.5, **options)


class _NotebookDisplay:
    """A text stream that shows its latest line in one updatable notebook output."""

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import DisplayHandle

        bundle = {"text/plain": text.strip()} if text.strip() else {}
        if self._handle:
            # display() ignores an empty bundle, and publish() does not.
            publisher = sys.modules["IPython"].get_ipython().display_pub
            publisher.publish(
                bundle, transient={"display_id": self._handle.display_id}, update=True
            )
        elif bundle:
            self._handle = DisplayHandle()
            self._handle.display(bundle, raw=True)
