"""Read text as spreadsheets and editors save it, and write tables that are safe to open."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cbirlib.io.atomic import open_atomic
from cbirlib.io.images import PathLike, expand_path

if TYPE_CHECKING:
    import pandas as pd

MAX_TABLE_BYTES = 100_000_000

# What spreadsheets, R and pandas write for a missing value.
_MISSING_VALUES = {"NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "#N/A", "#NA"}
_MISSING_VALUES |= {"#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# Text that a reader would trim, or convert to a formula, a boolean, a number or a date.
_CONVERTIBLE = re.compile(
    rf"[-=+@＝＋－＠\s].*|.*\s|true|false|(?=.*\d)([-+\d\s.,:/%$£€()e]|{_MONTH}|[ap]m)+",
    re.IGNORECASE | re.DOTALL,
)


def read_text(file: Path) -> str:
    """Decode a text file by its byte order mark, or else as UTF-8, or else as Windows-1252."""
    from bs4 import UnicodeDammit

    if file.stat().st_size > MAX_TABLE_BYTES:
        raise ValueError(f"{file} is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB.")
    text = UnicodeDammit(file.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError(f'{file} is not a text file; in a spreadsheet, save it as "CSV UTF-8".')
    return text


def write_table(table: pd.DataFrame, file: PathLike, *, overwrite: bool = False) -> Path:
    """Save a table as CSV, in which file and class names stay text in a spreadsheet.

    Parameters
    ----------
    table
        A string such as `=1+1`, `007` or `NA` gets a leading apostrophe, which
        `load_collection` removes. The index is written unless it only numbers the rows.
    file
        The path to write.
    overwrite
        Whether to replace a file with other content, which may hold labels that someone typed.

    Returns
    -------
    The path of the file.

    Examples
    --------
    >>> import pandas as pd, tempfile
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = write_table(pd.DataFrame({"class": ["007"]}), f"{directory}/labels.csv")
    ...     read_text(path).split()
    ['class', "'007"]
    """
    path = expand_path(file)
    has_index = any(table.index.names) or table.index.dtype.kind != "i"
    safe = table.astype(object).map(_escape_cell).rename(index=_escape_cell, columns=_escape_cell)
    safe = safe.rename_axis(index=_escape_cell, columns=_escape_cell)
    # Excel needs the byte order mark to read UTF-8.
    content = safe.to_csv(index=has_index, lineterminator="\r\n").encode("utf-8-sig")
    if not overwrite and path.exists() and path.read_bytes() != content:
        raise FileExistsError(f"{path} already exists; choose another name, or overwrite=True.")
    with open_atomic(path) as output:
        output.write(content)
    return path


def parse_cell(cell: str) -> str:
    """Return a cell's trimmed text, or "" for a missing value. Undo `write_table`'s escaping."""
    if (text := cell.lstrip()).startswith("'") and _needs_escaping(text):
        return text[1:]
    return "" if text.rstrip() in _MISSING_VALUES else text.rstrip()


def _needs_escaping(text: str) -> bool:
    text = text.lstrip("'")
    return text in _MISSING_VALUES or bool(_CONVERTIBLE.fullmatch(text))


def _escape_cell(value: Any) -> Any:
    if isinstance(value, Path):
        value = str(value)
    return f"'{value}" if isinstance(value, str) and _needs_escaping(value) else value
