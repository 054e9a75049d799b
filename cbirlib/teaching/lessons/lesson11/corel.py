"""Results recorded on Corel-1K, for students without it. The lesson's tests measure them again."""

PRECISIONS = (0.615, 0.539, 0.610)
"""Of the first paper's methods 1, 2 and 3."""

ANMRR = {
    "ycbcr+ehd": (0.405, 0.389, 0.42),
    "hsv": (0.426, 0.411, 0.441),
    "scd": (0.422, 0.407, 0.437),
    "fcth": (0.429, 0.414, 0.445),
    "cld": (0.491, 0.475, 0.506),
    "tamura": (0.589, 0.576, 0.602),
}
"""In the second paper's form, for its fusion and five rivals: mean, lower and upper bound."""

VERDICTS = {
    "Method 3 (area) raises precision.": ("not replicated", "−0.5 (−0.9 to −0.1)"),
    "Method 3 raises recall.": ("not replicated", "−0.3 (−0.5 to −0.1)"),
    "Method 3 gains in every class.": ("not replicated", "−3.9 (−4.8 to −2.9)"),
    "Method 3 gains at every N.": ("not replicated", "−0.8 (−1.2 to −0.4)"),
    "Area coefficients raise precision.": ("holds in part", "+7.1 (+6.3 to +7.8)"),
    "Without them, one global histogram is better.": ("holds", "+7.6 (+6.9 to +8.4)"),
    "Selection is no help: regions-all is better.": ("holds", "+5.5 (+4.9 to +6.0)"),
    "The coefficients alone (area-all) bring the gain.": ("holds in part", "+1.6 (+1.3 to +1.8)"),
    "Keeping 35% of the bins is better than keeping all.": (
        "not replicated",
        "−2.1 (−2.4 to −1.7)",
    ),
    "Table I, on the paper's ten queries.": ("not testable here", ""),
    "The fusion, as intended, beats all five rivals.": ("holds", "+2.1 (+0.9 to +3.3)"),
    "So does the fusion with the printed divisor.": ("not replicated", "−5.8 (−6.8 to −4.8)"),
    "So does the printed divisor on 3-bit codes.": ("not replicated", "−4.7 (−5.7 to −3.7)"),
    "The modified Euclidean distance raises precision by 5 points.": (
        "holds in part",
        "+1.8 (+1.6 to +2.1)",
    ),
    "The modified Euclidean distance raises precision by 5% of the baseline's.": (
        "holds in part",
        "+1.8 (+1.6 to +2.1)",
    ),
    "The modified Euclidean distance raises recall by 3 points.": (
        "holds in part",
        "+1.0 (+0.8 to +1.1)",
    ),
    "The modified Euclidean distance raises recall by 3% of the baseline's.": (
        "holds",
        "+1.0 (+0.8 to +1.1)",
    ),
}
"""For the text of each claim, its verdict and its gain in points."""
