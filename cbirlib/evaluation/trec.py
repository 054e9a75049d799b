"""Write run and qrels files in the formats of trec_eval."""

import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from cbirlib.datasets.names import encode_trec_id
from cbirlib.io.atomic import open_atomic
from cbirlib.io.images import expand_path

_RUN_LINE = re.compile(rb"\S+ Q0 \S+ \d+ \S+ \S+\n")


def write_run(
    file: str | PathLike[str], rankings: Iterable[tuple[str, Sequence[str]]], run_name: str
) -> Path:
    """Write lines of ``query Q0 photo rank score run_name``. It replaces only an earlier run.

    Parameters
    ----------
    file
        The output path.
    rankings
        Pairs of a query's name and the names of its results, best first.
    run_name
        The last field of each line.

    Returns
    -------
    The path that was written.
    """
    path = check_run_path(file)
    tag = encode_trec_id(run_name) or "run"
    with open_atomic(path) as stream:
        for query, results in rankings:
            query_id = encode_trec_id(query)
            # trec_eval sorts by score and ignores the rank, so the scores must have no ties.
            lines = (
                f"{query_id} Q0 {encode_trec_id(name)} {rank} {len(results) + 1 - rank} {tag}\n"
                for rank, name in enumerate(results, 1)
            )
            stream.write("".join(lines).encode())
    return path


def check_run_path(file: str | PathLike[str]) -> Path:
    """Return the path, or raise FileExistsError if it holds something other than a run."""
    path = expand_path(file)
    if path.is_file():
        with path.open("rb") as stream:
            if (line := stream.readline(4096)) and not _RUN_LINE.fullmatch(line):
                raise FileExistsError(f"{path} exists and is not a run file; choose another name.")
    return path


def write_qrels(file: str | PathLike[str], qrels: Iterable[tuple[str, Mapping[str, int]]]) -> Path:
    """Write lines of ``query 0 photo grade``. It never replaces a file with other content.

    Parameters
    ----------
    file
        The output path.
    qrels
        Pairs of a query's name and the grade of each of its relevant photos, by name.

    Returns
    -------
    The path that was written.
    """
    path = expand_path(file)
    content = "".join(
        f"{encode_trec_id(query)} 0 {encode_trec_id(name)} {grade}\n"
        for query, grades in qrels
        for name, grade in grades.items()
    ).encode()
    if path.is_file() and path.read_bytes() not in (b"", content):
        raise FileExistsError(f"{path} exists, and may hold judgements; choose another name.")
    with open_atomic(path) as stream:
        stream.write(content)
    return path
