"""The ``cbirlib evaluate`` command."""

import json
from pathlib import Path
from typing import Annotated

import typer

import cbirlib as cbir
from cbirlib._utils.text import format_list
from cbirlib._utils.validation import check_integer
from cbirlib.cli.options import METHOD_HELP, Approximate, AsJson, Embeddings, Labels, Photos
from cbirlib.cli.output import escape_for_terminal
from cbirlib.cli.sources import load_reported_collection, open_indexes
from cbirlib.datasets.loading import load_ground_truth
from cbirlib.datasets.relevance import Relevance
from cbirlib.evaluation.report import parse_measure
from cbirlib.evaluation.runner import select_queries
from cbirlib.evaluation.trec import check_run_path

_MAX_LISTED_CLASSES = 40


def run_evaluate(
    photos: Photos = None,
    method: Annotated[list[str] | None, typer.Option("--method", "-m", help=METHOD_HELP)] = None,
    n: Annotated[int, typer.Option("-n", help="The N of precision and recall at N.")] = 20,
    measure: Annotated[
        list[str] | None, typer.Option(help="A further measure, such as nDCG@10, MRR or mAP@5.")
    ] = None,
    labels: Labels = None,
    ground_truth: Annotated[Path | None, typer.Option(help="TREC qrels, or UCID's format.")] = None,
    queries: Annotated[
        str | None, typer.Option(help="A second collection, to use as the queries.")
    ] = None,
    query_labels: Annotated[Path | None, typer.Option(help="As --labels, for --queries.")] = None,
    embeddings: Embeddings = None,
    query_embeddings: Annotated[
        Path | None, typer.Option(help="As --embeddings, for --queries.")
    ] = None,
    approximate: Approximate = False,
    depth: Annotated[
        int | None, typer.Option(help="The length of each ranked list. The default is all.")
    ] = None,
    run: Annotated[Path | None, typer.Option(help="Write the results as a TREC run file.")] = None,
    write_qrels: Annotated[
        Path | None, typer.Option(help="Write the judgements as TREC qrels.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score one or more methods, with every photo as a query or with --queries."""
    measures = [f"P@{check_integer('-n', n)}", f"R@{n}", "mAP", "ANMRR", *(measure or [])]
    for name in measures:
        parse_measure(name)
    if run and check_run_path(run) and len(method or []) + bool(embeddings) > 1:
        raise ValueError("--run writes the results of one method; give only one.")
    if queries is None and (query_labels or query_embeddings):
        raise ValueError("--query-labels and --query-embeddings need --queries.")
    query_photos = None if queries is None else load_reported_collection(queries, query_labels)

    def check_task(collection: cbir.Collection) -> None:
        judgements = (
            load_ground_truth(ground_truth, collection, query_photos) if ground_truth else None
        )
        select_queries(Relevance(collection, query_photos, judgements))

    indexes = open_indexes(
        photos,
        method or [],
        labels=labels,
        embeddings=embeddings,
        approximate=approximate,
        check_photos=check_task,
    )
    reports = [
        cbir.evaluate(
            index,
            queries=query_photos,
            ground_truth=ground_truth,
            # The index of the embeddings comes first, and the methods describe their own queries.
            query_embeddings=query_embeddings if index is indexes[0] else None,
            depth=depth,
        )
        for index in indexes
    ]
    _print_scores(reports, measures, as_json=as_json)
    if run:
        reports[0].write_run(run)
    if write_qrels:
        reports[0].write_qrels(write_qrels)


def _print_scores(reports: list[cbir.Report], measures: list[str], *, as_json: bool) -> None:
    relevance = reports[0].relevance
    classes = relevance.photos.count_classes() if relevance.ground_truth is None else {}
    rows = [
        {"method": report.name, "queries": len(report.queries), "left_out": report.left_out}
        | {measure: report.score(measure) for measure in measures}
        for report in reports
    ]
    if as_json:
        typer.echo(json.dumps([row | {"classes": classes} for row in rows], indent=2))
        return
    typer.echo(f"{'method':<14}" + "".join(f" {measure:>7}" for measure in measures))
    for row in rows:
        scores = (f" {row[measure]:{max(7, len(measure))}.3f}" for measure in measures)
        typer.echo(f"{row['method']:<14}{''.join(scores)}")
    if classes:
        sizes = (f"{name} ({size:,})" for name, size in classes.items())
        typer.echo(
            escape_for_terminal(
                f"{len(classes):,} classes: {format_list(sizes, _MAX_LISTED_CLASSES)}."
            )
        )
        if unlabelled_count := len(relevance.photos) - sum(classes.values()):
            typer.echo(
                f"Photos with no class, which are relevant to no query: {unlabelled_count:,}."
            )
    else:
        typer.echo("Scored by ground truth, not by class.")
    typer.echo("{queries} queries; {left_out} left out, with no relevant photo.".format(**rows[0]))
