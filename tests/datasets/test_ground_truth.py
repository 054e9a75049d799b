import pytest
from hypothesis import given
from hypothesis import strategies as st

import cbirlib as cbir
from cbirlib.datasets.ground_truth import read_ground_truth
from cbirlib.datasets.names import NameFinder, encode_trec_id

NAMES = ["a.tif", "b.tif", "c.tif", "d d.tif", "x/e.tif", "y/e.tif"]
NUMBERED = [f"{number}.jpg" for number in range(10)]


@pytest.fixture(scope="module")
def parse_text(tmp_path_factory):
    file = tmp_path_factory.mktemp("ground_truth") / "truth.txt"

    def parse_text(text, names=NAMES, query_names=None, encoding="utf-8"):
        file.write_bytes(text.encode(encoding))
        return read_ground_truth(file, NameFinder(names), query_names and NameFinder(query_names))

    return parse_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "# comment:\n\na.png:\n  b.png\n  d d.png\n\nc.png:\n  a.png\n",
        "My queries\r\nC :\r\na\r\nA.PNG:\r\nB.PNG\r\nd d\r\na",
        "Qrels:\na 0 b 1\na 0 d d 1\na 0 c 0\nc Q0 a 1\nc 0 b -1\n",
        'Run 7\nquery;iter;doc;rel\n"a";"0";"b";"1"\n;;;\na;0;d d;1.0\nc;0;a;1\n',
        "a, 0, b, 1\na, 0, d d, 1\nc, 0, a, 1\n",
        "1\t0\ta\t1\n1\t0\tb\t1\n1\t0\td d\t1\n2\t0\tc\t1\n2\t0\ta\t1\n",
    ],
)
def test_formatting_does_not_change_judgements(text, encoding, parse_text):
    expected = {"a.tif": {"b.tif": 1, "d d.tif": 1}, "c.tif": {"a.tif": 1}}
    assert parse_text(text, encoding=encoding) == expected


def test_grades_are_kept_and_a_query_may_have_no_relevant_image(parse_text):
    actual = parse_text("a 0 a 3\na 0 b 2\nb 0 c 0")
    assert actual == {"a.tif": {"b.tif": 2}, "b.tif": {}}


def test_outside_query_may_share_its_name_with_a_relevant_image(parse_text):
    actual = parse_text("1 0 1 2\n1 0 7.jpg 1", NUMBERED, query_names=["q/1.png"])
    assert actual == {"q/1.png": {"1.jpg": 2, "7.jpg": 1}}


@given(st.lists(st.text('aA1 \t\n%20#,;:"é\u2028', max_size=5), min_size=2, unique=True))
def test_encoded_ids_round_trip(parse_text, stems):
    query, *images = names = [f"{stem}.jpg" for stem in stems]
    lines = [f"{encode_trec_id(query)} 0 {encode_trec_id(image)} 2" for image in images]
    assert parse_text("\n".join(lines), names) == {query: dict.fromkeys(images, 2)}


@pytest.mark.parametrize(
    "text, message",
    [
        ("a:\n z.png", "line 2: 'z.png' matches no image"),
        ("a:\n e.png", r"'e.png' matches 2 images \(x/e.tif, y/e.tif\)"),
        ("a\n b\nc:\n a", "line 1 follows no query"),
        ("z.png\nc:\n a", "line 1 follows no query"),
        ("a 0 z 1\na 0 b 1", "line 1: 'z' matches no image"),
        ("a 1 z 1\na 1 b 1", "line 1: 'z' matches no image"),
        ("z 0 b 1\na 0 b 1", "line 1: 'z' matches no image"),
        ("a 0 b\na 0 c 1", "line 1"),
        ("a 0 b 0.5", "line 1.*integer grade"),
        ("a 0 b 1\na 0 B 2", "line 2: 'b.tif' has two grades"),
        ("", "no queries"),
    ],
)
def test_errors_name_line_and_cause(text, message, parse_text):
    with pytest.raises(ValueError, match=message):
        parse_text(text)


@pytest.mark.parametrize(
    "text", ["1 0 7.jpg 1\n1 0 8.jpg 1", "1 0 7 1\n1 0 8 1", "5 0 7.jpg 1\n50 0 8.jpg 1"]
)
def test_number_that_could_be_topic_or_image_is_rejected(text, parse_text):
    with pytest.raises(ValueError, match=r"line 1: .* image '\d.jpg' or a topic number.*To choose"):
        parse_text(text, NUMBERED)


@pytest.mark.parametrize(
    "text, query",
    [
        ("1.jpg 0 8.jpg 1", "1.jpg"),
        ("5 0 8 1", "5.jpg"),
        ("301 0 7.jpg 1\n301 0 8.jpg 1", "7.jpg"),
    ],
)
def test_number_with_one_reading_is_accepted(text, query, parse_text):
    assert parse_text(text, NUMBERED) == {query: {"8.jpg": 1}}


@pytest.mark.parametrize("pattern", ["ucid{:05}.tif", "{}.tif", "images/{}.jpg"])
@pytest.mark.parametrize("file", ["ucid.v2.groundtruth.txt", "UcidQrels.txt"])
def test_ucid_files_match_every_naming(pattern, file, shared_data):
    finder = NameFinder([pattern.format(number) for number in range(1, 1339)])
    truth = read_ground_truth(shared_data / "ucid" / file, finder)
    assert (len(truth), sum(map(len, truth.values()))) == (262, 642)
    assert list(truth[pattern.format(1)]) == [pattern.format(number) for number in (15, 38, 240)]


def test_ucid_loads_alike_from_both_files(shared_data):
    own, qrels = (
        cbir.load_collection(shared_data / "ucid/images", ground_truth=shared_data / "ucid" / name)
        for name in ("ucid.v2.groundtruth.txt", "UcidQrels.txt")
    )
    assert own.ground_truth == qrels.ground_truth and own.labels is None
