"""Self-contained static HTML pages from headings, text, tables, charts and galleries."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
lazy from markdown_it import MarkdownIt

from cbirlib.display.gallery import Tile, render_gallery
from cbirlib.display.rendering import render_template
from cbirlib.io.atomic import open_atomic

# Every page starts with these bytes, which identify the files that write_page may replace.
_SIGNATURE = '<!doctype html>\n<html lang="en-GB"><meta name="generator" content="cbirlib">'


@dataclass(frozen=True)
class Heading:
    """A heading block. A page with three or more of level 2 lists them under its title."""

    text: str
    level: int = 2


@dataclass(frozen=True)
class Markdown:
    """A block of CommonMark with tables. Raw HTML stays text, and no image is loaded."""

    text: str


@dataclass(frozen=True)
class Preformatted:
    """A block of monospaced text with its line breaks, such as code or a traceback."""

    text: str


def render_page(title: str, blocks: Iterable[Any]) -> str:
    """Render an HTML page that references no other file.

    Parameters
    ----------
    title
        The page's title and first heading.
    blocks
        Each is a `Heading`, `Markdown` or `Preformatted`; a string, shown as a paragraph of
        plain text; a DataFrame; a list of `Tile`, shown as a gallery; or an object with
        `_repr_html_`, such as a figure from `cbirlib.charts.chart` or the `Hits` of a search.

    Returns
    -------
    The HTML document.

    Examples
    --------
    >>> html = render_page("Pets", ["cats & dogs", Markdown("- *one* <b>")])
    >>> "<p>cats &amp; dogs</p>" in html, "<li><em>one</em> &lt;b&gt;</li>" in html
    (True, True)
    """
    blocks = list(blocks)
    contents = [
        (number, block.text)
        for number, block in enumerate(blocks)
        if isinstance(block, Heading) and block.level == 2
    ]
    return render_template(
        "page.html",
        signature=_SIGNATURE,
        title=title,
        contents=contents,
        blocks=map(_convert_block, blocks),
    )


def check_page_path(file: str | PathLike[str]) -> Path:
    """Check that `write_page` may write `file`. Call it before a long computation.

    Parameters
    ----------
    file
        The output path. It may be absent, empty, or a page from `write_page`.

    Returns
    -------
    The path, with `~` expanded.
    """
    path = Path(file).expanduser()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}, because its directory does not exist.")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a directory; give a file name such as report.html.")
    if path.exists() and not _is_replaceable(path):
        raise FileExistsError(f"{path} exists and is not a report; choose another name.")
    return path


def write_page(file: str | PathLike[str], title: str, blocks: Iterable[Any]) -> Path:
    """Write a self-contained HTML page atomically.

    Parameters
    ----------
    file
        The output path. An earlier page is replaced; any other content raises `FileExistsError`.
    title, blocks
        As for `render_page`.

    Returns
    -------
    The path that was written.
    """
    check_page_path(file)
    html = render_page(title, blocks)
    path = check_page_path(file)  # `blocks` may be a generator that runs for minutes
    with open_atomic(path) as stream:
        stream.write(html.encode("utf-8", "replace"))
    return path


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(len(_SIGNATURE)) in (b"", _SIGNATURE.encode())


def _convert_block(block: Any) -> tuple[str, Any]:
    """Return the block's kind and content, as page.html expects them."""
    match block:
        case Heading():
            return "heading", block
        case str():
            return "paragraph", block
        case Preformatted(text):
            return "preformatted", text
        case Markdown(text):
            parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
            return "markdown", parser.render(text)
        case pd.DataFrame():
            return "figure", _render_table(block)
        case list() if all(isinstance(tile, Tile) for tile in block):
            return "figure", render_gallery(block)
    if not (html := getattr(block, "_repr_html_", lambda: None)()):
        raise TypeError(
            f"A page cannot show a {type(block).__name__}; give text, a DataFrame, or a figure "
            "from cbirlib.charts.chart."
        )
    return "figure", html


def _render_table(table: pd.DataFrame) -> str:
    has_default_index = isinstance(table.index, pd.RangeIndex) and table.index.name is None
    has_named_index = all(table.index.names) and table.columns.nlevels == 1
    if has_named_index:
        table = table.reset_index(allow_duplicates=True)
    return table.to_html(
        index=not (has_default_index or has_named_index),
        float_format="{:.3f}".format,
        na_rep="",
        border=0,
    )
