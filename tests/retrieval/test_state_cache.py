import shutil

import numpy as np
import pytest

from cbirlib import build_index, make_method, reranked
from cbirlib.retrieval import building
from cbirlib.retrieval.diffusion import Diffusion

BY_COLOUR = reranked(make_method("hsv"))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CBIRLIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(building, "MIN_CACHED_PHOTO_COUNT", 10)
    return tmp_path / "cache" / "features"


@pytest.fixture
def directory(tmp_path, starter):
    (directory := tmp_path / "photos").mkdir()
    for number, path in enumerate(starter.paths[::8]):
        shutil.copy(path, directory / f"photo{number}.jpg")
    return directory


@pytest.fixture
def fits(monkeypatch):
    """One entry for each graph that is fitted and not restored."""
    fitted, fit = [], Diffusion.fit

    def count_fit(stage, upstream):
        if not stage.state:
            fitted.append(stage)
        fit(stage, upstream)

    monkeypatch.setattr(Diffusion, "fit", count_fit)
    return fitted


@pytest.mark.parametrize("method", ["ensemble", BY_COLOUR])
def test_the_second_index_reuses_the_graph(directory, fits, method):
    first, second = build_index(directory, method), build_index(directory, method)
    assert len(fits) == 1
    assert np.array_equal(first.distance_table(), second.distance_table())


def test_a_changed_photo_gets_a_new_graph(directory, fits, starter):
    build_index(directory, BY_COLOUR)
    shutil.copy(starter.paths[1], directory / "photo3.jpg")
    build_index(directory, BY_COLOUR)
    assert len(fits) == 2


@pytest.mark.parametrize("options", [{"alpha": 0.5}, {"neighbours": 7}, {"weights": (1, 1, 1, 1)}])
def test_a_changed_setting_gets_a_new_graph(directory, fits, options):
    build_index(directory, "ensemble")
    build_index(directory, "ensemble", **options)
    assert len(fits) == 2


def test_custom_distance_is_not_cached(directory, fits):
    method = reranked(make_method("hsv", distance=lambda a, b: np.abs(a - b).sum(axis=-1)))
    build_index(directory, method)
    build_index(directory, method)
    assert len(fits) == 2


def test_a_damaged_graph_is_built_again(directory, fits, cache):
    first = build_index(directory, BY_COLOUR)
    for file in cache.iterdir():
        content = bytearray(file.read_bytes())
        content[content.rindex(b"\x93NUMPY") + 130] ^= 0xFF
        file.write_bytes(content)
    assert np.array_equal(
        build_index(directory, BY_COLOUR).distance_table(), first.distance_table()
    )
    assert len(fits) == 2
