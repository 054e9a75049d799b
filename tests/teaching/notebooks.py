"""Notebooks as students hand them in."""

import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tests.paths import RELEASED_DATA

RELEASED = RELEASED_DATA / "notebooks.zip"
LESSON = "03_colour_histograms.ipynb"
EXERCISE_NAMES = ["channel_histogram", "joint_histogram", "weighted_regions", "soft_hue_histogram"]
RIGHT = """def channel_histogram(values, n_bins, top):
    return np.histogram(values, n_bins, (0, top))[0] / values.size"""
COUNTS = RIGHT.removesuffix(" / values.size")
UNINTERRUPTIBLE = "while True:\n try:\n  while True: sum(range(10**4))\n except:\n  pass"


def read_released_bytes(name):
    with zipfile.ZipFile(RELEASED) as archive:
        return archive.read(name)


def read_released(name):
    return nbformat.reads(read_released_bytes(name).decode(), 4)


def find_cell(notebook, text):
    return next(c for c in notebook.cells if c.cell_type == "code" and text in c.source)


def make_notebook(*sources):
    return new_notebook(cells=[new_code_cell(source) for source in sources])


def save_notebook(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")
