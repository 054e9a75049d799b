import shutil

import numpy as np
import PIL.Image
import pytest
from PIL import ImageDraw, ImageFont, ImageOps
from scipy.ndimage import gaussian_filter, map_coordinates

import cbirlib as cbir
from cbirlib.keypoints import compute_squared_distances
from cbirlib.retrieval.copies.kmeans_tree import find_neighbours
from cbirlib.studies.copies import EDITS

SINGLE_EDITS = {
    name: edit for kind in EDITS if kind != "combined" for name, edit in EDITS[kind].items()
}


@pytest.fixture
def find_groups(tmp_path):
    """Return a function that saves PIL images by name, and returns their groups as sets."""

    def find_groups(images):
        for name, image in images.items():
            image.save(tmp_path / f"{name}.jpg", quality=90)
        return [{path.stem for path in group} for group in cbir.find_duplicates(tmp_path).groups]

    return find_groups


def open_photo(photos, name):
    return PIL.Image.open(photos.paths[photos.find(name)]).convert("RGB")


def apply_edit(name, image, seed=0):
    return SINGLE_EDITS[name](image, np.random.default_rng(seed))


def make_smooth_image(seed):
    noise = gaussian_filter(np.random.default_rng(seed).normal(size=(150, 200, 3)), (25, 25, 0))
    levels = 128 + 30 * (noise - noise.mean()) / noise.std()
    return PIL.Image.fromarray(levels.clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize("name", SINGLE_EDITS)
def test_each_edit_is_found_in_a_collection_of_two(starter, find_groups, name):
    original = open_photo(starter, "horse")
    assert find_groups({"a": original, "b": apply_edit(name, original)}) == [{"a", "b"}]


def test_mirrored_turned_grey_crop_is_found(starter, find_groups):
    original = copy = open_photo(starter, "bison")
    for name in ("crop", "mirror", "tilt", "grey", "meme"):
        copy = apply_edit(name, copy)
    assert find_groups({"a": original, "b": copy}) == [{"a", "b"}]


def test_other_views_of_one_carton_are_not_copies():
    cartons = cbir.load_collection("cartons")
    assert cbir.find_duplicates(cartons.subset([37, 38, 39, 44, 88, 89, 91])).groups == []


def test_perspective_is_another_view(starter, find_groups):
    original = open_photo(starter, "horse")
    coefficients = 1, 0, 0, 0, 1, 0, 1e-4, 0  # the camera turns by under 2 degrees
    turned = original.transform(original.size, PIL.Image.Transform.PERSPECTIVE, coefficients, 3)
    assert find_groups({"a": original, "b": turned}) == []


@pytest.mark.parametrize(("barrel_factor", "is_copy"), [(0, True), (0.01, False)])
def test_lens_distortion_is_another_exposure(starter, find_groups, barrel_factor, is_copy):
    original = open_photo(starter, "horse")
    centre = np.reshape(original.size[::-1], (2, 1, 1)) / 2
    offsets = np.indices(original.size[::-1]) - centre
    squared_radii = (offsets**2).sum(axis=0) / centre.max() ** 2
    sources = centre + 0.9 * offsets * (1 + barrel_factor * squared_radii)
    channels = [map_coordinates(np.asarray(band), sources, order=1) for band in original.split()]
    zoomed = PIL.Image.fromarray(np.dstack(channels))
    assert bool(find_groups({"a": original, "b": zoomed})) == is_copy


@pytest.mark.parametrize("name", ["meme", "banner", "watermark", "black padding"])
def test_a_shared_overlay_does_not_make_copies(starter, find_groups, name):
    images = [open_photo(starter, n).resize((200, 150)) for n in ("m104", "hammer1", "horse")]
    images += map(make_smooth_image, range(3))
    assert find_groups({number: apply_edit(name, i) for number, i in enumerate(images)}) == []


def test_pages_of_different_text_are_not_copies(find_groups):
    random, pages = np.random.default_rng(0), {}
    for name in "abc":
        pages[name] = PIL.Image.new("RGB", (420, 512), "white")
        lines = ["".join(line) for line in random.choice(list("etaoinshrd  "), (32, 75))]
        font = ImageFont.load_default(11)
        ImageDraw.Draw(pages[name]).text((20, 20), "\n".join(lines), "black", font)
    assert find_groups(pages | {"small": pages["a"].reduce(2)}) == [{"a", "small"}]


def test_blank_and_smooth_photos_match_only_their_copies(find_groups):
    images = {colour: PIL.Image.new("RGB", (90, 60), colour) for colour in ("red", "lime", "white")}
    images |= {"ramp": PIL.Image.linear_gradient("L"), "dot": PIL.Image.new("RGB", (1, 1))}
    images |= {"cloud": make_smooth_image(0), "other cloud": make_smooth_image(1)}
    images |= {f"{name} copy": images[name].reduce(2) for name in ("red", "ramp", "cloud")}
    images["ramp copy"] = ImageOps.flip(images["ramp copy"])
    assert find_groups(images) == [{name, f"{name} copy"} for name in ("cloud", "ramp", "red")]


def test_many_exact_copies_do_not_hide_an_edited_one(starter, find_groups):
    original = open_photo(starter, "horse").reduce(2)
    images = {f"{name}{n}": original if name == "a" else apply_edit("crop", original)
              for name in "ab" for n in range(10)}  # fmt: skip
    assert find_groups(images) == [set(images)]


def test_one_photo_has_no_duplicates(starter):
    duplicates = cbir.find_duplicates(starter.subset([0]))
    assert (duplicates.groups, repr(duplicates)) == ([], "<No duplicates in 1 photo>")


def test_unreadable_photo_is_skipped_and_no_file_changes(starter, tmp_path):
    for name in ("b.jpg", "c&amp;.jpg"):
        shutil.copy(starter.paths[0], tmp_path / name)
    (tmp_path / "a.jpg").write_bytes(starter.paths[1].read_bytes()[:3000])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    duplicates = cbir.find_duplicates(cbir.load_collection(tmp_path))
    assert duplicates.groups == [[tmp_path / "b.jpg", tmp_path / "c&amp;.jpg"]]
    assert [skipped.path.name for skipped in duplicates.photos.skipped] == ["a.jpg"]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    html = duplicates._repr_html_()
    assert html.count("<img") == 2
    assert "c&amp;amp;.jpg" in html


def test_tree_finds_most_close_neighbours_and_survives_equal_vectors():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(1500, 16)).repeat(2, axis=0) + random.normal(0, 0.05, (3000, 16))
    expected = compute_squared_distances(vectors, vectors).argpartition(1)[:, 1]
    assert (find_neighbours(vectors, np.arange(3000), 1)[:, 0] == expected).mean() > 0.9
    assert (find_neighbours(np.ones((3000, 4)), np.arange(3000), 1) >= 0).all()
