import os
import subprocess
import sys


def test_cp1252_pipe_gets_escaped_names_and_one_line_warnings(
    create_image_directory, tmp_path, cache
):
    root = create_image_directory("a/cat/1.jpg", "a/dog/1.jpg", "b/cat/1.jpg")
    output = tmp_path / "写真.cbir"
    result = subprocess.run(
        [sys.executable, "-m", "cbirlib", "index", root, "-o", output, "--method", "hsv"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and output.exists(), result.stderr
    assert "\\u5199\\u771f.cbir" in result.stdout
    assert result.stderr.startswith("Warning: In ") and result.stderr.count("\n") == 1
