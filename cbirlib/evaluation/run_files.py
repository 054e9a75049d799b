"""Read and check a TREC run file."""

import math
import re
from collections import defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cbirlib._utils.typing import Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.ground_truth import match_trec_id
from cbirlib.io.tables import read_text

_FIELD_SEPARATOR = re.compile(r'[\s,;"]+')
_LINE_FORMAT = "'query Q0 photo rank score tag'"


class _Result(NamedTuple):
    score: float
    rank: float
    position: int
    line_number: int


def read_run(file: Path, photos: Collection, query_photos: Collection) -> Integers:
    """Read the ranked list of each query. A fault raises ValueError with its line number.

    As in trec_eval, results are ordered by score, highest first. The rank decides equal scores.

    Parameters
    ----------
    file
        Lines of ``query Q0 photo rank score tag``, in any order.
    photos, query_photos
        The collection and the queries that the lines name.

    Returns
    -------
    Positions in `photos`, of shape (len(query_photos), depth), padded with -1.
    """

    @cache
    def find_position(name: str, is_query: bool) -> int:
        collection, kind = (query_photos, "query") if is_query else (photos, "photo")
        if len(matches := match_trec_id(name, collection.finder)) != 1:
            problem = collection.finder.format_match_error(name, matches)
            raise ValueError(f"the {kind} {problem}; expected one such as {collection.names[0]!r}")
        return matches[0]

    results: dict[int, dict[int, _Result]] = defaultdict(dict)
    for line_number, line in enumerate(read_text(file).split("\n"), 1):
        fields = list(filter(None, _FIELD_SEPARATOR.split(line)))
        is_heading = not results and {"rank", "score"} <= {field.lower() for field in fields}
        if not fields or fields[0].startswith("#") or is_heading:
            continue
        try:
            if len(fields) != 6:
                raise ValueError(f"expected the 6 fields {_LINE_FORMAT}, got {len(fields)}")
            query, position = find_position(fields[0], True), find_position(fields[2], False)
            if earlier := results[query].get(position):
                raise ValueError(
                    f"{fields[2]!r} is repeated for this query, from line {earlier.line_number}"
                )
            rank, score = _parse_number("rank", fields[3]), _parse_number("score", fields[4])
            results[query][position] = _Result(score, rank, position, line_number)
        except ValueError as error:
            raise ValueError(f"{file.name}, line {line_number}: {error}.") from None
    if not results:
        raise ValueError(f"{file.name} has no results; expected lines of {_LINE_FORMAT}.")

    rankings = np.full((len(query_photos), max(map(len, results.values()))), -1)
    for query, by_position in results.items():
        ordered = sorted(by_position.values(), key=lambda result: (-result.score, result.rank))
        for better, worse in pairwise(ordered):
            if better.rank > worse.rank:
                raise ValueError(
                    f"{file.name}, line {better.line_number}: rank {better.rank:g} has a higher "
                    f"score than rank {worse.rank:g} on line {worse.line_number}. A higher score "
                    "is better, so negate a distance."
                )
        rankings[query, : len(ordered)] = [result.position for result in ordered]
    return rankings


def _parse_number(name: str, text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"the {name} must be a finite number, got {text!r:.40}")
    return value
