"""Lesson 11's collection choice, widgets and exercises. Its source checks the quoted numbers."""

import itertools
import re

import numpy as np
import pytest

from cbirlib._utils.resources import STARTER
from cbirlib.studies import bhandi
from cbirlib.teaching.lessons import lesson11 as lesson
from cbirlib.teaching.lessons.lesson11.exercises import chance_of_reaching


def test_exact_probability_agrees_with_enumeration():
    gains = np.random.default_rng(0).integers(-5, 6, (4, 6))
    totals = np.array([sum(sample) for sample in itertools.product(*gains)])
    assert chance_of_reaching(gains, 3) == pytest.approx(np.mean(totals >= 3))


def test_simulated_range_covers_the_average_that_it_estimates(starter):
    reports = bhandi.run(starter)
    headline_gain = 100 * bhandi.claims(reports)[0].gain.mean
    explorer = lesson.spread_explorer(reports)
    explorer.controls["sample_size"].value = 16

    def parse_numbers(pattern):
        return map(float, re.search(pattern, explorer.view.html.replace("−", "-")).groups())

    low, high = parse_numbers(r"from (\S+) to (\S+) points")
    (macro_average,) = parse_numbers(r"is (\S+) if each class")
    assert low <= macro_average <= high
    assert not low <= headline_gain <= high  # the lesson explains this difference
    explorer.controls["weight_by_size"].value = True
    low, high = parse_numbers(r"from (\S+) to (\S+) points")
    assert low <= headline_gain <= high


def test_a_flat_directory_falls_back_to_the_starter_photos(starter, monkeypatch, capsys):
    monkeypatch.setenv("CBIRLIB_COLLECTION", str(STARTER / "fish"))
    assert lesson.choose_photos().names == starter.names
    assert "uses the starter photos" in capsys.readouterr().out


def test_corel_is_downloaded_only_on_request(starter, monkeypatch, capsys):
    def fail_download(name):
        raise OSError(f"Could not download {name}.")

    monkeypatch.setattr("cbirlib.datasets.loading.fetch_collection", fail_download)
    assert lesson.choose_photos().names == starter.names
    output = capsys.readouterr().out
    assert "not comparable" in output and "download=True" in output and "Could not" not in output
    assert lesson.choose_photos(download=True).names == starter.names
    assert "Could not download corel1k" in capsys.readouterr().out


def test_a_cached_download_is_used(corel, monkeypatch, capsys):
    monkeypatch.setattr("cbirlib.datasets.loading.fetch_collection", lambda name: corel.root)
    monkeypatch.setattr(lesson.photos, "is_downloaded", lambda name: True)
    assert lesson.choose_photos().names == corel.names
    assert "not comparable" not in capsys.readouterr().out
