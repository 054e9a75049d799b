import subprocess
import sys

from cbirlib.teaching.grading.sandbox import Sandbox
from tests.teaching.sandboxing import require_sandbox


def test_installation_is_read_only_and_private_paths_in_it_are_hidden(tmp_path, monkeypatch):
    require_sandbox()
    for name in "library.dist-info/METADATA", "submissions/ada.ipynb", "export.zip":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    monkeypatch.setenv("INSTRUCTOR_NOTE", "private")
    script = f"cd {tmp_path}; cat */* export.zip; touch new; echo $INSTRUCTOR_NOTE"
    sandbox = Sandbox((tmp_path / "submissions", tmp_path / "export.zip"))
    process = subprocess.run(
        sandbox.wrap_command(["sh", "-c", script]), capture_output=True, text=True
    )
    assert process.stdout.strip() == "library.dist-info/METADATA"
    assert not (tmp_path / "new").exists()
