"""The labels that a student clicks, stored in an append-only log of JSON lines.

A click has the photo's `file` and `bytes`, its new `class`, the class that it `was` loaded with,
whether a label `table` listed it, and the `time`. Release 0.1.0 wrote neither of the last two.
An `export` line marks the moment at which labels.csv was written.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from cbirlib.datasets.collection import Collection

LOG_PATH = Path("label_clicks.jsonl")


@dataclass(frozen=True, eq=False, repr=False)
class ClickedCollection(Collection):
    """A collection with clicks applied. Its subsets remember the labels of the whole."""

    loaded_labels: dict[str, str] = field(default_factory=dict)
    """Each photo's class before the clicks, by name."""
    all_labels: dict[str, str] = field(default_factory=dict)
    """Each photo's class after them, by name."""


def list_labels(photos: Collection) -> list[str]:
    """Return each photo's class, or "" if it has none."""
    return [""] * len(photos) if photos.labels is None else photos.labels.tolist()


def without_labels(photos: Collection) -> Collection:
    """Return the photos with no classes, for subdirectories that are only dates or albums."""
    return replace(photos, labels=None, label_table=None, unreadable_labels={})


def record_clicks(photos: Collection, positions: Iterable[int], label: str) -> None:
    """Give the photos at `positions` the class `label`, or no class if that is ""."""
    loaded, table = _get_loaded_labels(photos), photos.label_table
    _append_events(
        {
            "file": photos.names[position],
            "bytes": photos.paths[position].stat().st_size,
            "was": loaded[photos.names[position]],
            "class": label,
            "table": table is not None and photos.names[position] in table.names,
        }
        for position in positions
    )


def record_export() -> None:
    """Note that a label table was written, which holds every click so far."""
    if LOG_PATH.exists():
        _append_events([{"export": True}])


def with_clicks(photos: Collection) -> ClickedCollection:
    """Return the photos with the classes that were clicked onto them.

    A photo is identified by its name and size, so its directory may move, and another camera's
    IMG_0001.jpg is not mistaken for it. The later edit wins: a class that was changed or blanked
    in the label table, or changed by a move to another subdirectory, replaces an earlier click.
    """
    loaded, files = _get_loaded_labels(photos), dict(zip(photos.names, photos.paths, strict=True))
    labels, table = dict(loaded), photos.label_table
    clicked: dict[str, str] = {}
    exported: dict[str, str] | None = None
    for event in _read_events():
        if "export" in event:
            exported = dict(clicked)
        with suppress(KeyError, FileNotFoundError):  # a click on other photos
            name = event["file"]
            if event["bytes"] != files[name].stat().st_size:
                continue
            clicked[name] = event["class"]
            if table is None or name not in table.names:
                is_superseded = loaded[name] not in (event["was"], "")
            else:
                # Saving the table edits only the cells that differ from what they were.
                cell = None if exported is None else exported.get(name, event["was"])
                cell = event["was"] if event.get("table") else cell
                is_superseded = table.mtime_ns >= event["time"] and loaded[name] != cell
            labels[name] = loaded[name] if is_superseded else event["class"]

    values = [labels[name] for name in photos.names]
    attributes = {each.name: getattr(photos, each.name) for each in fields(Collection)}
    attributes["labels"] = np.array(values) if any(values) else None
    return ClickedCollection(**attributes, loaded_labels=loaded, all_labels=labels)


def _get_loaded_labels(photos: Collection) -> dict[str, str]:
    if isinstance(photos, ClickedCollection):
        return photos.loaded_labels
    return dict(zip(photos.names, list_labels(photos), strict=True))


def _append_events(events: Iterable[dict[str, Any]]) -> None:
    events = list(events)
    # The time comes from the file system, whose clock also dates the label table.
    LOG_PATH.touch()
    time = LOG_PATH.stat().st_mtime_ns
    with LOG_PATH.open("a", encoding="utf-8") as log:
        # The leading newline ends any line that an interrupted write left incomplete.
        log.write("".join("\n" + json.dumps(event | {"time": time}) for event in events))


def _read_events() -> list[dict[str, Any]]:
    """Return the log's complete lines. One with no time gets that of the next, or of the file."""
    if not LOG_PATH.exists():
        return []
    events, time = [], LOG_PATH.stat().st_mtime_ns
    for line in reversed(LOG_PATH.read_bytes().splitlines()):
        with suppress(ValueError, AttributeError):
            event = json.loads(line)
            time = event.setdefault("time", time)
            events.append(event)
    return events[::-1]
