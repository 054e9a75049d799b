"""Read which images are relevant to which query, in UCID's format or as TREC qrels."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from cbirlib._utils.text import format_list
from cbirlib.datasets.names import NameFinder, strip_image_suffix
from cbirlib.io.tables import read_text

type Line = tuple[int, str]

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_ITERATION = re.compile(r"[\w.-]+")
_QREL_START = re.compile(r'[^\s,;]+[\s,;"]+Q?0[\s,;"]')
_UCID_NAME = re.compile(r"ucid(\d{5})(\.\w+)?", re.IGNORECASE)


class _Judgement(NamedTuple):
    line_number: int
    query: str
    image: str
    grade: int


def read_ground_truth(
    file: Path, finder: NameFinder, query_finder: NameFinder | None = None
) -> dict[str, dict[str, int]]:
    """Read the relevance judgements in a ground-truth file.

    Parameters
    ----------
    file
        A text file in UCID's format, or TREC qrels.
    finder
        The names of the images that are searched.
    query_finder
        The names of outside queries. By default the queries are images of `finder`, and a query
        is not relevant to itself.

    Returns
    -------
    For each query's name, the positive grade of each relevant image's name. The names are those
    of the finders.
    """
    stripped = (line.strip().rstrip(",; \t") for line in read_text(file).splitlines())
    lines = [(number, line) for number, line in enumerate(stripped, 1) if line and line[0] != "#"]
    if any(line.endswith(":") for _, line in lines) and not any(
        _QREL_START.match(line) and _split_qrel(line) for _, line in lines
    ):
        judgements = _parse_ucid(file, lines, finder)
    else:
        judgements = _parse_qrels(file, lines)
        if _has_topic_numbers(file, judgements, finder, query_finder):
            judgements = _replace_topic_numbers(judgements)
    if not judgements:
        raise ValueError(f"{file} contains no queries; expected UCID's format or TREC qrels.")

    errors: dict[str, str] = {}

    def resolve_name(name: str, source: NameFinder, line_number: int) -> str:
        if len(matches := match_trec_id(name, source)) == 1:
            return source.names[matches[0]]
        errors.setdefault(name, f"line {line_number}: {source.format_match_error(name, matches)}")
        return name

    truth: dict[str, dict[str, int]] = {}
    for line_number, query, image, grade in judgements:
        query = resolve_name(query, query_finder or finder, line_number)
        grades = truth.setdefault(query, {})
        if grade > 0:
            image = resolve_name(image, finder, line_number)
            if (query_finder or image != query) and grades.setdefault(image, grade) != grade:
                errors[image] = f"line {line_number}: {image!r} has two grades for {query!r}"
    if errors:
        raise ValueError(
            f"In {file}, {format_list(errors.values())}; check that it describes this collection."
        )
    return truth


def match_trec_id(name: str, finder: NameFinder) -> list[int]:
    """Match a name with any image suffix. UCID's `ucid00015` also matches `15`, as in copies."""
    for spelling in (unquote(name), name):
        if matches := finder.find_matches(spelling) or finder.find_matches(
            strip_image_suffix(spelling)
        ):
            return matches
    if ucid := _UCID_NAME.fullmatch(name):
        return finder.find_matches(str(int(ucid[1]))) or finder.find_matches(ucid[1])
    return []


def _parse_ucid(file: Path, lines: list[Line], finder: NameFinder) -> list[_Judgement]:
    """Parse queries that end in a colon, each followed by its relevant images, one a line."""
    judgements: list[_Judgement] = []
    for number, line in lines:
        if line.endswith(":"):
            judgements.append(_Judgement(number, line[:-1].strip(), "", 0))
        elif judgements:
            judgements.append(_Judgement(number, judgements[-1].query, line, 1))
        elif strip_image_suffix(line) != line or match_trec_id(line, finder):  # not a title
            raise ValueError(f"In {file}, line {number} follows no query; end a query with ':'.")
    return judgements


def _parse_qrels(file: Path, lines: list[Line]) -> list[_Judgement]:
    """Parse lines of query, iteration (unused), image and grade, below any title."""
    judgements: list[_Judgement] = []
    for number, line in lines:
        fields = _split_qrel(line)
        if fields and float(fields[3]).is_integer():
            judgements.append(_Judgement(number, fields[0], fields[2], int(float(fields[3]))))
        elif fields or judgements or _QREL_START.match(line):
            raise ValueError(
                f"In {file}, line {number} is {line!r:.80}; "
                "expected 'QUERY 0 IMAGE GRADE' with an integer grade."
            )
    return judgements


def _split_qrel(line: str) -> list[str] | None:
    """Return the four fields of a qrels line, or None if it is not one."""
    words = line.split()
    candidates = [words, *(line.split(separator) for separator in "\t;,")]
    candidates.append([*words[:2], " ".join(words[2:-1]), words[-1]])  # spaces in the image name
    for fields in candidates:
        if len(fields) == 4:
            fields = [re.sub(r'^"(.*)"$', r"\1", field.strip()) for field in fields]
            if fields[2] and _ITERATION.fullmatch(fields[1]) and _NUMBER.fullmatch(fields[3]):
                return fields
    return None


def _has_topic_numbers(
    file: Path, judgements: list[_Judgement], finder: NameFinder, query_finder: NameFinder | None
) -> bool:
    """Return whether the queries are topic numbers, not names. Raise if they could be either."""
    queries = {judgement.query for judgement in judgements}
    if not all(query.isdecimal() for query in queries):
        return False
    if all(_UCID_NAME.fullmatch(judgement.image) for judgement in judgements):
        return True  # a query's name would also start with "ucid"
    if query_finder:
        return False
    named = (entry for entry in judgements if finder.find_matches(entry.query))
    if (first := next(named, None)) is None:
        return True
    is_enumeration = sorted(map(int, queries)) == list(range(1, len(queries) + 1))
    if all(judgement.image.isdecimal() for judgement in judgements) and not is_enumeration:
        return False
    name = finder.names[finder.find_matches(first.query)[0]]
    raise ValueError(
        f"In {file}, line {first.line_number}: the query {first.query!r} is either the image "
        f"{name!r} or a topic number whose query is its first relevant image. To choose, write "
        f"each query's file name, with its suffix, in the first column: '{name} 0 ...'."
    )


def _replace_topic_numbers(judgements: list[_Judgement]) -> list[_Judgement]:
    """Make each topic's first relevant image its query, as in LIRE's qrels for UCID."""
    queries = {entry.query: entry.image for entry in reversed(judgements) if entry.grade > 0}
    return [
        entry._replace(query=queries[entry.query]) for entry in judgements if entry.query in queries
    ]
