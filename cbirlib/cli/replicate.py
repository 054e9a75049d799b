"""The ``cbirlib replicate`` command."""

from pathlib import Path
from typing import Annotated

import typer

from cbirlib.cli.options import Labels, Photos
from cbirlib.cli.output import escape_for_terminal
from cbirlib.cli.sources import load_reported_collection


def run_replicate(
    photos: Photos = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")] = Path(
        "replication.html"
    ),
    labels: Labels = None,
    ucid: Annotated[
        str | None, typer.Option(help="UCID's directory or archive. Needs --ground-truth.")
    ] = None,
    ground_truth: Annotated[
        Path | None,
        typer.Option(help="UCID's format or TREC qrels, for --ucid if given and else for PHOTOS."),
    ] = None,
) -> None:
    """Rerun both papers' experiments, and write one HTML report."""
    from cbirlib.studies.replication import write_report

    if ucid is None:
        collection, ucid_photos = load_reported_collection(photos, labels, ground_truth), None
    elif ground_truth is None:
        raise ValueError("--ucid needs --ground-truth, such as ucid.v2.groundtruth.txt.")
    else:
        collection = load_reported_collection(photos, labels)
        ucid_photos = load_reported_collection(ucid, None, ground_truth)
    typer.echo(escape_for_terminal(f"Wrote {write_report(collection, output, ucid=ucid_photos)}"))
