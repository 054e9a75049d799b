import json
import os
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import cbirlib as cbir
from cbirlib import distances, histograms
from cbirlib.io.index_file import is_index_file, read_index_file, write_index_file
from cbirlib.retrieval.persistence import load_index
from cbirlib.retrieval.registry import METHOD_FACTORIES
from tests.retrieval.methods import OFFLINE_METHODS


def mean_colour(image):
    return image.mean(axis=(0, 1))


@pytest.fixture
def directory(starter, tmp_path):
    root = tmp_path / "project" / "photos"
    for position in range(0, len(starter), 8):
        target = root / starter.names[position]
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(starter.paths[position], target)
    return root


@pytest.fixture
def saved(directory):
    index = cbir.build_index(directory, "ycbcr+ehd")
    index.save(directory.parent / "photos.cbir")
    return index, directory.parent / "photos.cbir"


def assert_same_results(one, other):
    for query in (3, one.photos.image(5)[::-1]):
        assert one.search(query).positions.tolist() == other.search(query).positions.tolist()
        np.testing.assert_allclose(
            one.compute_distances(query), other.compute_distances(query), rtol=1e-5
        )


@pytest.mark.parametrize("name", OFFLINE_METHODS)
def test_every_method_round_trips(name, directory, tmp_path):
    index = cbir.build_index(directory, name)
    index.save(tmp_path / "index")
    loaded = load_index(tmp_path / "index")
    assert_same_results(index, loaded)
    assert loaded.photos.paths == index.photos.paths
    assert cbir.evaluate(loaded).anmrr == pytest.approx(cbir.evaluate(index).anmrr)


def test_options_round_trip(directory, tmp_path):
    options = {"bins": (4, 4, 2), "weights": np.arange(5.0), "distance": distances.bhattacharyya}
    index = cbir.build_index(directory, "area-all", **options)
    index.save(tmp_path / "index")
    assert_same_results(index, load_index(tmp_path / "index"))


def test_ground_truth_and_skipped_files_round_trip(directory, tmp_path):
    (directory / "empty.jpg").touch()
    photos = cbir.load_collection(directory)
    ground_truth = {photos.names[2]: {photos.names[0]: 2, "empty.jpg": 1}}
    photos = replace(photos, ground_truth=ground_truth)
    cbir.build_index(photos, "hsv").save(tmp_path / "index")
    loaded = load_index(tmp_path / "index").photos
    assert loaded.skipped == [(directory / "empty.jpg", "the file is empty")]
    assert loaded.ground_truth == ground_truth and loaded.unreadable_labels == {"empty.jpg": ""}
    assert loaded.labels.tolist() == photos.labels.tolist()


def test_own_function_must_be_given_again(directory, tmp_path):
    index = cbir.build_index(directory, mean_colour, distance="l2")
    index.save(tmp_path / "index")
    with pytest.raises(ValueError, match=r"mean_colour.*method="):
        load_index(tmp_path / "index")
    with pytest.raises(ValueError, match="differs from the one given"):
        load_index(tmp_path / "index", method=lambda image: image.std(axis=(0, 1)))
    assert_same_results(index, load_index(tmp_path / "index", method=mean_colour))


def test_custom_method_is_not_rebuilt_from_its_name(directory, tmp_path):
    method = replace(cbir.make_method("ycbcr+ehd"), scaled=False)
    index = cbir.build_index(directory, method)
    index.save(tmp_path / "index")
    with pytest.raises(ValueError, match="method="):
        load_index(tmp_path / "index")
    assert_same_results(index, load_index(tmp_path / "index", method=method))


@pytest.mark.parametrize(
    "change",
    [
        {"weight": 1.1},
        {"distance": "l1"},
        {"descriptor": lambda image: histograms.ycbcr_histogram(image, bins=(4, 8, 4))},
        {"descriptor": histograms.hsv_histogram},
    ],
)
def test_changed_method_definition_is_refused(change, saved, monkeypatch):
    index, file = saved
    first, second = index.method.parts
    later = replace(index.method, parts=(replace(first, **change), second))
    monkeypatch.setitem(METHOD_FACTORIES, "ycbcr+ehd", lambda: later)
    with pytest.raises(ValueError, match="differs from this version"):
        load_index(file)


def test_photos_copied_with_the_file_are_found(saved, tmp_path, capsys):
    index, file = saved
    copy = shutil.copytree(file.parent, tmp_path / "copy")
    loaded = load_index(copy / file.name)
    assert loaded.photos.root == copy / "photos"
    assert loaded.search(loaded.photos.paths[4]).positions.tolist() == (
        index.search(4).positions.tolist()
    )
    assert not capsys.readouterr().err


def test_the_file_may_move_alone(saved, tmp_path):
    index, file = saved
    assert load_index(file.rename(tmp_path / "index")).photos.paths == index.photos.paths


def test_missing_photos_are_searched_and_recognised_as_queries(saved, directory, tmp_path, capsys):
    index, file = saved
    moved = directory.rename(tmp_path / "elsewhere")
    loaded = load_index(file)
    assert "no longer in" in capsys.readouterr().err
    query = moved / index.photos.names[4]
    assert loaded.search(query).positions.tolist() == index.search(4).positions.tolist()
    assert loaded.search(shutil.copy(query, tmp_path / "copy.jpg")).positions[0] == 4

    loaded.save(file)  # saving without the photos forgets nothing
    assert all(path.is_file() for path in load_index(file, photos=moved).photos.paths)


def test_copy_is_an_outside_query_while_the_original_exists(saved, directory, tmp_path):
    index, file = saved
    copy = shutil.copytree(directory, tmp_path / "copy")
    assert load_index(file).search(copy / index.photos.names[4]).positions[0] == 4


def test_other_photos_under_the_same_names_are_refused(saved, directory, tmp_path):
    other = shutil.copytree(directory, tmp_path / "other", copy_function=shutil.copyfile)
    for path in other.rglob("*.jpg"):
        path.write_bytes(b"another photo")
    with pytest.raises(ValueError, match="does not hold the indexed photos"):
        load_index(saved[1], photos=other)


def test_damage_anywhere_is_refused_or_harmless(saved):
    index, file = saved
    content = file.read_bytes()
    for offset in range(0, len(content), len(content) // 150):
        file.write_bytes(content[:offset] + bytes([content[offset] ^ 4]) + content[offset + 1 :])
        try:
            loaded = load_index(file)
        except ValueError as error:
            assert str(file) in str(error)
        else:
            assert_same_results(index, loaded)
    file.write_bytes(content[:-100])
    with pytest.raises(ValueError, match="damaged"):
        load_index(file)


def test_a_later_format_is_named(saved):
    header, arrays = read_index_file(saved[1])
    write_index_file(saved[1], header | {"version": 99}, arrays)
    with pytest.raises(ValueError, match=r"format 99.*upgrade"):
        load_index(saved[1])


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("descr, shape", [("|O", (1,)), ("<f4", (10**12,))])
def test_pickled_or_huge_arrays_are_refused(descr, shape, compression, saved):
    with (
        zipfile.ZipFile(saved[1], "a", compression) as archive,
        archive.open("state/x.npy", "w") as member,
    ):
        header = {"descr": descr, "shape": shape, "fortran_order": False}
        np.lib.format.write_array_header_1_0(member, header)
        member.write(bytes(8))
    with pytest.raises(ValueError, match="damaged"):
        load_index(saved[1])


def test_a_full_disk_loses_nothing(saved, monkeypatch):
    index, file = saved
    before = file.read_bytes(), sorted(file.parent.iterdir())

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*nothing was changed"):
        index.save(file)
    assert (file.read_bytes(), sorted(file.parent.iterdir())) == before


def test_only_an_index_is_overwritten(saved):
    index, file = saved
    index.save(file)
    photo = index.photos.paths[0]
    assert is_index_file(file) and not is_index_file(photo)
    with pytest.raises(FileExistsError, match="not a saved index"):
        index.save(photo)
    with pytest.raises(ValueError, match="not a saved index"):
        load_index(photo)


def test_numpy_alone_can_open_the_file(saved):
    index, file = saved
    with np.load(file) as arrays:
        assert json.loads(arrays["cbirlib-index"].tobytes())["version"] == 2
        np.testing.assert_array_equal(arrays["features/1"], index.features[1])


@pytest.mark.parametrize(
    "method",
    [
        cbir.reranked(cbir.make_method("hsv", bins=(4, 4, 2)), neighbours=4),
        cbir.reranked(cbir.fuse("ycbcr", cbir.make_method("ehd", distance="l1"), weights=(5, 1))),
        cbir.make_method("moments", distance="whitened"),
    ],
    ids=repr,
)
def test_combination_of_named_methods_loads_without_being_given(method, directory, tmp_path):
    index = cbir.build_index(directory, method)
    index.save(tmp_path / "index")
    loaded = load_index(tmp_path / "index")
    assert loaded.method.name == method.name
    assert_same_results(index, loaded)


def test_state_of_another_stage_version_is_fitted_again(saved, monkeypatch):
    index, file = saved
    header, arrays = read_index_file(file)
    write_index_file(file, header, {**arrays, "state/search/scales": np.ones(2)})
    monkeypatch.setattr(type(index.method.search), "version", 99)
    assert_same_results(index, load_index(file))
