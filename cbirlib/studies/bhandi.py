"""The experiments and claims of Bhandi and Sumithra Devi. Taught in lesson 11.

"Content Based Image Retrieval using Colour Histogram Area Co-efficients" averages precision over
values of N that it does not name. Its recall is 0.40 of its precision, with 100 photos a class,
which puts the typical N near 40. Ours are chosen to match that.
"""

from collections.abc import Mapping
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from cbirlib._utils.typing import Floats
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.layout import COREL_CLASSES
from cbirlib.evaluation.report import Report
from cbirlib.evaluation.runner import evaluate
from cbirlib.histograms import hsv_histogram, region_histograms
from cbirlib.regions import area_coefficients
from cbirlib.retrieval.building import build_index, build_indexes
from cbirlib.retrieval.extraction import extract_features
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.registry import make_method
from cbirlib.studies import protocol
from cbirlib.studies.claims import Claim, in_every_case
from cbirlib.studies.protocol import format_measure, get_query_classes, mean_gain, mean_scores

type Reports = Mapping[str, Report]

NS = range(10, 81, 10)
METHODS = {"hsv": "method 1", "regions": "method 2", "area": "method 3"}
CLAIMED_GAIN = 0.0633

TABLE_I = pd.DataFrame(
    {
        "hsv": [65.13, 47.20, 47.40, 72.87, 99.27, 37.53, 73.07, 92.73, 52.07, 57.40],
        "regions": [68.33, 56.20, 23.67, 49.47, 98.67, 39.13, 60.33, 89.67, 37.87, 47.20],
        "area": [71.80, 55.47, 50.53, 86.27, 99.47, 40.33, 88.67, 93.27, 54.00, 68.13],
    },
    index=COREL_CLASSES,
) / 100  # fmt: skip
PRINTED = pd.DataFrame(
    {"precision": [0.6447, 0.5705, 0.7079], "recall": [0.2587, 0.2281, 0.286]}, list(METHODS)
)

KEPT_FRACTIONS = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1)
PARTITIONS = {
    "pinwheel, border 1/16": ("pinwheel", 1 / 16),
    "pinwheel, border 1/8": ("pinwheel", 1 / 8),
    "pinwheel, border 1/4": ("pinwheel", 1 / 4),
    "ellipse and corners": ("ellipse", 1 / 8),
    "3 × 3 grid": ("grid", 1 / 8),
}
NORMS = {"sum 1": 1, "length 1": 2, "peak 1": np.inf}


def run(photos: Collection, *, count_query: bool = False) -> dict[str, Report]:
    """Evaluate the paper's three methods, and methods 2 and 3 without bin selection.

    Parameters
    ----------
    photos
        A collection with classes.
    count_query
        Count each query as its own first result.

    Returns
    -------
    Five reports, by method name.

    Examples
    --------
    >>> from cbirlib import load_collection
    >>> list(run(load_collection()))
    ['hsv', 'regions', 'area', 'regions-all', 'area-all']
    """
    indexes = build_indexes(photos, (*METHODS, "regions-all", "area-all"))
    return {index.method.name: evaluate(index, count_query=count_query) for index in indexes}


def compute_headline_scores(reports: Reports) -> pd.DataFrame:
    """Return the three methods' mean precision and recall, in the form of `PRINTED`."""
    rows = [[mean_scores(reports[name], NS, kind).mean() for kind in "PR"] for name in METHODS]
    return pd.DataFrame(rows, PRINTED.index, PRINTED.columns)


def compute_class_precision(reports: Reports) -> pd.DataFrame:
    """Return mean precision by class, in the form of `TABLE_I`."""
    scores = pd.DataFrame({name: mean_scores(reports[name], NS) for name in METHODS})
    return scores.groupby(get_query_classes(reports["hsv"]), sort=False).mean()


def two_by_two(reports: Reports) -> pd.DataFrame:
    """Tabulate the factorial ablation of area coefficients and bin selection.

    Parameters
    ----------
    reports
        From `run`.

    Returns
    -------
    Mean precision, of shape (2, 2): coefficients off and on, by selection off and on.
    """
    names = [["regions-all", "regions"], ["area-all", "area"]]
    rows = [[mean_scores(reports[name], NS).mean() for name in row] for row in names]
    return pd.DataFrame(rows, ["no coefficients", "coefficients"], ["all bins", "best 35%"])


def sweep_kept_fraction(photos: Collection) -> pd.DataFrame:
    """Return mean precision for each fraction of the bins that selection keeps."""
    columns = {}
    for title, name in {"coefficients": "area", "no coefficients": "regions"}.items():
        index = build_index(photos, name, keep=1)
        methods = (make_method(name, keep=fraction) for fraction in KEPT_FRACTIONS)
        reports = (evaluate(Index(index.photos, method, index.features)) for method in methods)
        columns[title] = [mean_scores(report, NS).mean() for report in reports]
    return pd.DataFrame(columns, pd.Index(KEPT_FRACTIONS, name="share of bins kept"))


def readings(photos: Collection) -> pd.DataFrame:
    """Measure method 3's gain for each partition and each reading of the word "normalized".

    Parameters
    ----------
    photos
        A collection with classes. Method 1 is normalised in the same way as method 3.

    Returns
    -------
    One row for each (scaling, regions), with "precision", the gain's "mean", "low" and "high", and
    "reach_probability": the fraction of one-query-a-class experiments that reach `CLAIMED_GAIN`.
    """
    descriptors = [
        partial(region_histograms, partition=p, border=b) for p, b in PARTITIONS.values()
    ]
    photos, (global_histograms, *tables) = extract_features(photos, [hsv_histogram, *descriptors])
    regional = dict(zip(PARTITIONS, tables, strict=True))

    def evaluate_histograms(method: str, histograms: Floats, weights: Floats, norm: str) -> Report:
        rows = histograms.reshape(len(photos), len(weights), -1)
        rows = rows / np.linalg.norm(rows, NORMS[norm], axis=2, keepdims=True) * weights[:, None]
        return evaluate(Index(photos, make_method(method), [rows.reshape(len(photos), -1)]))

    baselines = {
        norm: evaluate_histograms("hsv", global_histograms, np.ones(1), norm) for norm in NORMS
    }
    rows = {}
    for norm, (shape, (partition, border)) in product(NORMS, PARTITIONS.items()):
        weights = area_coefficients(partition=partition, border=border)
        new, old = evaluate_histograms("area", regional[shape], weights, norm), baselines[norm]
        gains = mean_scores(new, NS) - mean_scores(old, NS)
        simulated = protocol.simulate_experiments(gains, get_query_classes(new))
        probability = (simulated >= CLAIMED_GAIN).mean()
        rows[norm, shape] = (mean_scores(new, NS).mean(), *mean_gain(new, old, NS), probability)
    table = pd.DataFrame(rows, ["precision", "mean", "low", "high", "reach_probability"]).T
    return table.rename_axis(["scaling", "regions"])


def claims(reports: Reports) -> list[Claim]:
    """Test each of the paper's claims.

    Parameters
    ----------
    reports
        From `run`.

    Returns
    -------
    The claims, with the main one first.
    """
    titles = {name: f"{title} ({name})" for name, title in METHODS.items()}

    def make_claim(text: str, new: str, old: str, size: float = 0, kind: str = "P") -> Claim:
        gain = mean_gain(reports[new], reports[old], NS, kind)
        return Claim(text, titles.get(old, old), format_measure(NS, kind), gain, size)

    area, hsv, comparison = reports["area"], reports["hsv"], (titles["hsv"], format_measure(NS))
    by_class, by_n = (
        protocol.compute_gains_by_class(area, hsv, NS),
        protocol.compute_gains_by_n(area, hsv, NS),
    )
    return [
        make_claim("Method 3 (area) raises precision.", "area", "hsv", CLAIMED_GAIN),
        make_claim("Method 3 raises recall.", "area", "hsv", 0.0273, "R"),
        in_every_case("Method 3 gains in every class.", *comparison, by_class),
        in_every_case("Method 3 gains at every N.", *comparison, by_n),
        make_claim("Area coefficients raise precision.", "area", "regions", 0.7079 - 0.5705),
        make_claim(
            "Without them, one global histogram is better.", "hsv", "regions", 0.6447 - 0.5705
        ),
        make_claim("Selection is no help: regions-all is better.", "regions-all", "regions"),
        make_claim(
            "The coefficients alone (area-all) bring the gain.", "area-all", "hsv", CLAIMED_GAIN
        ),
        make_claim("Keeping 35% of the bins is better than keeping all.", "area", "area-all"),
        Claim(
            "Table I, on the paper's ten queries.", *comparison, None, note="They are not named."
        ),
    ]
