from pathlib import Path

import pytest

from cbirlib.datasets.layout import infer_classes
from cbirlib.datasets.loading import load_collection

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def infer_from_directories(directories):
    """Return the classes of one image in each directory, with "-" for no class."""
    files = [f"{path}/{n}.png".removeprefix("./") for n, path in enumerate(directories.split())]
    classes = infer_classes(Path("root"), dict.fromkeys(files))
    return classes and " ".join(name or "-" for name in classes)


@pytest.mark.parametrize(
    "directories, expected",
    [
        ("cat cat/old dog", "cat cat dog"),
        ("cat cat/old dog dog/old", "cat cat dog dog"),
        ("all/cat all/dog", "cat dog"),
        (". cat dog", "- cat dog"),
        (". images/cat images/dog", "- cat dog"),
        (". data data/images/cat data/images/dog", "- - cat dog"),
        ("holiday holiday", None),
        ("DCIM/100APPLE DCIM/101APPLE", None),
        ("train/cat train/dog test/cat", "cat dog cat"),
        ("train/Cat train/dog Test/cat", "Cat dog Cat"),
        ("train/cat train/dog test/cow", "cat dog cow"),
        ("train/cat train/dog test", "cat dog -"),
        ("train/cat train/dog holdout/cat docs", "cat dog cat -"),
        ("seg_train/seg_train/cat seg_train/seg_train/dog seg_test/seg_test/cat", "cat dog cat"),
        ("train/images test/images", None),
        ("train test", None),
        ("bus car train", "bus car train"),
        ("cat/train cat/test dog/train dog/test", "cat cat dog dog"),
        ("cat/2023 cat/2024 dog/2023 dog/2024", "cat cat dog dog"),
        ("cat/images dog/images", "cat dog"),
        ("cat/cat dog", "cat dog"),
        ("bird/wren bird/other fish/cod fish/other", "bird bird fish fish"),
    ],
)
def test_classes_follow_the_layout(directories, expected):
    assert infer_from_directories(directories) == expected


def test_splits_with_other_names_are_reported(create_image_directory):
    root = create_image_directory("lernen/cat/1.jpg", "lernen/dog/1.jpg", "probe/cat/1.jpg")
    with pytest.warns(UserWarning, match="lernen, probe have the same subdirectories"):
        assert load_collection(root).labels.tolist() == ["cat", "dog", "cat"]


def test_repeated_class_directories_are_rejected():
    with pytest.raises(ValueError, match="pets/cat, pets/dog repeat"):
        infer_from_directories("cat dog pets/cat pets/dog")
