"""Methods, or the values of one option, compared on several collections with paired intervals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cbirlib.charts import Chart, chart, plain
from cbirlib.datasets.collection import Collection
from cbirlib.evaluation.bootstrap import Interval
from cbirlib.retrieval.building import build_indexes
from cbirlib.retrieval.method import Method
from cbirlib.teaching.controls import USER_COLLECTION
from cbirlib.teaching.examples import find_scorable_photos, load_built_in
from cbirlib.teaching.intervals import draw_intervals
from cbirlib.teaching.searcher import Searcher, get_searcher

COMPARED_COLLECTIONS = ("starter", "produce", "clothing")


@dataclass(frozen=True, repr=False)
class Comparison:
    """Paired gains on several collections. A notebook shows one panel for each collection.

    Attributes
    ----------
    measure, baseline
        The name of the measure, and the label of the baseline.
    baseline_scores
        The baseline's score, by collection.
    gains
        The paired gain over the baseline, by collection and then by label.
    """

    measure: str
    baseline: str
    baseline_scores: dict[str, float]
    gains: dict[str, dict[str, Interval]]

    def plot_gains(self) -> Chart:
        """Return the chart of the gains. Each panel has its own horizontal scale."""
        row_count = max(map(len, self.gains.values()))
        figure, (panels,) = chart(
            f"The gain in {self.measure} over {self.baseline}, with 95% intervals, on "
            f"{', '.join(self.gains)}.",
            columns=len(self.gains),
            size=(8.6, 1.35 + 0.36 * row_count),
            sharey=True,
            squeeze=False,
        )
        for axes, (name, gains) in zip(panels, self.gains.items(), strict=True):
            draw_intervals(axes, gains, gains=True)
            for row, gain in enumerate(gains.values()):
                text = f"{gain.mean:+.3f}".replace("-", "−")
                background = {"facecolor": "white", "linewidth": 0, "pad": 0.5}
                axes.text(gain.mean, row - 0.24, text, ha="center", fontsize=8.5, bbox=background)
            axes.set_title(
                plain(f"{name}\n{self.baseline}: {self.baseline_scores[name]:.3f}"), fontsize=10
            )
            axes.set_ylim(row_count - 0.6, -0.75)
            axes.margins(x=0.18)
            axes.locator_params(axis="x", nbins=3)
        label = f"gain in {self.measure} over {self.baseline} (each panel has its own scale)"
        figure.supxlabel(plain(label), fontsize=10)
        return figure

    def _repr_html_(self) -> str:
        return self.plot_gains()._repr_html_()

    def __repr__(self) -> str:
        return f"<Gains in {self.measure} over {self.baseline}, on {', '.join(self.gains)}>"


def compare_collections(
    photos: Collection,
    method: str,
    option: str,
    values: Sequence[Any] | Mapping[str, Any],
    *,
    measure: str = "mAP",
) -> Comparison:
    """Score each value of one option against the first, on three built-in collections and `photos`.

    Parameters
    ----------
    photos
        The user's collection. It is added if it is not one of the three, and can be scored.
    method
        A method's name.
    option
        The name of one of the method's options, such as "distance".
    values
        At least two hashable values, or a mapping from labels to them. The first is the baseline.
    measure
        A measure in which higher is better, as for `Report.score`.

    Returns
    -------
    The gains, which a notebook displays.

    Examples
    --------
    >>> comparison = compare_collections(load_built_in("starter"), "hsv", "distance", ["l1", "l2"])
    >>> comparison.gains["produce"]["l2"].high < 0
    True
    """
    labelled = values if isinstance(values, Mapping) else {str(value): value for value in values}
    if len(labelled) < 2:
        raise ValueError(f"values must hold a baseline and at least one other, got {values!r}.")

    def get_searchers(collection: Collection) -> list[Searcher]:
        return [get_searcher(collection, method, **{option: value}) for value in labelled.values()]

    return _compute_comparison(photos, list(labelled), get_searchers, measure)


def compare_methods(
    methods: Mapping[str, Method], *, photos: Collection | None = None, measure: str = "mAP"
) -> Comparison:
    """Score each method against the first, on three built-in collections and `photos`.

    Parameters
    ----------
    methods
        At least two results of `make_method`, by label. The first is the baseline.
    photos, measure
        As for `compare_collections`. Without `photos`, only built-in collections are scored.

    Returns
    -------
    The gains, which a notebook displays.

    Examples
    --------
    >>> from cbirlib import make_method
    >>> comparison = compare_methods({"colour": make_method("hsv"), "edges": make_method("ehd")})
    >>> comparison.gains["produce"]["edges"].high < 0 < comparison.gains["clothing"]["edges"].low
    True
    """
    if len(methods) < 2:
        raise ValueError(f"methods must hold a baseline and at least one other, got {methods!r}.")

    def build_searchers(collection: Collection) -> list[Searcher]:
        return [Searcher(index) for index in build_indexes(collection, list(methods.values()))]

    photos = load_built_in("starter") if photos is None else photos
    return _compute_comparison(photos, list(methods), build_searchers, measure)


def _compute_comparison(
    photos: Collection,
    labels: Sequence[str],
    get_searchers: Callable[[Collection], list[Searcher]],
    measure: str,
) -> Comparison:
    baseline_scores, gains = {}, {}
    for name, collection in _list_collections(photos).items():
        baseline, *others = (searcher.report for searcher in get_searchers(collection))
        baseline_scores[name] = baseline.score(measure)
        gains[name] = {
            label: report.gain_over(baseline, measure)
            for label, report in zip(labels[1:], others, strict=True)
        }
    return Comparison(measure, labels[0], baseline_scores, gains)


def _list_collections(photos: Collection) -> dict[str, Collection]:
    collections = {name: load_built_in(name) for name in COMPARED_COLLECTIONS}
    if any(
        (photos.root, photos.names) == (built_in.root, built_in.names)
        for built_in in collections.values()
    ):
        return collections
    if len(positions := find_scorable_photos(photos)):
        scorable = photos if len(positions) == len(photos) else photos.subset(positions)
        return collections | {USER_COLLECTION: scorable}
    print("Your photos have no panel: too few of them are in classes (subfolders) to be scored.")
    return collections
