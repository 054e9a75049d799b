import os
import shutil
import sys
import unicodedata
from dataclasses import replace

import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbirlib.datasets import discovery
from cbirlib.datasets.loading import load_collection
from cbirlib.datasets.names import get_natural_sort_key
from cbirlib.io import damage

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")


def test_the_starter_photos_are_the_default(create_image_directory, monkeypatch):
    assert repr(load_collection()) == "<Collection: 193 photos, 8 classes>"
    monkeypatch.setenv("CBIRLIB_COLLECTION", str(create_image_directory("a.jpg")))
    assert repr(load_collection()) == "<Collection: 1 photo, no classes>"
    assert len(load_collection("Starter")) == 193


def test_system_files_are_ignored_and_unreadable_files_listed(create_image_directory):
    system_files = ["Thumbs.db", "._a.JPG", "__MACOSX/a.JPG", ".thumbnails/a.jpg", "@eaDir/a.jpg"]
    root = create_image_directory("a.JPG", "c.dng", ".d.heic.icloud", *system_files)
    (root / "b.jpg").touch()
    photos = load_collection(root)
    assert photos.paths == [root / "a.JPG"] and photos.labels is None
    assert [(path.name, reason) for path, reason in photos.skipped] == [
        (".d.heic.icloud", "it is still in iCloud; download it"),
        ("b.jpg", "the file is empty"),
        ("c.dng", "this format cannot be read; export it as JPEG"),
    ]


def test_unicode_normalisation_does_not_change_names(create_image_directory):
    names = ["Cafe/2.jpg", "cafz/10.jpg", "café/é.jpg", "Ёж/й.jpg", "猫/が.jpg"]
    for form in ("NFC", "NFD"):
        root = create_image_directory(
            *(unicodedata.normalize(form, name) for name in names), directory=form
        )
        photos = load_collection(root)
        assert photos.names == names
        assert photos.labels.tolist() == [name.split("/")[0] for name in names]
        assert all(path.is_file() for path in photos.paths)


@linux_only
def test_names_that_are_not_text_or_differ_only_in_storage(create_image_directory):
    photos = load_collection(
        create_image_directory(os.fsdecode(b"caf\xe9.jpg"), "\xe9.jpg", "e\u0301.jpg")
    )
    assert len({photos.image(position).tobytes() for position in range(3)}) == 3
    assert len({name.encode() for name in photos.names}) == 3


@given(st.lists(st.integers(0, 10**15), unique=True))
def test_numbers_sort_by_value(numbers):
    names = sorted((f"IMG_{number}.jpg" for number in numbers), key=get_natural_sort_key)
    assert names == [f"IMG_{number}.jpg" for number in sorted(numbers)]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF"])
@pytest.mark.parametrize("fraction", [0.02, 0.6, 0.95])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_truncated_image_is_skipped(kind, fraction, create_image_directory, encode):
    root = create_image_directory("cat/a.jpg", "dog/a.jpg")
    content = encode(kind)
    (root / "cat" / f"b.{kind}").write_bytes(content)
    (root / "cat" / f"c.{kind}").write_bytes(content[: int(fraction * len(content))])
    photos = load_collection(root)
    assert photos.labels.tolist() == ["cat", "cat", "dog"]
    assert [(path.stem, "damaged" in reason) for path, reason in photos.skipped] == [("c", True)]


def test_images_are_recognised_by_content(create_image_directory):
    root = create_image_directory("a.jpg_large", "download", "photo.php", "a.THM")
    (root / "notes").write_text("BMW, and other cars that we photographed")
    (root / "video.mp4").write_bytes(b"\0\0\0\x18ftypmp42" + bytes(20))
    photos = load_collection(root)
    assert photos.names == ["a.jpg_large", "download", "photo.php"] and not photos.skipped


def test_truncated_heic_is_skipped(create_image_directory, shared_data):
    root = create_image_directory("a.jpg")
    (root / "b.heic").write_bytes((shared_data / "formats/heic/arrow.heic").read_bytes()[:-9000])
    assert load_collection(root).names == ["a.jpg"]


def test_truncation_is_detected_despite_thumbnail_and_trailer(create_image_directory, encode):
    root = create_image_directory("a.jpg")
    content = encode(comment=encode())
    (root / "b.jpg").write_bytes(content + b"a motion photo's video")
    (root / "c.jpg").write_bytes(content[: content.index(b"\xff\xd9") + 2])
    (root / "d.jpg").write_bytes(content[:-500] + bytes(500))
    assert load_collection(root).names == ["a.jpg", "b.jpg"]


def test_complete_images_are_not_decoded(shared_data, monkeypatch):
    monkeypatch.setattr(damage, "read_image_file", pytest.fail)
    photos = load_collection(shared_data / "formats")
    assert len(photos) == 79 and not photos.skipped


def test_corel_is_in_numeric_order_with_its_classes(corel):
    assert corel.names == [f"{number}.jpg" for number in range(1000)]
    assert corel.labels[[0, 99, 100, 450, 999]].tolist() == (
        ["africa", "africa", "beach", "dinosaurs", "food"]
    )


@pytest.mark.parametrize("size, is_corel", [((384, 256), True), ((400, 300), False)])
def test_numbered_files_are_corel_only_at_its_size(size, is_corel, tmp_path):
    for number in range(0, 1000, 50):
        PIL.Image.new("RGB", size).save(tmp_path / f"{number}.jpg")
    (tmp_path / "50.jpg").write_bytes(b"")
    labels = load_collection(tmp_path).labels
    assert labels[:3].tolist() == ["africa", "beach", "beach"] if is_corel else labels is None


@linux_only
def test_links_are_followed_without_loops(create_image_directory):
    root, outside = (
        create_image_directory("cat/a.jpg"),
        create_image_directory("b.jpg", "c.jpg", directory="outside"),
    )
    for name, target in {"dog": outside, "again": root / "cat", "cat/up": root.parent}.items():
        (root / name).symlink_to(target)
    (root / "cat/link.jpg").symlink_to(root / "cat/a.jpg")
    (root / "cat/broken.jpg").symlink_to(root / "nowhere")
    os.mkfifo(root / "cat/pipe.jpg")
    photos = load_collection(root)
    assert photos.names == ["cat/a.jpg", "cat/link.jpg", "dog/b.jpg", "dog/c.jpg"]
    assert [path.name for path, _ in photos.skipped] == ["broken.jpg", "pipe.jpg"]
    assert [photos.find_path(path) for path in photos.paths] == [0, 1, 2, 3]
    assert photos.find_path(outside / "c.jpg") == 3


def test_position_of_goes_by_path_and_not_by_content(create_image_directory, tmp_path, monkeypatch):
    root = create_image_directory("cat/a.jpg", "dog/a.jpg")
    photos = load_collection(root)
    monkeypatch.chdir(root / "cat")
    assert photos.find_path("../dog/a.jpg") == 1
    assert photos.find_path(shutil.copy("a.jpg", tmp_path)) is None


def test_find(create_image_directory):
    photos = load_collection(create_image_directory("cat/a.jpg", "cat/no.7.jpg", "dog/a.jpg"))
    assert [photos.find(name) for name in ("DOG\\A", "no.7", "No.7.JPG")] == [2, 1, 1]
    with pytest.raises(ValueError, match=r"2 images \(cat/a.jpg, dog/a.jpg\)"):
        photos.find("a")
    with pytest.raises(ValueError, match="'bird/a' matches no image"):
        photos.find("bird/a")


def test_a_subset_keeps_labels_and_ground_truth_in_step(create_image_directory):
    photos = load_collection(create_image_directory("a/0.jpg", "a/1.jpg", "b/2.jpg", "c/3.jpg"))
    truth = {"a/0.jpg": {"a/1.jpg": 1, "c/3.jpg": 2}, "a/1.jpg": {}, "c/3.jpg": {"a/1.jpg": 1}}
    subset = replace(photos, ground_truth=truth).subset([3, 0])
    assert subset.names == ["c/3.jpg", "a/0.jpg"] and subset.labels.tolist() == ["c", "a"]
    assert subset.ground_truth == {"a/0.jpg": {"c/3.jpg": 2}, "c/3.jpg": {}}


def test_errors_name_their_cause(tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="corel1k"):
        load_collection(tmp_path / "missing")
    with pytest.raises(TypeError, match="Expected a directory"):
        load_collection([1, 2])
    with pytest.raises(ValueError, match="no photos"):
        load_collection(tmp_path)
    (tmp_path / "a.jpg").touch()
    with pytest.raises(ValueError, match=r"a.jpg \(the file is empty\)"):
        load_collection(tmp_path)
    monkeypatch.setattr(discovery, "MAX_FILES", 0)
    with pytest.raises(ValueError, match="choose a subdirectory"):
        load_collection(tmp_path)
