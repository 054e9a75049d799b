"""The ``cbirlib challenge`` commands."""

from pathlib import Path
from typing import Annotated

import typer

from cbirlib.cli.options import Labels, Photos
from cbirlib.cli.output import escape_for_terminal
from cbirlib.cli.sources import load_reported_collection
lazy from cbirlib.display.page import check_page_path, write_page
lazy from cbirlib.teaching.challenge.creation import create_challenge
lazy from cbirlib.teaching.challenge.layout import MEASURE, Challenge
lazy from cbirlib.teaching.challenge.leaderboard import make_leaderboard_blocks
lazy from cbirlib.teaching.challenge.scoring import BASELINES, score_runs

challenge_app = typer.Typer(help="Set a class challenge, and score it.", no_args_is_help=True)


@challenge_app.command("create")
def run_create(
    photos: Photos = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new directory.")] = Path(
        "challenge"
    ),
    labels: Labels = None,
    round_size: Annotated[
        int | None, typer.Option(help="Queries in each round of each split.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Repeat a split. Keep it secret.")] = None,
) -> None:
    """Make a gallery, development queries with qrels, and test queries from PHOTOS."""
    collection = load_reported_collection(photos, labels)
    challenge = create_challenge(collection, output, round_size=round_size, seed=seed)
    gallery_size, query_count = len(challenge.gallery), len(challenge.test.queries)
    typer.echo(
        f"{gallery_size:,} gallery photos, {query_count:,} development and {query_count:,} test "
        f"queries; {len(collection) - gallery_size - 2 * query_count:,} photos set aside.\n"
        f"Hand out {challenge.public}\nKeep {challenge.private}"
    )


@challenge_app.command("score")
def run_score(
    challenge: Annotated[Path, typer.Argument(help="The directory that create wrote.")],
    runs: Annotated[list[Path], typer.Argument(help="TREC run files, or directories of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")] = Path(
        "leaderboard.html"
    ),
    baseline: Annotated[
        list[str] | None, typer.Option(help="A method to compare with, in place of the usual four.")
    ] = None,
) -> None:
    """Check and score the run files, and write the leaderboard. Exit with 1 if one has a fault."""
    check_page_path(output)
    standings = score_runs(Challenge(challenge), runs, baseline or BASELINES)
    write_page(output, "Leaderboard", make_leaderboard_blocks(standings))
    for name, report in standings.sort_reports().items():
        typer.echo(escape_for_terminal(f"{report.score(MEASURE):.3f}  {name}"))
    for name, message in (standings.notes | standings.faults).items():
        typer.echo(escape_for_terminal(f"{name}: {message}"), err=True)
    typer.echo(f"Wrote {output}")
    raise typer.Exit(1 if standings.faults else 0)
