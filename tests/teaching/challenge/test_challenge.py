import shutil

import numpy as np
import pandas as pd
import PIL.Image
import pytest
import pytrec_eval

import cbirlib as cbir
from cbirlib.teaching.challenge.creation import create_challenge
from cbirlib.teaching.challenge.layout import MEASURE, ROUNDS
from cbirlib.teaching.challenge.scoring import score_runs
from tests.cli.conftest import run  # noqa: F401


@pytest.fixture(scope="module")
def photos(starter, tmp_path_factory):
    """Three classes, in which every second photo has a mirrored copy, and all have metadata."""
    root = tmp_path_factory.mktemp("photos")
    for label in "fish", "animals", starter.labels[-1]:
        (root / label).mkdir()
        for number, position in enumerate(np.flatnonzero(starter.labels == label)[:14]):
            image = PIL.Image.open(starter.paths[position])
            image.getexif()[0x010E] = f"secret {label}"
            image.save(root / label / f"{number}.jpg", exif=image.getexif(), comment="secret")
            if number % 2:
                image.transpose(0).save(root / label / f"{number}.copy.jpg", quality=50)
    return cbir.load_collection(root)


@pytest.fixture(scope="module")
def challenge(photos, tmp_path_factory):
    return create_challenge(photos, tmp_path_factory.mktemp("challenge"), round_size=2, seed=0)


@pytest.fixture(scope="module")
def sources(challenge):
    table = pd.read_csv(challenge.private / "sources.csv", keep_default_na=False)
    return table.assign(split=table["file"].str.partition("/")[0])


def test_no_photo_or_copy_straddles_the_split(sources):
    subjects = sources[["split", "source"]]
    scenes = sources.loc[sources["scene"] != "", ["split", "scene"]].set_axis(
        subjects.columns, axis=1
    )
    uses = pd.concat([subjects, scenes])
    assert (uses.groupby(uses["source"].str.replace(".copy", ""))["split"].nunique() == 1).all()
    queries = sources[sources["split"] != "gallery"]
    assert any(int(name.split("/")[1].split(".")[0]) % 2 for name in queries["source"])


def test_public_files_give_no_answer_away(challenge, sources):
    for path in challenge.public.rglob("*.*"):
        assert b"secret" not in path.read_bytes() and "fish" not in str(path)
    assert "/t0" not in challenge.development.qrels.read_text()
    assert len({max(PIL.Image.open(path).size) for path in challenge.public.rglob("*.jpg")}) == 1
    classes = sources.loc[sources["split"] == "gallery", "class"].to_numpy()
    assert (classes[1:] != classes[:-1]).mean() > 0.4


def test_grades_follow_the_subject_and_the_scene(challenge, sources):
    classes = dict(zip(sources["file"], sources["class"], strict=True))
    for name, split in ("development", challenge.development), ("test", challenge.test):
        assert split.queries.count_classes() == dict.fromkeys(ROUNDS, 2)
        for query, file in enumerate(split.queries.names):
            scene = sources.set_index("file").loc[f"{name}/{file}", "scene"]
            grades = {scene.partition("/")[0]: 1, classes[f"{name}/{file}"]: 2}
            expected = {g: grades.get(classes[f"gallery/{g}"]) for g in challenge.gallery.names}
            assert split.relevance.get_qrels(query) == {g: v for g, v in expected.items() if v}
            assert bool(scene) == file.startswith("3-clutter")


def test_existing_directory_and_unsuitable_photos_are_refused(challenge, photos, tmp_path):
    with pytest.raises(FileExistsError, match="not empty"):
        create_challenge(photos, challenge.root)
    with pytest.raises(ValueError, match="at least two classes"):
        create_challenge(photos.subset(range(5)), tmp_path / "new")
    with pytest.raises(ValueError, match="600 queries are needed"):
        create_challenge(photos, tmp_path / "new", round_size=100)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def run_file(challenge, run, tmp_path):  # noqa: F811
    path = tmp_path / "runs" / "<b>ada.run"
    path.parent.mkdir()
    run(
        "search",
        challenge.public / "test",
        "--in",
        challenge.public / "gallery",
        "-m",
        "hsv",
        "--run",
        path,
    )
    return path


def test_run_scores_as_in_trec_eval_and_as_its_baseline(challenge, run_file):
    standings = score_runs(challenge, [run_file], ["hsv"])
    with challenge.test.qrels.open() as qrels, run_file.open() as lines:
        evaluator = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(qrels), {"ndcg_cut_10"})
        scores = evaluator.evaluate(pytrec_eval.parse_run(lines))
    expected = [scores[name]["ndcg_cut_10"] for name in challenge.test.queries.names]
    for report in standings.sort_reports().values():
        assert report.scores(MEASURE) == pytest.approx(expected)


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: "\ufeff" + text.replace(" ", "\t").replace("\n", "\r\n\r\n"),
        lambda text: "query,iter,photo,rank,score,tag\n" + text.replace(" ", ","),
        lambda text: "# mine\n" + "\n".join(reversed(text.upper().splitlines())),
        lambda text: text.replace(".jpg", "").replace("1-plain/", ""),
    ],
)
def test_run_is_read_as_people_save_it(challenge, run_file, rewrite):
    run_file.with_name("other.txt").write_bytes(rewrite(run_file.read_text()).encode())
    first, second = score_runs(challenge, [run_file.parent], []).entries.values()
    np.testing.assert_array_equal(first.top, second.top)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("t001 Q0 g00002 2 0.5", "expected the 6 fields"),
        ("d001 Q0 g00002 2 0.5 x", "the query 'd001' matches no image"),
        ("t001 Q0 g99999 2 0.5 x", "the photo 'g99999' matches no image"),
        ("t001 Q0 g00001 2 0.5 x", "'g00001' is repeated for this query, from line 1"),
        ("t001 Q0 g00002 2 nan x", "the score must be a finite number"),
        ("t001 Q0 g00002 2 0.95 x", "rank 2 has a higher score than rank 1 on line 1"),
    ],
)
def test_fault_is_reported_with_its_line(challenge, line, message, tmp_path):
    (tmp_path / "bad.run").write_text(f"t001 Q0 g00001 1 0.9 x\n\n{line}\n")
    standings = score_runs(challenge, [tmp_path], [])
    assert not standings.entries and f"bad.run, line 3: {message}" in standings.faults["bad"]


def test_leaderboard_lists_entries_baselines_and_faults(challenge, run, run_file, tmp_path):  # noqa: F811
    run_file.with_name("partial.run").write_text("t001 Q0 g00001 1 0.9 x\n")
    shutil.copyfile(challenge.gallery.paths[0], run_file.with_name("photo.jpg"))
    page = tmp_path / "leaderboard.html"
    status, output, errors = run("challenge", "score", challenge.root, run_file.parent, "-o", page)
    html = page.read_text(encoding="utf-8")
    assert status == 1 and "5 of 6 queries have no results" in errors and "photo: " in errors
    assert "&lt;b&gt;ada" in html and "<b>ada" not in html and "instance [baseline]" in html
    scores = [float(line.split()[0]) for line in output.splitlines()[:-1]]
    assert len(scores) == 2 + 4 and scores == sorted(scores, reverse=True)
