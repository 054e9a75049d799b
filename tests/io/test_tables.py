import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbirlib.datasets.loading import load_collection
from cbirlib.io.tables import read_text, write_table


def read_cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_names_stay_text_and_numbers_stay_numbers(tmp_path):
    table = pd.DataFrame({"@x": [-0.5, 2.0], "n": ["+1", "7.jpg"]}, index=["=1+1", "été"])
    assert read_cells(write_table(table.rename_axis("=a"), tmp_path / "t.csv")) == [
        ["'=a", "'@x", "n"],
        ["'=1+1", "-0.5", "'+1"],
        ["été", "2.0", "7.jpg"],
    ]


def test_a_written_table_reads_back_as_labels(create_image_directory, tmp_path):
    classes = ["007", "=A1", "Mar 3", "true", "'=x", "'tis", 'say "hi", twice', "1e5", "NA", " x "]
    photos = load_collection(
        create_image_directory(*(f" {number}.jpg" for number in range(len(classes))))
    )
    file = write_table(pd.DataFrame({"file": photos.names, "class": classes}), tmp_path / "t.csv")
    assert [row[1] for row in read_cells(file)[1:5]] == ["'007", "'=A1", "'Mar 3", "'true"]
    assert load_collection(photos.root, labels=file).labels.tolist() == classes


def test_an_edited_table_is_not_overwritten(tmp_path):
    table = pd.DataFrame({"file": ["a.jpg"], "class": [""]})
    file = write_table(table, tmp_path / "t.csv")
    write_table(table, file)
    file.write_text("file,class\na.jpg,cat\n")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        write_table(table, file)
    assert read_cells(file)[1] == ["a.jpg", "cat"]
    assert read_cells(write_table(table, file, overwrite=True))[1] == ["a.jpg", ""]


@given(st.text(st.characters(categories=["L", "N", "P", "S"])))
def test_utf8_is_never_taken_for_another_encoding(tmp_path_factory, name):
    file = tmp_path_factory.getbasetemp() / "any.csv"
    file.write_bytes(f"a.jpg,{name}\n".encode())
    assert read_text(file) == f"a.jpg,{name}\n"
