import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import cbirlib as cbir
from cbirlib._utils.resources import STARTER

BISON = STARTER / "animals" / "bison.jpg"

# P@20, mAP and ANMRR on Corel-1K, from an independent implementation.
REFERENCE = {
    "hsv": (0.682, 0.512, 0.406),
    "regions": (0.600, 0.444, 0.469),
    "area": (0.680, 0.507, 0.412),
    "regions-all": (0.653, 0.496, 0.418),
    "area-all": (0.699, 0.527, 0.392),
    "ycbcr": (0.612, 0.463, 0.448),
    "ehd": (0.521, 0.394, 0.519),
    "ycbcr+ehd": (0.703, 0.536, 0.385),
}


def test_evaluate_matches_the_reference_table(run, shared_data):
    methods = [f"--method={name}" for name in REFERENCE]
    code, output, _ = run("evaluate", shared_data / "corel1k", *methods, "--json")
    actual = {row["method"]: (row["P@20"], row["mAP"], row["ANMRR"]) for row in json.loads(output)}
    assert code == 0
    assert actual == {name: pytest.approx(scores, abs=0.01) for name, scores in REFERENCE.items()}


def test_evaluate_prints_a_table(run):
    _, output, _ = run("evaluate", "-m", "hsv", "-n", 10)
    heading, row, classes, count = output.splitlines()
    assert classes.startswith("8 classes: animals (") and "fish (28)" in classes
    assert heading.split() == ["method", "P@10", "R@10", "mAP", "ANMRR"]
    assert row.split()[::3] == ["hsv", "0.427"] and count.startswith("193 queries")


def test_search_lists_the_nearest_without_the_query(run):
    results = json.loads(run("search", BISON, "-n", 4, "--json")[1])
    assert [result["rank"] for result in results] == [1, 2, 3, 4]
    assert str(BISON) not in [result["path"] for result in results]
    assert sorted(results, key=lambda result: result["distance"]) == results


def test_a_saved_index_gives_the_same_results(run, tmp_path):
    file = tmp_path / "photos.cbir"
    assert run("index", STARTER, "-o", file, "-m", "ehd")[0] == 0
    assert run("search", BISON, "--in", file) == run("search", BISON, "-m", "ehd")
    assert "saved index" in run("search", BISON, "--in", file, "-m", "hsv")[0]


def test_damaged_photos_are_listed_and_json_stays_clean(run, tmp_path):
    shutil.copyfile(BISON, tmp_path / "a.JPG")
    (tmp_path / "b.jpg").touch()
    (tmp_path / "Thumbs.db").write_bytes(b"not a photo")
    _, output, errors = run("search", BISON, "--in", tmp_path, "--json")
    assert [result["path"] for result in json.loads(output)] == [str(tmp_path / "a.JPG")]
    assert "b.jpg: the file is empty" in errors and "Thumbs" not in errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "nowhere.jpg"], "no image at"),
        (["search", STARTER / "CREDITS.csv"], "Cannot read"),
        (["search", BISON, "--in", "nowhere"], "no directory or archive"),
        (["search", BISON, "--method", "magic"], "no method called 'magic'"),
        (["search", BISON, "-n", 0], "at least 1"),
        (["evaluate", STARTER / "fish"], "no labels"),
        (["index", STARTER / "fish", "-o", "nowhere/x.cbir"], "directory does not exist"),
    ],
)
def test_a_mistake_gets_one_sentence(run, arguments, message):
    code, output, _ = run(*arguments)
    assert message in code and "\n" not in code and not output


def test_the_real_command_shows_no_traceback():
    command = [sys.executable, "-m", "cbirlib", "search", "nowhere.jpg"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1


def test_lab_passes_further_options_on(run, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("cbirlib.lab.open_lab", lambda *arguments: opened.append(arguments))
    monkeypatch.chdir(tmp_path)
    run("lab", "work", "--no-solutions", "--port", 9000, "--no-browser")
    run("lab", "--port", 9000)
    assert [(directory.name, options) for directory, options, _ in opened] == [
        ("work", ["--port", "9000", "--no-browser"]),
        ("cbirlib-lessons", ["--port", "9000"]),
    ]
    assert not (tmp_path / "work" / "solutions").exists()
    assert (tmp_path / "cbirlib-lessons" / "solutions").is_dir()


def test_evaluate_refuses_one_class(run, create_image_directory):
    root = create_image_directory("cat/a.jpg", "cat/b.jpg", "stray.jpg")
    (root / "labels.csv").write_text("file,class\na.jpg,cat\nb.jpg,cat\n")
    assert "only the class 'cat'" in run("evaluate", root, "--labels", "labels.csv")[0]


def test_search_with_a_directory_of_queries_writes_a_gallery(run, tmp_path):
    (queries := tmp_path / "queries").mkdir()
    shutil.copyfile(BISON, queries / "a&b.jpg")
    shutil.copyfile(STARTER / "fish" / "fish9.jpg", queries / "c.jpg")
    page = tmp_path / "gallery.html"
    output = run("search", queries, "-m", "hsv", "-n", 3, "--json", "--html", page)[1]
    firsts = {row["query"]: row["path"] for row in json.loads(output) if row["rank"] == 1}
    assert firsts == {"a&b.jpg": str(BISON), "c.jpg": str(STARTER / "fish" / "fish9.jpg")}
    html = page.read_text(encoding="utf-8")
    assert html.count("<img") == 2 * (1 + 3) and "a&amp;b.jpg" in html


def test_search_with_a_region(run, starter):
    output = run("search", BISON, "-m", "hsv", "--region", "0,0,90,40", "--json")[1]
    expected = cbir.build_index(starter, "hsv").search(BISON, region=(0, 0, 90, 40))
    assert [row["path"] for row in json.loads(output)] == list(map(str, expected.paths))
    assert "region must be" in run("search", BISON, "--region", "0,0,90")[0]


def test_embeddings_through_index_search_and_evaluate(run, starter, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    one_hot = starter.labels[:, None] == np.unique(starter.labels)
    np.save("all.npy", one_hot)
    np.save("query.npy", one_hot[starter.find("fish9")])
    assert run("index", STARTER, "--embeddings", "all.npy", "-o", "index.cbir")[0] == 0
    results = json.loads(run("search", "query.npy", "--in", "index.cbir", "--json")[1])
    assert {row["label"] for row in results} == {"fish"}
    for source in ["index.cbir"], ["--embeddings", "all.npy"]:
        (row,) = json.loads(run("evaluate", *source, "--measure", "nDCG@10", "--json")[1])
        assert row["mAP"] == row["nDCG@10"] == 1


def test_evaluate_with_outside_queries_writes_trec_files(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "queries").mkdir()
    for name in "judged.jpg", "unjudged.jpg":
        shutil.copyfile(BISON, tmp_path / "queries" / name)
    (tmp_path / "truth.txt").write_text("judged 0 bison 2\n")
    task = "--queries", "queries", "--ground-truth", "truth.txt", "--depth", 1
    output = run("evaluate", "-m", "hsv", *task, "--run", "run", "--write-qrels", "qrels")[1]
    assert "1 queries; 1 left out" in output
    assert (tmp_path / "run").read_text() == "judged.jpg Q0 animals/bison.jpg 1 1 hsv\n"
    assert (tmp_path / "qrels").read_text() == "judged.jpg 0 animals/bison.jpg 2\n"
