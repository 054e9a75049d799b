"""A published claim, the gain that we measure for it, and the verdict. Taught in lesson 11."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cbirlib._utils.typing import Floats
from cbirlib.display.rendering import render_template
from cbirlib.evaluation.bootstrap import Interval, bootstrap_interval

HOLDS, IN_PART = "holds", "holds in part"
NOT_REPLICATED, NOT_TESTABLE = "not replicated", "not testable here"
SYMBOLS = {HOLDS: "✓", IN_PART: "◐", NOT_REPLICATED: "✗", NOT_TESTABLE: "?"}


def decide_verdict(low: float, high: float, size: float = 0) -> str:
    """Classify a claimed gain by the measured confidence interval.

    Parameters
    ----------
    low, high
        The bounds of the gain's interval.
    size
        The claimed gain, or 0 if the claim gives no number.

    Returns
    -------
    `HOLDS`, `IN_PART` or `NOT_REPLICATED`.

    Examples
    --------
    >>> decide_verdict(0.01, 0.03, size=0.05), decide_verdict(-0.01, 0.07)
    ('holds in part', 'not replicated')
    """
    if not low > 0:
        return NOT_REPLICATED
    return HOLDS if high >= size else IN_PART


@dataclass(frozen=True)
class Claim:
    """A paper's statement, expressed as a gain over a baseline.

    Attributes
    ----------
    baseline, measure
        The baseline's name, and the measure's name with its values of N.
    gain
        The paired 95% confidence interval, or None if the data to test the claim is missing.
    size
        The gain that the paper reports, or 0 if it gives no number.
    """

    text: str
    baseline: str
    measure: str
    gain: Interval | None
    size: float = 0
    note: str = ""

    @property
    def verdict(self) -> str:
        """One of the keys of `SYMBOLS`."""
        return NOT_TESTABLE if self.gain is None else decide_verdict(*self.gain[1:], self.size)


def in_every_case(text: str, baseline: str, measure: str, gains: Mapping[str, Floats]) -> Claim:
    """Test a claim of a gain in every one of several cases (an intersection-union test).

    Every case must pass, so the number of cases needs no correction for multiple comparisons.

    Parameters
    ----------
    text, baseline, measure
        As for `Claim`.
    gains
        For each case, the per-query gains, of shape (n_queries,).

    Returns
    -------
    A claim with the interval of the case whose lower bound is lowest.

    Examples
    --------
    >>> in_every_case("Better.", "hsv", "mAP", {"cats": [0.2, 0.3], "dogs": [-0.1, 0]}).verdict
    'not replicated'
    """
    intervals = {case: bootstrap_interval(values) for case, values in gains.items()}
    weakest = min(intervals, key=lambda case: intervals[case].low)
    ahead_count = sum(interval.low > 0 for interval in intervals.values())
    behind_count = sum(interval.high < 0 for interval in intervals.values())
    note = (
        f"Clearly ahead in {ahead_count} of {len(gains)} cases, and clearly behind in "
        f"{behind_count}. Weakest: {weakest}."
    )
    return Claim(text, baseline, measure, intervals[weakest], note=note if len(gains) > 1 else "")


def in_points(gain: Interval | None) -> str:
    """Format an interval in percentage points.

    Parameters
    ----------
    gain
        An interval of fractions, or None.

    Returns
    -------
    The mean and both bounds, or "" for None.

    Examples
    --------
    >>> in_points(Interval(0.0123, -0.004, 0.03))
    '+1.2 (−0.4 to +3.0)'
    """
    if gain is None:
        return ""
    return "{:+.1f} ({:+.1f} to {:+.1f})".format(*(100 * x for x in gain)).replace("-", "−")


@dataclass(frozen=True, repr=False)
class ClaimTable:
    """Claims with their verdicts, displayed as a table that fits a narrow screen.

    Attributes
    ----------
    claims
        One for each row.
    recorded
        A second column of outcomes: the verdict and the formatted gain on Corel-1K, by claim text.
    """

    claims: Sequence[Claim]
    recorded: Mapping[str, tuple[str, str]] | None = None

    def _repr_html_(self) -> str:
        rows = []
        for claim in self.claims:
            outcomes = [("your run" if self.recorded else "", claim.verdict, in_points(claim.gain))]
            if self.recorded:
                outcomes.append(("ours, on Corel-1K", *self.recorded[claim.text]))
            rows.append((claim, outcomes))
        return render_template("claims.html", rows=rows, symbols=SYMBOLS)

    def __repr__(self) -> str:
        return "<table of claims>"
