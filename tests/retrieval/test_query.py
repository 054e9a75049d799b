import os

import numpy as np
import PIL.Image
import pytest

import cbirlib as cbir


@pytest.fixture(scope="module")
def index(starter):
    return cbir.build_index(starter, "ycbcr+ehd")


def test_region_is_in_pixels_of_the_upright_full_size_image(index, starter, tmp_path):
    scene = PIL.Image.new("RGB", (3000, 2000), "green")
    scene.paste(PIL.Image.open(starter.paths[50]).resize((800, 600)), (2000, 300))
    exif = PIL.Image.Exif()
    exif[0x0112] = 6  # a viewer turns the stored pixels clockwise
    scene.rotate(90, expand=True).save(tmp_path / "scene.jpg", exif=exif)
    for query in tmp_path / "scene.jpg", np.array(scene):
        assert index.search(query, 1, region=(2000, 300, 2800, 900)).positions[0] == 50
        assert index.search(query, 1).positions[0] != 50


def test_region_of_an_indexed_photo_leaves_that_photo_out(index, starter):
    hits = index.search(9, len(index), region=(20, 20, 120, 100))
    assert len(hits) == len(index) - 1 and 9 not in hits.positions
    np.testing.assert_array_equal(hits.query_image, starter.image(9)[20:100, 20:120])


@pytest.mark.parametrize(
    "region",
    [(0, 0, 999, 10), (-1, 0, 9, 9), (50, 0, 10, 10), (1, 2, 3), "1239", (0, 0, np.nan, 5)],
)
def test_invalid_region_is_refused(index, region):
    with pytest.raises(ValueError, match=r"region must be \(left, top, right, bottom\)"):
        index.search(0, region=region)


def test_path_in_another_letter_case_is_left_out_if_it_is_the_same_file(create_image_directory):
    root = create_image_directory("cat.jpg", "dog.jpg", "fox.jpg")
    index = cbir.build_index(root, "hsv")
    if not (root / "CAT.JPG").exists():  # imitate a case-insensitive file system
        os.link(root / "cat.jpg", root / "CAT.JPG")
        (root / "DOG.JPG").write_bytes((root / "dog.jpg").read_bytes())
        assert index.search(root / "DOG.JPG").names[0] == "dog.jpg"
    assert sorted(index.search(root / "CAT.JPG").names) == ["dog.jpg", "fox.jpg"]
