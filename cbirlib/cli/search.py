"""The ``cbirlib search`` command."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import cbirlib as cbir
from cbirlib._utils.validation import check_integer
from cbirlib.cli.options import PHOTOS_HELP, Approximate, AsJson, Embeddings, MethodName
from cbirlib.cli.output import escape_for_terminal
from cbirlib.cli.sources import load_reported_collection, open_index
from cbirlib.datasets.embeddings import read_query_embedding
from cbirlib.evaluation.trec import check_run_path, write_run
from cbirlib.io.images import INDEX_MAX_SIDE, UnreadableImageError
from cbirlib.io.index_file import is_index_file
from cbirlib.retrieval.query import crop_region, encode_text
lazy from cbirlib.display.page import Heading, check_page_path, write_page

type SearchArguments = dict[str, Any]
"""Keyword arguments for `Index.search`."""


def run_search(
    query: Annotated[
        Path | None,
        typer.Argument(help="A photo, a directory of photos, or a vector in a .npy file."),
    ] = None,
    photos: Annotated[
        str | None, typer.Option("--in", help=f"A saved index. {PHOTOS_HELP}")
    ] = None,
    method: MethodName = None,
    n: Annotated[int, typer.Option("-n", help="The number of results.")] = 10,
    text: Annotated[
        str | None, typer.Option(help="Words to search with by clip, in place of QUERY.")
    ] = None,
    region: Annotated[
        str | None,
        typer.Option(
            metavar="LEFT,TOP,RIGHT,BOTTOM", help="The part of QUERY to search with, in pixels."
        ),
    ] = None,
    embeddings: Embeddings = None,
    approximate: Approximate = False,
    html: Annotated[Path | None, typer.Option(help="Also write a gallery to this file.")] = None,
    run: Annotated[Path | None, typer.Option(help="Also write a TREC run file.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the photos most like QUERY, nearest first."""
    check_integer("-n", n)
    if html:
        check_page_path(html)
    if run:
        check_run_path(run)
    queries = _parse_queries(query, text, region)
    if text is not None and not embeddings and not (photos and is_index_file(photos)):
        method = method or "clip"
        encode_text(cbir.make_method(method), text)  # so that an error comes before any indexing
    index = open_index(photos, method, embeddings=embeddings, approximate=approximate)
    is_directory = query is not None and query.is_dir()

    rows: list[dict[str, Any]] = []
    blocks: list[Any] = []
    rankings = {}
    for title, hits in _search_all(index, queries, n):
        results, rankings[title] = _list_results(hits), hits.names
        if html:
            blocks += [Heading(title), hits.tiles()]
        if as_json:
            rows += [{"query": title} | result for result in results] if is_directory else results
            continue
        if is_directory:
            typer.echo(escape_for_terminal(f"{title}:"))
        for result in results:
            typer.echo(escape_for_terminal("{rank:>3}  {distance:8.4f}  {path}".format(**result)))
    if as_json:
        typer.echo(json.dumps(rows, indent=2))
    if run:
        write_run(run, rankings.items(), index.method.name)
    if html:
        write_page(html, f"Search of {index.photos.root.name} by {index.method.name}", blocks)
        typer.echo(escape_for_terminal(f"Wrote {html}"), err=True)


def _parse_queries(
    query: Path | None, text: str | None, region: str | None
) -> dict[str, SearchArguments]:
    """Return each query's arguments by its title. A bad query is refused before any indexing."""
    if (query is None) == (text is None):
        raise ValueError("Give either QUERY or --text.")
    is_vector = query is not None and query.suffix.lower() in (".npy", ".npz")
    if region is not None and (query is None or is_vector or query.is_dir()):
        raise ValueError("--region needs one photo as QUERY.")
    if query is None:
        return {str(text): {"text": text}}
    if query.is_dir():
        query_photos = load_reported_collection(query)
        pairs = zip(query_photos.names, query_photos.paths, strict=True)
        return {name: {"query": path} for name, path in pairs}
    if is_vector:
        return {query.name: {"embedding": read_query_embedding(query)}}
    if region is None:
        cbir.read_image(query, max_side=INDEX_MAX_SIDE)
        return {query.name: {"query": query}}
    bounds: list[Any] = region.replace(",", " ").split()
    crop_region(cbir.read_image(query), bounds)
    return {query.name: {"query": query, "region": bounds}}


def _search_all(
    index: cbir.Index, queries: dict[str, SearchArguments], n: int
) -> Iterator[tuple[str, cbir.Hits]]:
    for title, arguments in queries.items():
        try:
            yield title, index.search(n=n, **arguments)
        except UnreadableImageError as error:  # some damage shows only on decoding
            typer.echo(escape_for_terminal(f"Skipped {title}: {error.reason}"), err=True)


def _list_results(hits: cbir.Hits) -> list[dict[str, Any]]:
    labels = [""] * len(hits) if hits.labels is None else hits.labels.tolist()
    return [
        {"rank": rank, "path": str(path), "distance": float(distance), "label": label or None}
        for rank, (path, distance, label) in enumerate(
            zip(hits.paths, hits.distances, labels, strict=True), start=1
        )
    ]
