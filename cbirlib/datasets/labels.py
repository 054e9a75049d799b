"""Read a table of file names and classes. Its headings identify the two columns."""

import csv
import io
import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from cbirlib._utils.text import format_list
from cbirlib.datasets.names import NameFinder, fold_case, normalise_file_name, strip_image_suffix
from cbirlib.io.tables import parse_cell, read_text

type Cells = dict[int, str]
"""A row's non-empty cells, by column index."""
type Row = tuple[int, Cells]
"""A line number and its cells."""

_FILE_HEADING = re.compile(r"(file|image|img|photo|picture)s?[ _-]?(file)?(name|path|id)?|path")
_CLASS_HEADING = re.compile(r"(class(es)?|labels?|category)([ _-]?name)?")
_ROW_NUMBER_HEADING = re.compile(r"|unnamed: \d+|index|row")
_HEADING = re.compile(f"{_FILE_HEADING.pattern}|{_CLASS_HEADING.pattern}|id|name")
_SAMPLE_ROW_COUNT = 200


def read_labels(file: Path, finder: NameFinder) -> dict[str, str]:
    """Return the class, or "" for none, of each of the finder's images that the table lists."""
    text = read_text(file)
    try:
        heading, rows = _split_heading(_parse_rows(text, _find_separator(text, finder)), finder)
    except csv.Error as error:
        raise ValueError(f"{file} is not a CSV table ({error}); check its quotes.") from None
    file_column, class_column = _find_columns(file, heading, rows, finder)

    classes: dict[int, str] = {}
    errors = []
    spellings: dict[str, str] = {}  # Cat and cat are one class
    for line, cells in rows:
        name, label = cells.get(file_column, ""), normalise_file_name(cells.get(class_column, ""))
        matches = finder.find_matches(name)
        if cells == heading or (not label and not matches and name[:1] in ("", "#")):
            continue
        label = spellings.setdefault(fold_case(label), label)
        if len(matches) != 1:
            errors.append(f"line {line}: {finder.format_match_error(name, matches)}")
        elif "\n" in label:
            errors.append(f"line {line}: a class spans several lines, so check the quotes")
        elif heading and max(cells) > max(heading) >= class_column == max(cells) - 1:
            errors.append(f"line {line}: it has more cells than the heading")
        elif label and classes.get(matches[0], "") not in ("", label):
            errors.append(f"line {line}: {name!r} is both {classes[matches[0]]!r} and {label!r}")
        else:
            classes[matches[0]] = label or classes.get(matches[0], "")
    if errors:
        raise ValueError(
            f"In {file}, {format_list(errors)}; "
            f"give each image one class, under a name such as {finder.names[0]!r}."
        )
    if not any(classes.values()):
        raise ValueError(f"{file} has no classes: every class cell is empty or NA; fill them in.")
    return {finder.names[index]: label for index, label in classes.items()}


def _parse_rows(text: str, separator: str, limit: int | None = None) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows = (
        (reader.line_num, {n: cell for n, cell in enumerate(map(parse_cell, row)) if cell})
        for row in reader
    )
    return list(islice((row for row in rows if row[1]), limit))


def _is_file_name(cell: str, finder: NameFinder) -> bool:
    return strip_image_suffix(cell) != cell or bool(finder.find_matches(cell))


def _count_headings(cells: Cells) -> int:
    return sum(bool(_HEADING.fullmatch(cell.lower())) for cell in cells.values())


def _find_separator(text: str, finder: NameFinder) -> str:
    """Return the separator that splits off a file name or a heading in the most rows."""

    def count_rows(separator: str) -> int:
        return sum(
            max(cells) > 0 and (_count_headings(cells) > 0 or any(map(is_name, cells.values())))
            for _, cells in _parse_rows(text[:100_000], separator, _SAMPLE_ROW_COUNT)
        )

    def is_name(cell: str) -> bool:
        return bool(finder.find_matches(cell))

    return max(",;\t| ", key=count_rows)


def _split_heading(rows: list[Row], finder: NameFinder) -> tuple[Cells, list[Row]]:
    """Return the heading, which may be empty, and the rows below it. Titles are dropped."""
    start = 0
    for _, cells in rows:
        if _count_headings(cells) < 2 and any(
            finder.find_matches(cell) or (len(cells) > 1 and _is_file_name(cell, finder))
            for cell in cells.values()
        ):
            break
        start += 1
    above = [index for index in range(start) if max(rows[index][1]) > 0]
    if not above:
        return {}, rows[start:] or rows
    index = max(above, key=lambda index: (_count_headings(rows[index][1]), len(rows[index][1])))
    heading, body = rows[index][1], rows[index + 1 :]
    # A first row with a mistyped file name is data if its class recurs below.
    if not _count_headings(heading) and any(heading.items() & cells.items() for _, cells in body):
        return {}, rows[index:]
    return heading, body


def _find_columns(
    file: Path, heading: Cells, rows: list[Row], finder: NameFinder
) -> tuple[int, int]:
    """Return the indices of the file column and the class column, or raise if either is unclear."""
    columns = sorted(set(heading).union(*(cells for _, cells in rows)))
    titles = {n: heading.get(n, "").lower() for n in columns}
    values = {n: [cells[n] for _, cells in rows if n in cells] for n in columns}

    def choose_column(role: str, candidates: list[int], *tests: Callable[[int], object]) -> int:
        for test in tests:  # in order of precedence; a test that no candidate passes is ignored
            if len(candidates) > 1:
                candidates = list(filter(test, candidates)) or candidates
        if len(candidates) == 1:
            return candidates[0]
        listed = format_list(repr(heading[n]) if n in heading else n + 1 for n in candidates)
        problem = f"{len(candidates)} columns that could be the {role} ({listed})"
        raise ValueError(
            f"{file} has {problem if candidates else 'no classes'}; head one column 'file' and "
            "one 'class', and rename or delete the others."
        )

    def is_not_row_number(column: int) -> bool:
        return not _ROW_NUMBER_HEADING.fullmatch(titles[column])

    file_column = choose_column(
        "file",
        columns,
        lambda n: not _CLASS_HEADING.fullmatch(titles[n]),
        lambda n: _FILE_HEADING.fullmatch(titles[n]),
        lambda n: any(strip_image_suffix(cell) != cell for cell in values[n]),
        is_not_row_number,
        lambda n: any(map(finder.find_matches, values[n])),
        lambda n: 2 * len(set(values[n])) > len(values[n]),  # classes repeat, and files do not
    )
    others = [n for n in columns if n != file_column]
    return file_column, choose_column(
        "class", others, lambda n: _CLASS_HEADING.fullmatch(titles[n]), is_not_row_number
    )
