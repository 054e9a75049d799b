"""The charts of the studies, shared by the report and by lessons 10 and 11."""

from collections.abc import Mapping
from itertools import cycle
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from cbirlib._utils.typing import Floats
from cbirlib.charts import BLUE, GREY, PALETTE, RED, SKY, Chart, chart, plain
from cbirlib.distortions import in_words
from cbirlib.studies.robustness import summary

_MAX_TICK_LABELS = 40


def plot_lines(alt: str, tables: dict[str, pd.DataFrame]) -> Chart:
    """Plot a panel for each table of fractions, with a line for each column. Keys label y."""
    figure, axes = chart(alt, columns=len(tables), size=(3.6 * len(tables) + 2.2, 3), squeeze=False)
    for panel, (label, table) in zip(axes.flat, tables.items(), strict=True):
        _draw_lines(panel, table)
        panel.set(xlabel=table.index.name, ylabel=label)
    figure.legend(handles=axes[0, 0].lines, loc="outside right center", frameon=False)
    return figure


def robustness_chart(trials: pd.DataFrame, measure: str = "found") -> Chart:
    """Plot each method's score against strength, with a panel for each distortion.

    Parameters
    ----------
    trials
        From `cbirlib.studies.robustness.run_trials`.
    measure
        "found" or "precision".

    Returns
    -------
    The figure.
    """
    table, kinds = summary(trials, measure), trials["distortion"].unique()
    label = "original found first" if measure == "found" else "class precision"
    columns, max_strength = min(4, len(kinds)), trials["strength"].max()
    rows = ceil(len(kinds) / columns)
    figure, axes = chart(
        f"The {label} against strength, with a line for each method, under {', '.join(kinds)}.",
        rows,
        columns,
        size=(max(6, 2.4 * columns), 2.1 * rows + 0.7),
        sharex=True,
        sharey=True,
        squeeze=False,
    )
    for panel, kind in zip(axes.flat, kinds, strict=False):
        _draw_lines(panel, table.loc[[kind]].droplevel(0).sort_index())
        panel.set_title(f"{kind}\nat {max_strength:g}: {in_words(kind, max_strength)}", fontsize=9)
    for panel in axes.flat[len(kinds) :]:
        panel.set_axis_off()
    axes[0, 0].set_ylim(bottom=-0.03)
    axes[0, 0].set_xticks([0, max_strength / 2, max_strength])
    figure.supxlabel("strength", fontsize=10)
    figure.supylabel(label, fontsize=10)
    handles = axes[0, 0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside upper center", ncols=2 * columns, frameon=False)
    return figure


def plot_gains(alt: str, gains: pd.DataFrame, *, claimed: float | None = None) -> Chart:
    """Plot each row's "mean", "low" and "high" in percentage points, and any `claimed` gain."""
    figure, axes = chart(alt, size=(7.5, 0.9 + 0.25 * min(len(gains), _MAX_TICK_LABELS)))
    points, rows = 100 * gains, np.arange(len(gains))
    axes.axvline(0, color="black", linewidth=0.8)
    axes.hlines(rows, points["low"], points["high"], color=BLUE, linewidth=2)
    axes.plot(points["mean"], rows, "o", color=BLUE, markersize=5)
    if claimed is not None:
        axes.axvline(100 * claimed, color=RED, linestyle="--", label="claimed")
        figure.legend(loc="outside right upper", frameon=False)
    labelled_rows = rows[:: ceil(len(gains) / _MAX_TICK_LABELS)]
    axes.set_yticks(labelled_rows, [plain(f"{gains.index[row]!s:.40}") for row in labelled_rows])
    axes.set(xlabel="gain in points, with its 95% interval", ylim=(len(gains) - 0.5, -0.5))
    axes.grid(axis="y", color="0.92")
    axes.set_axisbelow(True)
    return figure


def plot_anmrr(panels: Mapping[str, pd.DataFrame]) -> Chart:
    """Plot figure 8: a panel for each titled table of ANMRR intervals. Row 0 is highlighted."""
    figure, axes = chart(
        f"Bars for each method's ANMRR, with its 95% interval, on {' and on '.join(panels)}.",
        columns=len(panels),
        size=(1.4 + 3.6 * len(panels), 2.5),
        sharey=True,
        squeeze=False,
    )
    for panel, (title, table) in zip(axes.flat, panels.items(), strict=True):
        errors = np.abs(table[["low", "high"]].to_numpy().T - table["mean"].to_numpy())
        colours = [BLUE, *[GREY] * (len(table) - 1)]
        bars = panel.barh(table.index, table["mean"], xerr=errors, color=colours, capsize=2)
        panel.bar_label(bars, fmt="{:.3f}", padding=3, fontsize=9)
        panel.set(xlabel="ANMRR (lower is better)", xlim=(0, 1))
        panel.set_title(title, fontsize=10)
    axes[0, 0].invert_yaxis()
    return figure


def plot_gain_distribution(gains: Floats, *, claimed: float | None = None) -> Chart:
    """Plot a histogram of simulated experiments' gains, of shape (n_experiments,)."""
    figure, axes = chart(
        "A histogram of the gain that each of many small experiments finds.", size=(7.5, 2.2)
    )
    limit = 105 * max(np.abs(gains).max(), claimed or 0, 0.01)
    counts, edges = np.histogram(100 * gains, 80, (-limit, limit))
    axes.stairs(counts, edges, fill=True, color=SKY)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.axvline(100 * gains.mean(), color=BLUE, linewidth=2, label="their mean")
    if claimed is not None:
        axes.axvline(100 * claimed, color=RED, linestyle="--", label="claimed")
    axes.set(xlabel="gain in points", ylabel="experiments", xlim=(-limit, limit))
    axes.legend(frameon=False, loc="upper left")
    return figure


def percent(table: pd.DataFrame, decimals: int = 1) -> pd.DataFrame:
    """Format fractions as percentages.

    Parameters
    ----------
    table
        Numbers from 0 to 1.
    decimals
        The number of decimal places.

    Returns
    -------
    A table of strings, of the same shape.

    Examples
    --------
    >>> percent(pd.DataFrame([0.6447])).iloc[0, 0]
    '64.5%'
    """
    return table.map(lambda fraction: f"{fraction:.{decimals}%}")


def _draw_lines(axes: Axes, table: pd.DataFrame) -> None:
    # Hollow markers distinguish the lines without colour, also where they overlap.
    for (name, values), marker, colour in zip(table.items(), cycle("os^vDP*Xp<>"), cycle(PALETTE)):
        axes.plot(values, f"-{marker}", color=colour, ms=4.5, mfc="none", lw=1.3, label=plain(name))
    axes.yaxis.set_major_formatter(lambda fraction, _: f"{100 * fraction:g}%")
    axes.grid(color="0.92")
