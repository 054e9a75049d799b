"""A saved index notices what happened to its photos."""

import json
import shutil

import numpy as np
import pytest

import cbirlib as cbir
from tests.paths import RELEASED_DATA

NAMES = ["cat/0.jpg", "cat/1.jpg", "dog/2.jpg", "dog/3.jpg"]


@pytest.fixture
def root(create_image_directory, cache):
    return create_image_directory(*NAMES)


def test_modified_and_deleted_photos_are_reported_and_not_returned(root, tmp_path, encode, capsys):
    (root / "cat/1.jpg").write_bytes(encode("BMP", seed=5))
    original = cbir.read_image(root / "cat/1.jpg")
    cbir.build_index(root, "hsv").save(tmp_path / "index.cbir")
    (root / "cat/1.jpg").write_bytes(encode("BMP", seed=6))  # the same size
    (root / "dog/2.jpg").unlink()
    (root / "dog/new.jpg").write_bytes(encode(seed=7))

    for _ in range(2):  # saving again must not make the stale features look current
        index = cbir.load_index(tmp_path / "index.cbir")
        assert sorted(index.search(original).names) == ["cat/0.jpg", "dog/3.jpg"]
        index.save(tmp_path / "index.cbir")
    message = capsys.readouterr().err.splitlines()[0]
    assert "1 modified ('cat/1.jpg'), 1 deleted ('dog/2.jpg'), 1 added ('dog/new.jpg')" in message
    assert f'cbirlib index "{root}"' in message


def test_photo_edited_between_indexing_and_saving_is_stale(root, tmp_path, encode):
    (root / "cat/1.jpg").write_bytes(encode("BMP", seed=5))
    index = cbir.build_index(root, "hsv")
    (root / "cat/1.jpg").write_bytes(encode("BMP", seed=6))
    index.save(tmp_path / "index.cbir")
    assert "cat/1.jpg" not in cbir.load_index(tmp_path / "index.cbir").search(0).names


def test_touched_files_and_subsets_are_not_changes(root, tmp_path, capsys):
    cbir.build_index(cbir.load_collection(root).subset([0, 2, 3]), "hsv").save(tmp_path / "index")
    (root / "dog/2.jpg").touch()
    assert len(cbir.load_index(tmp_path / "index").search(0)) == 2
    assert not capsys.readouterr().err


def test_photos_of_an_archive_are_extracted_again(root, tmp_path, cache, capsys):
    archive = shutil.make_archive(tmp_path / "project" / "album", "zip", root)
    shutil.rmtree(root)
    cbir.build_index(archive, "hsv").save(tmp_path / "project" / "index.cbir")
    shutil.rmtree(cache)
    moved = (tmp_path / "project").rename(tmp_path / "moved")
    hits = cbir.load_index(moved / "index.cbir").search(0)
    assert len(hits) == 3 and all(path.is_file() for path in hits.paths)
    assert not capsys.readouterr().err


def test_format_1_index_of_a_zip_finds_the_zip_beside_it(starter, tmp_path, cache):
    with np.load(RELEASED_DATA / "format1-cld.cbir") as members:
        arrays = dict(members)
    header = json.loads(arrays["cbirlib-index"].tobytes())
    header["photos"]["places"] = [str(cache / "unpacked" / "removed")]
    arrays["cbirlib-index"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez(tmp_path / "index.npz", **arrays)
    shutil.make_archive(tmp_path / "album", "zip", starter.root)
    assert all(path.is_file() for path in cbir.load_index(tmp_path / "index.npz").photos.paths)
