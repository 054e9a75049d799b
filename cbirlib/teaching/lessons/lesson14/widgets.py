"""The widgets of lesson 14."""

from typing import Any

import ipywidgets
import numpy as np

from cbirlib._utils.typing import Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.names import fold_case
from cbirlib.evaluation.runner import evaluate
from cbirlib.retrieval.index import Index
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, slider
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson14.clicks import (
    LOG_PATH,
    list_labels,
    record_clicks,
    with_clicks,
)
from cbirlib.teaching.lessons.lesson14.figures import format_class_counts, make_tile
from cbirlib.teaching.searcher import get_searcher

PAGE_SIZE = 21


def labeller(loaded: Collection) -> Explorer:
    """Pages of photos, on which a click gives a photo a class. Each click is saved at once."""
    class_box, new_name_box = (
        ipywidgets.Text(description=label, placeholder=hint, layout={"width": "350px"})
        for label, hint in [("Class", "such as beach"), ("New name", "only to rename the class")]
    )
    messages: list[str] = []

    def save(positions: list[int], label: str) -> None:
        try:
            record_clicks(loaded, positions, label)
        except OSError as error:
            messages.append(f"⚠ That change was not saved in {LOG_PATH}: {error}")

    def toggle_label(position: int) -> None:
        labels = list_labels(with_clicks(loaded))
        if label := _resolve_class(class_box.value, labels):
            save([position], "" if labels[position] == label else label)
        else:
            messages.append("⚠ Type a class in the box first.")

    def rename_class() -> None:
        labels = list_labels(with_clicks(loaded))
        old = _resolve_class(class_box.value, labels)
        new = _resolve_class(new_name_box.value, [label for label in labels if label != old])
        if not (old and new and old in labels):
            messages.append("⚠ Type an existing class under Class, and a name under New name.")
            return
        messages.append(f"Moved {labels.count(old)} photos from “{old}” to “{new}”.")
        save([position for position, label in enumerate(labels) if label == old], new)
        class_box.value, new_name_box.value = new, ""

    def draw(page: int, typed: str, new_name: str) -> list[Any]:
        photos = with_clicks(loaded)
        labels = list_labels(photos)
        label = _resolve_class(typed, labels)
        tiles = [
            make_tile(photos, p, labels[p], "right" if label and labels[p] == label else "")
            for p in range(len(photos))[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        ]
        prompt = f"Click a photo to put it in “{label}”, and again to take it out."
        message = messages[-1] if messages else prompt if label else "Start by typing a class."
        messages.clear()
        return [message, tiles, format_class_counts(photos)]

    controls = {
        "typed": class_box,
        "page": slider("Page", 1, 1, -(-len(loaded) // PAGE_SIZE)),
        "new_name": new_name_box,
    }
    buttons = {"Rename the class": rename_class}
    return Explorer("Label your photos", draw, controls, on_click=toggle_label, buttons=buttons)


def search_explorer(index: Index) -> Explorer:
    """Search the whole collection, labelled or not."""

    def draw(photos: Collection, query: Any, n: int) -> list[Any]:
        return get_searcher(photos, index).panels(query, n)

    collection = CollectionMenu(index.photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "tajMahal", upload=True),
        "n": slider("N", 6, 1, 30),
    }
    return Explorer("Search your photos", draw, controls)


def loss_explorer(mine: Index, rival: Index, queries: Integers) -> Explorer:
    """Two methods' results side by side, from the first one's worst loss to its best win."""
    scores = [evaluate(index, queries=queries).scores("mAP") for index in (mine, rival)]
    order = np.argsort(scores[0] - scores[1], kind="stable")

    def draw(rank: int) -> list[Any]:
        row, panels = order[rank - 1], []
        for index, by_query in zip((mine, rival), scores, strict=True):
            hits = index.search(int(queries[row]), 6)
            panels += [f"{index.method.name}: AP {by_query[row]:.2f}", hits]
        return panels

    return Explorer("Where do you lose?", draw, {"rank": slider("Worst to best", 1, 1, len(order))})


def _resolve_class(typed: str, labels: list[str]) -> str:
    """Return the existing class that differs from `typed` only in case or spacing, or `typed`."""
    typed = " ".join(typed.split())
    return next(
        (label for label in sorted(set(labels)) if fold_case(label) == fold_case(typed)), typed
    )
