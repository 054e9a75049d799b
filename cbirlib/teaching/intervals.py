"""Scores with their 95% intervals, drawn so that they can be compared."""

from collections.abc import Mapping

from matplotlib.axes import Axes

from cbirlib.charts import BLUE, GREY, plain
from cbirlib.evaluation.bootstrap import Interval


def draw_intervals(axes: Axes, intervals: Mapping[str, Interval], *, gains: bool = False) -> None:
    """Draw one interval in each row. With `gains`, mark 0 and grey those that contain it."""
    for row, (mean, low, high) in enumerate(intervals.values()):
        contains_zero = gains and low <= 0 <= high
        colour = GREY if contains_zero else BLUE
        axes.plot([low, high], [row, row], color=colour, lw=2.5)
        axes.plot(mean, row, "o", color=colour, mfc="white" if contains_zero else colour)
    axes.set_yticks(range(len(intervals)), map(plain, intervals))
    axes.set_ylim(len(intervals) - 0.4, -0.6)
    axes.locator_params(axis="x", nbins=5)
    if gains:
        axes.axvline(0, color="black", lw=1, linestyle=":")


def describe_gain(gain: Interval) -> str:
    """Return the conclusion from a paired gain, for a score in which higher is better.

    Examples
    --------
    >>> describe_gain(Interval(0.02, -0.01, 0.05))
    'too close to call'
    """
    return "better" if gain.low > 0 else "worse" if gain.high < 0 else "too close to call"
