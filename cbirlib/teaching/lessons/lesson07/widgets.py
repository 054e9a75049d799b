"""The widgets of lesson 07."""

from functools import cache
from typing import Any

import numpy as np

from cbirlib._utils.typing import Integers
from cbirlib.datasets.collection import Collection
from cbirlib.selection import KEEP
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, steps, tick
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson07.figures import draw_kept_bins, mask_dropped_pixels
from cbirlib.teaching.lessons.lesson07.leak import CLASS_SIZES, TRIAL_COUNT, measure_leak
from cbirlib.teaching.panels import Html, Meters, Picture
from cbirlib.teaching.searcher import Searcher
from cbirlib.teaching.sweeps import OptionSweep

KEEP_FRACTIONS = {f"{keep:.0%}": keep for keep in (0.01, 0.02, 0.05, 0.1, 0.2, KEEP, 0.5, 0.75, 1)}
KEEP_SWEEPS = {
    name: OptionSweep(name, "keep", KEEP_FRACTIONS.values()) for name in ("area-all", "regions-all")
}


def share_explorer(photos: Collection) -> Explorer:
    """Show the selected bins, the query's pixels in them, and the search that they give."""

    def get_selecting_searcher(photos: Collection, keep: float, weighted: bool) -> Searcher:
        return KEEP_SWEEPS["area-all" if weighted else "regions-all"].get_searcher(photos, keep)

    @cache
    def summarise_selection(
        photos: Collection, keep: float, weighted: bool
    ) -> tuple[Integers, Html, str]:
        searcher = get_selecting_searcher(photos, keep, weighted)
        index = searcher.index
        kept = np.arange(index.features[0].shape[1])[index.pipeline.get_selected_bins(0)]
        gain = searcher.report.gain_over(get_selecting_searcher(photos, 1, weighted).report)
        return kept, draw_kept_bins(kept), f"Gain in mAP over keeping all the bins: {gain}."

    def draw(photos: Collection, query: int, keep: float, weighted: bool) -> list[Any]:
        searcher = get_selecting_searcher(photos, keep, weighted)
        kept, swatches, gain = summarise_selection(photos, keep, weighted)
        picture, fraction = mask_dropped_pixels(searcher.index.photos.image(query), kept)
        return [
            [Picture(picture, f"{fraction:.0%} of the query is left", 200), swatches],
            gain,
            *searcher.panels(query, 10),
        ]

    collection = CollectionMenu(photos, scored=True)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "fish9"),
        "keep": steps("Bins kept", KEEP_FRACTIONS, KEEP),
        "weighted": tick("Area coefficients", True),
    }
    KEEP_SWEEPS["area-all"].preload(collection.value)
    return Explorer("Which bins survive?", draw, controls)


def leak_explorer() -> Explorer:
    """Show the bias in mAP from selecting bins on the photos that are scored."""

    def draw(class_size: int, keep: float, is_noise: bool) -> list[Any]:
        own, other, unselected = measure_leak(class_size, keep, is_noise)
        return [
            f"mAP in small collections of 8 classes, as a mean over {2 * TRIAL_COUNT} of them:",
            Meters({"Bins chosen on these photos": own}),
            Meters({"Bins chosen on as many other photos": other}),
            Meters({"All the bins": unselected}),
            f"The leak, first bar minus second: {own - other:.3f}",
        ]

    controls = {
        "class_size": steps("Photos a class", CLASS_SIZES, 3),
        "keep": steps("Bins kept", KEEP_FRACTIONS, KEEP),
        "is_noise": menu("Histograms", {"random numbers": True, "starter photos": False}),
    }
    measure_leak(3, KEEP, True)  # samples the trials, so that the first draw is quick
    return Explorer("How large is the leak?", draw, controls)
