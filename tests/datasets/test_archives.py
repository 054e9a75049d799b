import io
import os
import shutil
import tarfile
import zipfile

import pytest

from cbirlib.datasets import archives
from cbirlib.datasets.loading import load_collection

NAMES = ["café/2.jpg", "café/10.jpg", "猫/A.JPG"]


def write_zip(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_archive_equals_its_directory(kind, create_image_directory, tmp_path):
    root = create_image_directory(*NAMES, "__MACOSX/café/._2.jpg")
    photos = load_collection(shutil.make_archive(tmp_path / "all", kind, tmp_path, root.name))
    plain = load_collection(root)
    assert photos.names == plain.names == NAMES
    assert photos.archive.parent == tmp_path and plain.archive is None
    assert photos.labels.tolist() == plain.labels.tolist()
    assert [p.read_bytes() for p in photos.paths] == [p.read_bytes() for p in plain.paths]


def test_unflagged_utf8_and_backslash_names(tmp_path, encode):
    archive = write_zip(tmp_path / "a.zip", {"XXX/1.jpg": encode(), "dog\\1.jpg": encode()})
    archive.write_bytes(archive.read_bytes().replace(b"XXX/", "猫/".encode()))  # and no UTF-8 flag
    assert load_collection(archive).names == ["dog/1.jpg", "猫/1.jpg"]


def test_extraction_repeats_only_after_a_change(tmp_path, encode):
    archive = write_zip(tmp_path / "a.zip", {"a.jpg": encode(), "b.jpg": encode()})
    first = load_collection(archive).paths[0]
    written = first.stat().st_mtime_ns
    assert load_collection(archive).paths[0].stat().st_mtime_ns == written
    first.unlink()
    assert load_collection(archive).names == ["a.jpg", "b.jpg"]
    os.utime(first.parent / ".unpacked", (0, 0))
    assert load_collection(write_zip(archive, {"c.jpg": encode()})).names == ["c.jpg"]
    assert not first.parent.exists()  # long unused


def test_a_damaged_member_is_skipped(tmp_path, encode):
    bad = encode(seed=1)
    archive = write_zip(tmp_path / "a.zip", {"a.jpg": bad, "b.jpg": encode()})
    archive.write_bytes(archive.read_bytes().replace(bad[-50:-40], bytes(10)))
    photos = load_collection(archive)
    assert photos.names == ["b.jpg"] and photos.skipped[0].path.name == "a.jpg"
    assert "damaged" in photos.skipped[0].reason


def test_nothing_is_written_outside_the_cache(tmp_path, encode, cache):
    with pytest.raises(ValueError, match="points outside"):
        load_collection(write_zip(tmp_path / "a.zip", {"../../../a.jpg": encode()}))
    assert not any(path.is_file() for path in cache.rglob("*"))

    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        link = tarfile.TarInfo("out")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
        for name in ("out/b.jpg", (tmp_path / "c.jpg").as_posix()):
            member = tarfile.TarInfo(name)
            member.size = len(encode())
            archive.addfile(member, io.BytesIO(encode()))
    assert all(path.resolve().is_relative_to(cache) for path in load_collection(archive.name).paths)
    assert not list(tmp_path.glob("*.jpg"))


def test_limits_precede_extraction(tmp_path, cache, monkeypatch):
    member = tarfile.TarInfo("a.jpg")
    member.size = 2 * 10**9
    (tmp_path / "a.tar").write_bytes(member.tobuf() + bytes(1024))
    with pytest.raises(ValueError, match="limit of 1 GB"):
        load_collection(tmp_path / "a.tar")
    monkeypatch.setattr(archives, "MAX_FILES", 1)
    with pytest.raises(ValueError, match="limit"):
        load_collection(write_zip(tmp_path / "a.zip", {"a.jpg": "a", "b.jpg": "b"}))
    assert not any(path.is_file() for path in cache.rglob("*"))


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_truncated_archive_is_rejected(kind, create_image_directory, tmp_path):
    archive = shutil.make_archive(tmp_path / "all", kind, create_image_directory(*NAMES))
    os.truncate(archive, os.stat(archive).st_size // 2)  # noqa: PTH116
    with pytest.raises(ValueError, match=r"damaged|not a complete"):
        load_collection(archive)


def test_a_single_photo_is_not_a_collection(create_image_directory):
    with pytest.raises(ValueError, match="or a directory"):
        load_collection(create_image_directory("a.jpg") / "a.jpg")


def test_hard_links_become_copies_and_count_towards_the_limit(
    create_image_directory, tmp_path, monkeypatch
):
    root = create_image_directory("a.jpg")
    (root / "b.jpg").hardlink_to(root / "a.jpg")
    assert len(load_collection(shutil.make_archive(tmp_path / "one", "tar", root))) == 2
    monkeypatch.setattr(archives, "MAX_EXTRACTED_BYTES", (root / "a.jpg").stat().st_size)
    with pytest.raises(ValueError, match="limit"):
        load_collection(shutil.make_archive(tmp_path / "two", "tar", root))


def test_directories_that_collide_on_disk_are_rejected(tmp_path, encode, monkeypatch):
    monkeypatch.setattr(archives, "_RESERVED_CHARACTERS", "[:?]")  # as on Windows
    archive = write_zip(tmp_path / "a.zip", {"a:b/1.jpg": encode(), "a?b/2.jpg": encode()})
    with pytest.raises(ValueError, match=r"'a\?b' would be extracted to the same path"):
        load_collection(archive)


@pytest.mark.skipif(os.name == "nt", reason="zipfile replaces backslashes on Windows")
def test_backslash_inside_a_name_does_not_merge_classes(tmp_path, encode):
    members = {f"{name}/1.jpg": encode() for name in ("a\\b", "a\\c", "d")}
    assert len(set(load_collection(write_zip(tmp_path / "a.zip", members)).labels)) == 3


def test_encrypted_zip_is_rejected(tmp_path, encode):
    content = bytearray(write_zip(tmp_path / "a.zip", {"a.jpg": encode()}).read_bytes())
    content[content.rindex(b"PK\1\2") + 8] |= 1
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(ValueError, match="password"):
        load_collection(tmp_path / "a.zip")
