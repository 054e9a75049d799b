import io
import sys

import pytest
from jupyter_client.manager import run_kernel

from cbirlib._utils.progress import create_progress_bar

CELL = """
from cbirlib._utils.progress import create_progress_bar
for _ in create_progress_bar("Indexing", 3, range(3), delay=0):
    pass
"""


@pytest.mark.parametrize("is_terminal", [False, True])
def test_bar_is_written_to_a_terminal_only(is_terminal, monkeypatch):
    stream = type("Stream", (io.StringIO,), {"isatty": lambda _: is_terminal})()
    monkeypatch.setattr(sys, "stderr", stream)
    assert list(create_progress_bar("Indexing", 3, range(3), delay=0)) == [0, 1, 2]
    assert ("Indexing" in stream.getvalue()) if is_terminal else not stream.getvalue()


def test_notebook_bar_is_erased_and_absent_from_batch_runs():
    interactive, batch = [], []
    with run_kernel() as client:
        for messages in (interactive, batch):
            reply = client.execute_interactive(
                CELL, allow_stdin=messages is interactive, output_hook=messages.append, timeout=120
            )
            assert reply["content"]["status"] == "ok"
    first, *_, last = outputs = [
        message for message in interactive if message["msg_type"] not in ("status", "execute_input")
    ]
    assert {message["msg_type"] for message in outputs} == {"display_data", "update_display_data"}
    assert first["content"]["data"]["text/plain"].startswith("Indexing")
    assert last["content"]["data"] == {}
    assert last["content"]["transient"] == first["content"]["transient"]
    assert {message["msg_type"] for message in batch} == {"status", "execute_input"}
