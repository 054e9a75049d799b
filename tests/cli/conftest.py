import sys

import pytest

from cbirlib import cli


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a command in this process, and return its exit status, output and errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["cbirlib", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run
