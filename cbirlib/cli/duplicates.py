"""The ``cbirlib duplicates`` command."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import cbirlib as cbir
from cbirlib.cli.options import AsJson, Photos
from cbirlib.cli.output import escape_for_terminal
from cbirlib.cli.sources import load_reported_collection
lazy from cbirlib.display.page import Heading, check_page_path, write_page


def run_duplicates(
    photos: Photos = None,
    html: Annotated[Path | None, typer.Option(help="Also write galleries to this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the groups of photos that are copies of one exposure. No photo is changed."""
    if html:
        check_page_path(html)
    duplicates = cbir.find_duplicates(load_reported_collection(photos))
    groups = [[str(path) for path in group] for group in duplicates.groups]
    if as_json:
        typer.echo(json.dumps(groups, indent=2))
    else:
        for number, group in enumerate(groups, start=1):
            typer.echo(f"Group {number}:")
            for path in group:
                typer.echo(escape_for_terminal(f"  {path}"))
        typer.echo(duplicates.summarise())
    if html:
        blocks: list[Any] = [duplicates.summarise()]
        for number, positions in enumerate(duplicates.positions, start=1):
            blocks += [Heading(f"Group {number}", level=3), duplicates.make_tiles(positions)]
        source = duplicates.photos.archive or duplicates.photos.root
        write_page(html, f"Duplicates in {source.name}", blocks)
        typer.echo(escape_for_terminal(f"Wrote {html}"), err=True)
