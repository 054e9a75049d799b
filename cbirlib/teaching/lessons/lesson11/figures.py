"""The figures and tables of lesson 11."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from cbirlib.charts import BLUE, GREY, RED, SKY, Chart, chart
from cbirlib.studies import bhandi, ucid, ucid_report
from cbirlib.studies.claims import Claim, ClaimTable
from cbirlib.studies.figures import plot_anmrr, plot_gains
from cbirlib.studies.protocol import is_corel
from cbirlib.teaching.lessons.lesson11 import corel


def paper_and_ours(reports: bhandi.Reports) -> Chart:
    """Plot the first paper's three precisions, beside the recorded ones and this run's."""
    figure, axes = chart(
        "Bars for the precision of three methods, in the paper, in our run and in yours.",
        columns=3,
        size=(8.8, 2.6),
        sharey=True,
    )
    collection_name = "Corel-1K" if is_corel(reports["hsv"].photos) else "other photos"
    runs = {
        "the paper, on Corel-1K": bhandi.PRINTED["precision"],
        "our run, on Corel-1K": corel.PRECISIONS,
        f"your run, on {collection_name}": bhandi.compute_headline_scores(reports)["precision"],
    }
    names = [f"{title}\n{name}" for name, title in bhandi.METHODS.items()]
    for panel, (title, scores) in zip(axes, runs.items(), strict=True):
        panel.bar_label(panel.bar(names, scores, color=[GREY, SKY, BLUE]), fmt="{:.1%}")
        panel.set_title(title, fontsize=10)
    axes[0].set(ylabel="mean precision", ylim=(0, 1))
    axes[0].yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def four_intervals() -> Chart:
    """Plot four hypothetical intervals for a claimed gain of 6 points."""
    bounds = {
        "A: holds": (4, 8),
        "B: holds in part": (1, 3),
        "C: not replicated": (-3, 1),
        "D: not replicated": (-1, 9),
    }
    rows = np.array([(np.mean(pair), *pair) for pair in bounds.values()]) / 100
    table = pd.DataFrame(rows, list(bounds), ["mean", "low", "high"])
    return plot_gains("Four intervals, against 0 and a claimed gain of 6.", table, claimed=0.06)


def readings_chart(readings: pd.DataFrame) -> Chart:
    """Plot method 3's gain for each row of `bhandi.readings`."""
    table = readings.set_axis([f"{scaling}; {regions}" for scaling, regions in readings.index])
    alt = "Method 3's gain over method 1, for three scalings and five shapes of region."
    figure = plot_gains(alt, table, claimed=bhandi.CLAIMED_GAIN)
    for label in figure.axes[0].get_yticklabels():
        if label.get_text() == "sum 1; pinwheel, border 1/8":
            label.set(fontweight="bold", color=RED)
    return figure


def verdicts(claims: Iterable[Claim]) -> ClaimTable:
    """Tabulate each claim's verdict in this run, beside the one recorded on Corel-1K."""
    return ClaimTable(list(claims), corel.VERDICTS)


def plot_figure_7() -> Chart:
    """Plot the second paper's figure 7 from the recorded UCID scores."""
    return ucid_report.plot_top_n(ucid.load_recorded_scores())


def plot_figure_8() -> Chart:
    """Plot the second paper's figure 8 from the recorded Corel-1K and UCID scores."""
    on_corel = pd.DataFrame(corel.ANMRR, ["mean", "low", "high"]).T
    on_ucid = ucid_report.compute_anmrr_intervals(ucid.load_recorded_scores())
    return plot_anmrr({"Corel-1K": on_corel, "UCID": on_ucid})
