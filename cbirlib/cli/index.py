"""The ``cbirlib index`` command."""

from pathlib import Path
from typing import Annotated

import typer

from cbirlib.cli.options import Embeddings, Labels, MethodName
from cbirlib.cli.sources import load_reported_collection, open_index
from cbirlib.io.images import expand_path
from cbirlib.io.index_file import is_index_file
from cbirlib.retrieval.approximate import FaissSearch
from cbirlib.retrieval.registry import make_method
from cbirlib.retrieval.updating import PreviousIndex


def run_index(
    photos: Annotated[str, typer.Argument(help="A directory, an archive or a collection's name.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    method: MethodName = None,
    labels: Labels = None,
    embeddings: Embeddings = None,
    approximate: Annotated[
        bool | None,
        typer.Option("--approximate/--exact", help="Search with faiss, or scan every photo."),
    ] = None,
) -> None:
    """Describe PHOTOS once, and save the index for search --in.

    An existing index keeps its method unless --method is given, and only photos that are new or
    changed are described again.
    """
    is_extracted = embeddings is None and not is_index_file(photos)
    previous = PreviousIndex.read(expand_path(output)) if is_extracted else None
    if previous is None:
        index = open_index(
            photos, method, labels=labels, embeddings=embeddings, approximate=bool(approximate)
        )
    else:
        index, reused_count = previous.update(
            load_reported_collection(photos, labels),
            make_method(method, approximate=bool(approximate))
            if method
            else previous.get_method(approximate=approximate),
        )
        typer.echo(f"Reused the features of {reused_count:,} unchanged photos.", err=True)
    index.save(output)
    typer.echo(f"Saved {len(index):,} photos, described by {index.method.name}, in {output}")
    if isinstance(index.method.search, FaissSearch):
        typer.echo(f"Recall at 10 of its approximate search: {index.measure_recall():.3f}")
