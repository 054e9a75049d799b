"""The widgets and answers of lesson 07."""

import re

import numpy as np
import pytest

import cbirlib as cbir
from cbirlib import selection
from cbirlib.histograms import region_histograms
from cbirlib.regions import area_coefficients
from cbirlib.teaching.lessons import lesson07
from cbirlib.teaching.lessons.lesson07 import exercises


def test_the_worked_examples():
    features, labels = exercises.CHI2_SCORES.examples[0]
    assert exercises.chi2_scores(features, labels) == pytest.approx([2.4, 0.8, 0])
    assert selection.bin_scores(features, labels) == pytest.approx([2.4, 0.8, 0])
    assert exercises.fisher_scores(*exercises.FISHER_SCORES.examples[0]) == pytest.approx([4])


def test_the_exercise_is_the_librarys_system(starter):
    photos = starter.subset(range(0, 193, 4))
    rows = np.array([region_histograms(photos.image(p)) for p in range(len(photos))])
    query = starter.image(1)
    ours = exercises.first_paper(
        region_histograms(query), rows, photos.labels, area_coefficients(), 504
    )
    assert ours == pytest.approx(
        cbir.build_index(photos, "area").compute_distances(query), abs=1e-4
    )


def test_each_selected_bin_has_an_outlined_swatch_at_one_percent(starter):
    widget = lesson07.share_explorer(starter)
    widget.controls["keep"].value = 0.01
    swatches = re.findall(r"flex:1;background-color:#(\w{6});border", widget.view.html)
    assert len(swatches) == round(0.01 * 1440)
    brightness = [max(bytes.fromhex(swatch)) for swatch in swatches]
    assert min(brightness) < 60 and max(brightness) > 200
