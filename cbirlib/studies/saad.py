"""The experiments and claims of Saad, Saleh, Konbor and Ashour. Taught in lesson 11.

"Image Retrieval Based on Integration Between YCbCr Color Histogram and Texture Feature" gives its
results as plots. We test what its text says of them.
"""

from collections.abc import Callable, Mapping

import pandas as pd

from cbirlib._utils.typing import Floats
from cbirlib.datasets.collection import Collection
from cbirlib.distortions import in_words
from cbirlib.edges import edge_codes
from cbirlib.evaluation.report import Report
from cbirlib.evaluation.runner import evaluate
from cbirlib.histograms import YCBCR_BINS, colour_histogram
from cbirlib.retrieval.building import build_index, build_indexes
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.registry import make_method
from cbirlib.studies.claims import Claim, in_every_case
from cbirlib.studies.protocol import (
    compute_gains_by_class,
    compute_gains_by_n,
    format_measure,
    mean_gain,
    mean_scores,
)

type Reports = Mapping[str, Report]

NS = range(10, 101, 10)
N, STRENGTH = 20, 0.5
"""The cut-off and the distortion strength for the claims about distorted queries."""

PROPOSED, PRINTED, CODES = "ycbcr+ehd", "printed divisor", "printed divisor, 3-bit codes"
RIVALS = ("hsv", "scd", "fcth", "cld", "tamura")
ROBUSTNESS_RIVALS = RIVALS[:-1]  # Tamura's descriptor scores lowest, and is the slowest
COLOUR_SPACE_BINS = {"YCbCr": YCBCR_BINS, "RGB": (5, 5, 5), "HSV": YCBCR_BINS, "HSI": YCBCR_BINS}
ILLUMINATION_DISTORTIONS = ("lighting", "glare")
CLAIMED_DISTORTIONS = (
    "rotation",
    "scale",
    "crop",
    "shear",
    "flip",
    "occlusion",
    "noise",
    "salt and pepper",
)


def indexes(photos: Collection) -> dict[str, Index]:
    """Index the proposed method, with equal weights for colour and edges, and its five rivals.

    Parameters
    ----------
    photos
        Any collection.

    Returns
    -------
    The six indexes, by method name.
    """
    return {index.method.name: index for index in build_indexes(photos, (PROPOSED, *RIVALS))}


def build_printed_indexes(proposed: Index) -> dict[str, Index]:
    """Return the fusion with the paper's printed edge divisor, on edge bins and on 3-bit codes."""
    method, (colour, edges) = make_method(PROPOSED, scaling="paper"), proposed.features
    return {
        PRINTED: Index(proposed.photos, method, [colour, edges]),
        CODES: Index(proposed.photos, method, [colour, edge_codes(edges).astype(float)]),
    }


def run(method_indexes: Mapping[str, Index]) -> dict[str, Report]:
    """Evaluate the methods, and two readings of the paper's printed edge divisor.

    Parameters
    ----------
    method_indexes
        From `indexes`.

    Returns
    -------
    A report for each method, and for `PRINTED` and `CODES`.
    """
    printed = build_printed_indexes(method_indexes[PROPOSED])
    return {name: evaluate(index) for name, index in {**method_indexes, **printed}.items()}


def ranking_claims(reports: Reports) -> list[Claim]:
    """Test that the method beats all five rivals, as in figures 3 to 6 and 8.

    Parameters
    ----------
    reports
        From `run`, on a collection with classes.

    Returns
    -------
    The claims. The first three are the main one, under each reading of the divisor.
    """
    new, rivals, measure = reports[PROPOSED], ", ".join(RIVALS), format_measure(NS)
    anmrr = {r: reports[r].scores("ANMRR-paper") - new.scores("ANMRR-paper") for r in RIVALS}

    def assess_against_rivals(text: str, name: str) -> Claim:
        gains = {r: mean_scores(reports[name], NS) - mean_scores(reports[r], NS) for r in RIVALS}
        return in_every_case(text, rivals, measure, gains)

    return [
        assess_against_rivals("The fusion, as intended, beats all five rivals.", PROPOSED),
        assess_against_rivals("So does the fusion with the printed divisor.", PRINTED),
        assess_against_rivals("So does the printed divisor on 3-bit codes.", CODES),
        _assess_lead(
            "Its precision leads at every N (figure 3).", reports, compute_gains_by_n, NS, "P"
        ),
        _assess_lead(
            "Its recall leads at every N (figure 4).", reports, compute_gains_by_n, NS, "R"
        ),
        _assess_lead(
            "Its precision leads in every class (figure 5).",
            reports,
            compute_gains_by_class,
            NS,
            "P",
        ),
        _assess_lead(
            "Its recall leads in every class (figure 6).", reports, compute_gains_by_class, NS, "R"
        ),
        in_every_case("Its ANMRR is the lowest (figure 8).", rivals, "fall in ANMRR", anmrr),
        Claim("The plotted values.", rivals, measure, None, note="The 20 queries are not named."),
    ]


def build_colour_space_indexes(photos: Collection) -> dict[str, Index]:
    """Index a histogram of about 128 bins in each colour space, with Bhattacharyya's distance."""
    methods = [
        make_method(colour_histogram, space=space, bins=bins, distance="bhattacharyya")
        for space, bins in COLOUR_SPACE_BINS.items()
    ]
    return dict(zip(COLOUR_SPACE_BINS, build_indexes(photos, methods), strict=True))


def assess_colour_space_claims(reports: Reports, trials: pd.DataFrame) -> list[Claim]:
    """Test that YCbCr is the best space, on unchanged queries and in illumination `trials`."""
    new, others, measure = reports["YCbCr"], list(COLOUR_SPACE_BINS)[1:], format_measure(NS)
    claims = [
        Claim(f"YCbCr beats {s}.", s, measure, mean_gain(new, reports[s], NS)) for s in others
    ]
    return claims + [
        _assess_under_distortion(
            f"YCbCr beats {' and '.join(rivals)}", trials, kind, "YCbCr", rivals
        )
        for kind in ILLUMINATION_DISTORTIONS
        for rivals in (("RGB",), ("HSV", "HSI"))
    ]


def edge_distances(photos: Collection) -> dict[str, Report]:
    """Evaluate the edge histogram under L2, the paper's distance and MPEG-7's.

    Parameters
    ----------
    photos
        A collection with classes.

    Returns
    -------
    A report for each distance, by name.
    """
    index = build_index(photos, "ehd")
    return {
        name: evaluate(Index(index.photos, make_method("ehd", distance=name), index.features))
        for name in ("l2", "modified_euclidean", "mpeg7_edge")
    }


def distance_claims(reports: Reports) -> list[Claim]:
    """Test that the modified distance adds "around 5%" of precision and "3%" of recall.

    Parameters
    ----------
    reports
        From `edge_distances`.

    Returns
    -------
    Four claims: each gain read as absolute (points) and as relative to the baseline.
    """
    new, old, claims = reports["modified_euclidean"], reports["l2"], []
    for kind, label, size in (("P", "precision", 0.05), ("R", "recall", 0.03)):
        comparison = "ehd with plain L2", format_measure(NS, kind), mean_gain(new, old, NS, kind)
        relative_size = size * float(mean_scores(old, NS, kind).mean())
        prefix = f"The modified Euclidean distance raises {label} by"
        claims.append(Claim(f"{prefix} {100 * size:.0f} points.", *comparison, size))
        claims.append(Claim(f"{prefix} {size:.0%} of the baseline's.", *comparison, relative_size))
    return claims


def assess_robustness_claims(trials: pd.DataFrame) -> list[Claim]:
    """Test that the method stays "accurate" when the query is deformed, occluded or noisy.

    The paper gives no experiment or number for this, so the criterion is a lead over the rivals.
    """
    return [
        _assess_under_distortion("It leads", trials, kind, PROPOSED, ROBUSTNESS_RIVALS)
        for kind in CLAIMED_DISTORTIONS
    ]


def _assess_under_distortion(
    prefix: str, trials: pd.DataFrame, kind: str, method: str, rivals: tuple[str, ...]
) -> Claim:
    rows = trials[(trials["distortion"] == kind) & (trials["strength"] == STRENGTH)]
    precision = rows.pivot(index="query", columns="method", values="precision")
    gains = {rival: (precision[method] - precision[rival]).to_numpy() for rival in rivals}
    text = f"{prefix} under {kind} ({in_words(kind, STRENGTH)})."
    return in_every_case(text, ", ".join(rivals), format_measure([N]), gains)


def _assess_lead(
    text: str,
    reports: Reports,
    compute_gains: Callable[..., dict[str, Floats]],
    ns: range,
    kind: str,
) -> Claim:
    gains = {
        f"{rival}, {case}": values
        for rival in RIVALS
        for case, values in compute_gains(reports[PROPOSED], reports[rival], ns, kind).items()
    }
    return in_every_case(text, ", ".join(RIVALS), format_measure(ns, kind), gains)
