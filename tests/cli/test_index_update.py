import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import cbirlib as cbir
from cbirlib.retrieval import extraction

NAMES = [f"{letter}.jpg" for letter in "abcdef"]


@pytest.fixture
def photos(create_image_directory):
    return create_image_directory(*NAMES)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "photos.cbir"


@pytest.fixture
def run_index(run, cache, output, monkeypatch):
    """Return a function that runs the command on an empty cache, and lists the extracted photos."""
    extracted, run_tasks = [], extraction.run_tasks

    def record_tasks(tasks, *arguments):
        extracted.extend(Path(task.file).name for task in tasks)
        return run_tasks(tasks, *arguments)

    def run_index(photos, *options):
        shutil.rmtree(cache, ignore_errors=True)
        extracted.clear()
        assert run("index", photos, "-o", output, *options)[0] == 0
        return sorted(extracted)

    monkeypatch.setattr(extraction, "run_tasks", record_tasks)
    return run_index


@pytest.mark.parametrize("method", ["hsv", "ensemble"])
def test_only_new_and_changed_photos_are_extracted(run_index, photos, output, encode, method):
    assert run_index(photos, "-m", method) == NAMES
    (photos / "a.jpg").write_bytes(encode(seed=50))
    (photos / "new.jpg").write_bytes(encode(seed=51))
    (photos / "b.jpg").unlink()
    (photos / "c.jpg").rename(photos / "renamed.jpg")
    os.utime(photos / "d.jpg", (0, 0))
    assert run_index(photos) == ["a.jpg", "new.jpg"]
    actual = cbir.load_index(output)
    expected = cbir.build_index(shutil.copytree(photos, photos.with_name("copy")), method)
    assert actual.photos.names == expected.photos.names and not actual.stale
    np.testing.assert_array_equal(actual.distance_table(), expected.distance_table())
    assert run_index(photos.with_name("copy")) == []


def test_edit_that_keeps_size_and_time_is_extracted(run_index, photos, encode):
    file = photos / "g.bmp"
    file.write_bytes(encode("BMP", seed=1))
    run_index(photos, "-m", "hsv")
    status = file.stat()
    file.write_bytes(encode("BMP", seed=2))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert run_index(photos) == ["g.bmp"]


def test_saved_options_are_kept_unless_a_method_is_given(run_index, photos, output):
    cbir.build_index(photos, "hsv", bins=(2, 2, 2), distance="l2").save(output)
    assert run_index(photos, "--approximate") == run_index(photos) == []
    expected = {"bins": (2, 2, 2), "distance": "l2"}
    assert cbir.load_index(output).method.options == expected | {"approximate": True}
    assert run_index(photos, "--exact") == []
    assert cbir.load_index(output).method.options == expected
    assert run_index(photos, "-m", "hsv") == NAMES


def test_new_descriptor_version_extracts_everything(run_index, photos, monkeypatch):
    run_index(photos, "-m", "hsv")
    monkeypatch.setattr("cbirlib.retrieval.saved_method.get_descriptor_version", lambda _: 99)
    assert run_index(photos) == NAMES


def test_labels_from_a_table_are_kept(run_index, photos, output, tmp_path):
    (table := tmp_path / "classes.csv").write_text("file,class\na.jpg,x\nb.jpg,y\n")
    run_index(photos, "-m", "hsv", "--labels", table)
    run_index(photos)
    assert cbir.load_index(output).photos.labels.tolist() == ["x", "y", "", "", "", ""]


def test_damaged_index_is_rebuilt(run_index, photos, output):
    run_index(photos, "-m", "hsv")
    output.write_bytes(output.read_bytes()[:-500])
    assert run_index(photos, "-m", "hsv") == NAMES


def test_index_of_embeddings_is_not_replaced_by_default(run, photos, output):
    cbir.build_index(photos, embeddings=np.eye(6)).save(output)
    saved = output.read_bytes()
    assert "--embeddings" in run("index", photos, "-o", output)[0]
    assert output.read_bytes() == saved


def test_approximate_option_of_each_command(run, output):
    _, printed, _ = run("index", "starter", "-o", output, "--approximate")
    assert "Recall at 10 of its approximate search: 1.000" in printed
    query = cbir.load_collection("starter").paths[0]
    saved, built = run("search", query, "--in", output), run("search", query, "--approximate")
    assert saved[0] == 0 and saved[1] == built[1]
    assert "cosine" in run("evaluate", "-m", "hsv", "--approximate")[0]
