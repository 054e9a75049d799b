import functools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import joblib
import numpy as np
import pytest

from cbirlib.datasets.loading import load_collection
from cbirlib.descriptors.sift import extract_root_sift
from cbirlib.histograms import hsv_histogram, ycbcr_histogram
from cbirlib.io import cache as disk_cache
from cbirlib.retrieval import fingerprint, workers
from cbirlib.retrieval.extraction import extract_features

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture
def reads(monkeypatch):
    """The names of the files that have been decoded."""
    names, read = [], workers.read_image_file

    def count_read(file):
        names.append(os.path.basename(file))  # noqa: PTH119
        return read(file)

    monkeypatch.setattr(workers, "read_image_file", count_read)
    return names


@pytest.fixture
def photos(create_image_directory):
    return load_collection(
        create_image_directory("cat/0.jpg", "cat/1.jpg", "dog/2.jpg", "fox/3.jpg")
    )


def assert_features_correct(photos, descriptor=hsv_histogram, **options):
    expected = [descriptor(photos.image(position)) for position in range(len(photos))]
    same, (rows,) = extract_features(photos, [descriptor], **options)
    assert same is photos and rows.dtype == np.float32
    np.testing.assert_array_equal(rows, np.array(expected, np.float32))


def test_each_photo_is_decoded_once_and_then_not_again(photos, reads, capsys):
    _, first = extract_features(photos, [hsv_histogram, ycbcr_histogram])
    _, again = extract_features(photos, [ycbcr_histogram, hsv_histogram])
    assert_features_correct(photos.subset([3, 1]))
    assert len(reads) == 4 and all(map(np.array_equal, first, again[::-1], strict=True))
    assert capsys.readouterr() == ("", "")


def test_a_photo_twice_in_a_subset(photos):
    for _ in range(2):
        assert_features_correct(photos.subset([1, 1, 0]))


def test_only_new_or_changed_photos_are_read(photos, reads, encode):
    edited = photos.paths[1]
    edited.write_bytes(encode("BMP", seed=8))
    extract_features(photos, [hsv_histogram])
    before = edited.stat()
    edited.write_bytes(encode("BMP", seed=9))  # the same size
    if sys.platform != "win32":  # and the same date
        os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    (photos.root / "cat/00.jpg").write_bytes(encode(seed=7))
    assert_features_correct(load_collection(photos.root))
    assert sorted(reads[4:]) == ["00.jpg", "1.jpg"]


def test_options_are_part_of_the_cache_key(photos, reads):
    for bins in [(4, 2, 2), (2, 4, 2), np.array([4, 2, 2])]:
        assert_features_correct(photos, functools.partial(hsv_histogram, bins=bins))
    assert len(reads) == 8


def test_custom_descriptors_are_not_cached(photos, cache):
    @functools.wraps(hsv_histogram)
    def wrapped(image):
        return hsv_histogram(image[:5])

    assert_features_correct(photos, wrapped)
    assert_features_correct(photos, functools.partial(np.mean, axis=(0, 1)))
    assert (
        fingerprint.get_descriptor_version(functools.partial(hsv_histogram, bins=lambda: 3)) is None
    )
    assert not list(cache.iterdir())


def test_custom_descriptor_cannot_modify_shared_arrays(photos):
    reused = np.zeros(1, np.float32)

    def overwrite_argument(image):
        reused[0], image[:] = image.mean(), 0
        return reused

    _, (first, second) = extract_features(photos, [overwrite_argument, lambda image: image.mean()])
    assert np.array_equal(first, second) and len(np.unique(first)) == 4


@pytest.mark.parametrize(
    "descriptor, message",
    [
        (lambda image: open("missing"), r"failed on cat/0.jpg.*FileNotFoundError"),  # noqa: PTH123, SIM115
        (lambda image: [np.nan], "NaN or infinity for cat/0.jpg"),
        (lambda image: None, "returned None for cat/0.jpg"),
        (lambda image: [], "no values"),
        (lambda image: [[1], [1, 2]], "finite numbers"),
        (lambda image: image[image > 250], r"values for cat/1.jpg but \d+ for the photos before"),
    ],
)
def test_custom_descriptor_errors_are_raised(descriptor, message, photos):
    with pytest.raises(ValueError, match=message):
        extract_features(photos, [descriptor])


def test_damage_found_on_decoding_keeps_rows_and_labels_aligned(photos, capsys):
    photos = replace(photos, ground_truth={"fox/3.jpg": {"cat/1.jpg": 1, "dog/2.jpg": 1}})
    _, (whole,) = extract_features(photos, [hsv_histogram])
    photos.paths[0].write_bytes(photos.paths[0].read_bytes()[:-300])
    photos.paths[2].unlink()
    left, (rows,) = extract_features(photos, [hsv_histogram])
    assert left.labels.tolist() == ["cat", "fox"] and np.array_equal(rows, whole[[1, 3]])
    assert left.ground_truth == photos.ground_truth
    assert left.unreadable_labels == {"cat/0.jpg": "cat", "dog/2.jpg": "dog"}
    assert [path.name for path, _ in left.skipped] == ["0.jpg", "2.jpg"]
    assert "cat/0.jpg (it is damaged" in capsys.readouterr().err


def test_worker_that_cannot_see_a_file_raises(photos, monkeypatch):
    read = workers.read_image_file
    monkeypatch.setattr(workers, "read_image_file", lambda file: read(file.replace("dog", "away")))
    with pytest.raises(FileNotFoundError, match="same path"):
        extract_features(photos, [hsv_histogram])


def test_an_interrupted_run_resumes(starter, reads):
    def interrupt(image):
        if len(reads) >= 100:
            raise KeyboardInterrupt
        return [0]

    with pytest.raises(KeyboardInterrupt):
        extract_features(starter, [hsv_histogram, interrupt])
    reads.clear()
    assert_features_correct(starter)
    assert len(reads) < len(starter) - 50


def test_a_killed_run_resumes(cache):
    script = """
import os, sys, time
from cbirlib import histograms, load_collection
from cbirlib.retrieval import extraction, workers
read, count = workers.read_image_file, 0
def count_read(file):
    global count
    count += 1
    if sys.argv[1] == "die":
        time.sleep(1.1 * (count == 33))
        if count == 40:
            os._exit(0)
    return read(file)
workers.read_image_file = count_read
extraction.extract_features(load_collection(), [histograms.hsv_histogram], jobs=1)
print(count)
"""
    subprocess.run([sys.executable, "-c", script, "die"], check=True)
    assert 0 < int(subprocess.check_output([sys.executable, "-c", script, "live"])) < 180


def test_a_damaged_cache_gives_no_wrong_result(photos, cache):
    extract_features(photos, [hsv_histogram])
    (file,) = cache.glob("features/*")
    content = file.read_bytes()
    flips = [content[:n] + bytes([content[n] ^ 1]) + content[n + 1 :] for n in range(0, 5000, 61)]
    for damaged in [b"", content[:-40], content.replace(b"(4, 288)", b"(4, 208)"), *flips]:
        for other in cache.glob("features/*"):
            other.unlink()
        file.write_bytes(damaged)
        assert_features_correct(photos)


def test_full_or_unwritable_cache_is_ignored(photos, cache, monkeypatch):
    def full(file, **arrays):
        file.write(b"PK")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez", full)
    assert_features_correct(photos)
    assert not list(cache.glob("features/*"))
    monkeypatch.setenv("CBIRLIB_CACHE", str(photos.paths[0] / "below a file"))
    assert_features_correct(photos)


def test_several_writers_at_once(starter, reads):
    with ThreadPoolExecutor(3) as pool:
        list(
            pool.map(
                assert_features_correct, [starter.subset(range(n, n + 60)) for n in (0, 20, 40)]
            )
        )
    reads.clear()
    assert_features_correct(starter.subset(range(100)))
    assert not reads


def test_cache_evicts_the_least_recently_used_entry(photos, cache, reads, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_CACHE_BYTES", 12_000)  # room for two
    (cache / "features").mkdir()
    (cache / "features" / "describe_mean.npz").write_bytes(bytes(20_000))
    one, two, three = (functools.partial(hsv_histogram, bins=(n, 8, 4)) for n in (7, 8, 9))
    for age, descriptor in enumerate([one, two]):
        extract_features(photos, [descriptor])
        os.utime(max(cache.glob("features/*-*"), key=os.path.getmtime), (age, age))
    for descriptor in (one, three, one):
        extract_features(photos, [descriptor])
    assert len(reads) == 12 and len(list(cache.glob("features/*"))) == 3


def test_long_work_shows_progress(photos, capsys, monkeypatch):
    monkeypatch.setattr("cbirlib._utils.progress.DELAY_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    extract_features(photos, [hsv_histogram])
    assert "Indexing" in capsys.readouterr().err


def test_threads_keep_the_order(starter):
    assert_features_correct(starter, jobs=3)


def test_a_descriptor_defined_in_a_cell_runs_in_spawned_workers():
    cell = """
import os
from cbirlib import load_collection
from cbirlib.retrieval.extraction import extract_features
offset = 7
def describe_mean(image):
    return [image.mean() + offset, os.getpid() % 2**20]
photos = load_collection()
rows, alone = (extract_features(photos, [describe_mean], jobs=jobs)[1][0] for jobs in (2, 1))
assert (rows[:, 0] == alone[:, 0]).all() and (rows[1:, 1] != alone[1:, 1]).all()
"""
    subprocess.run([sys.executable, "-c", cell], check=True, timeout=120)


def test_extraction_runs_on_a_dask_cluster(starter, reads):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(host="127.0.0.1", processes=True, **options) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert_features_correct(starter)
        _, (pids,) = extract_features(starter, [lambda image: os.getpid() % 2**20])
        assert set(pids[1:, 0]) <= {pid % 2**20 for pid in client.run(os.getpid).values()}
        _, (local_features,) = extract_features(starter.subset(range(36)), [extract_root_sift])
    assert len(reads) == 3  # only each call's first photo was read here
    expected = extract_root_sift(starter.image(35)).descriptors
    np.testing.assert_array_equal(local_features[35].descriptors, expected)


def test_versions_are_part_of_the_cache_key(photos, reads, monkeypatch):
    extract_features(photos, [hsv_histogram, ycbcr_histogram])
    monkeypatch.setitem(fingerprint.DESCRIPTOR_VERSIONS, "cbirlib.histograms.hsv_histogram", 99)
    extract_features(photos, [ycbcr_histogram])
    assert len(reads) == len(photos)
    extract_features(photos, [hsv_histogram])
    assert len(reads) == 2 * len(photos)
    monkeypatch.setattr(fingerprint, "DECODER_VERSION", 99)
    extract_features(photos, [ycbcr_histogram])
    assert len(reads) == 3 * len(photos)


def test_model_files_are_part_of_the_cache_key(tmp_path):
    descriptor = functools.partial(hsv_histogram, model=tmp_path)
    before = fingerprint.get_feature_cache_key(descriptor, tmp_path)
    (tmp_path / "model.safetensors").touch()
    assert fingerprint.get_feature_cache_key(descriptor, tmp_path) not in (before, None)
