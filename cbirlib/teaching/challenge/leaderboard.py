"""The leaderboard of a challenge: a table, a chart of paired intervals, and any faults."""

from typing import Any

import pandas as pd

from cbirlib.charts import Chart, chart
from cbirlib.display.page import Heading
from cbirlib.evaluation.bootstrap import Interval
from cbirlib.teaching.challenge.layout import MEASURE, ROUNDS
from cbirlib.teaching.challenge.scoring import Standings
from cbirlib.teaching.intervals import draw_intervals

_EXPLANATION = (
    f"Entries are ranked by {MEASURE}, averaged over all the test queries. Each difference is "
    "paired by query, and followed by its 95% bootstrap interval. If that interval contains 0, "
    "these queries cannot tell the two apart. With many entries, about one interval in twenty "
    "excludes 0 by chance."
)


def tabulate_standings(standings: Standings) -> pd.DataFrame:
    """Return one row for each entry and baseline, best first."""
    reports = standings.sort_reports()
    references = {"against the leader": next(iter(reports))}
    if baseline := next((name for name in reports if name in standings.baselines), None):
        references["against the best baseline"] = baseline
    rows = [
        {"entry": name, MEASURE: report.score(MEASURE)}
        | report.per_class(MEASURE)[MEASURE].reindex(ROUNDS).to_dict()
        | {
            column: "" if name == other else _format_gain(report.gain_over(reports[other], MEASURE))
            for column, other in references.items()
        }
        for name, report in reports.items()
    ]
    table = pd.DataFrame(rows)
    ranks = table[MEASURE].round(12).rank(method="min", ascending=False).astype(int)
    return table.set_index(ranks.rename("rank"))


def draw_standings(standings: Standings) -> Chart:
    """Draw each entry's paired difference from the leader."""
    (leader_name, leader), *others = standings.sort_reports().items()
    gains = {name: report.gain_over(leader, MEASURE) for name, report in others}
    alt = f"The difference in {MEASURE} of each entry from {leader_name}, with its 95% interval."
    figure, axes = chart(alt, size=(8, 1 + 0.3 * len(gains)))
    draw_intervals(axes, gains, gains=True)
    axes.set_xlabel(f"{MEASURE} minus the leader's (grey: the interval contains 0)")
    return figure


def make_leaderboard_blocks(standings: Standings) -> list[Any]:
    """Return the leaderboard as blocks for `write_page`. It shows no photo and no answer."""
    blocks: list[Any] = []
    if reports := standings.sort_reports():
        blocks += [_EXPLANATION, tabulate_standings(standings)]
    if len(reports) > 1:
        blocks.append(draw_standings(standings))
    for title, messages in ("Not scored", standings.faults), ("Notes", standings.notes):
        if messages:
            blocks += [Heading(title), *(f"{name}: {text}" for name, text in messages.items())]
    return blocks


def _format_gain(gain: Interval) -> str:
    interval = f"({gain.low:+.3f} to {gain.high:+.3f})".replace(" ", "\N{NO-BREAK SPACE}")
    return f"{gain.mean:+.3f} {interval}".replace("-", "−")
