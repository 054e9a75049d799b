"""The project of lesson 14: what is scored, on which queries, and what is handed in."""

from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd

from cbirlib._utils.typing import Integers
from cbirlib.datasets.collection import Collection
from cbirlib.display.page import write_page
from cbirlib.evaluation.report import Report
from cbirlib.io.images import PathLike
from cbirlib.io.tables import write_table
from cbirlib.retrieval.index import Index
from cbirlib.teaching.examples import find_scorable_photos, starter_photos
from cbirlib.teaching.lessons.lesson14.clicks import (
    ClickedCollection,
    list_labels,
    record_export,
    with_clicks,
)
from cbirlib.teaching.lessons.lesson14.report import make_report_blocks
from cbirlib.teaching.panels import Html, show

MIN_SCORED_PHOTOS = 10


def photos_to_score(photos: Collection) -> Collection:
    """Return the photos that share a class with another or, if too few do, the starter photos."""
    if len(positions := _find_scorable(photos)):
        print(f"Scoring {len(positions):,} of the {len(photos):,} photos.")
        return photos.subset(positions)
    print(
        "THE SCORES BELOW ARE FOR THE STARTER PHOTOS, NOT YOURS.\n"
        f"Label at least {MIN_SCORED_PHOTOS} photos, in two or more classes of two or more. "
        "Then run again."
    )
    return starter_photos()


def split_queries(photos: Collection) -> tuple[Integers, Integers]:
    """Return the positions of the practice queries, and those of the final ones.

    A hash of the name decides, so that labelling more photos moves few queries across.
    """
    order = np.argsort([crc32(name.encode()) for name in photos.names], kind="stable")
    practice, final = np.array_split(order, 2)
    return np.sort(practice), np.sort(final)


def hand_in(
    folder: PathLike | None,
    index: Index,
    mine: Report,
    rivals: Mapping[str, Report],
    *,
    title: str,
    findings: str,
) -> Html:
    """Save the labels, the index and the report in a new directory, unless any is out of date."""
    if folder is None:
        return show("Nothing was saved. To save, set `SAVE_IN` to a name for a new folder.")
    directory, photos = Path(folder).expanduser(), index.photos
    if directory.exists():
        return show(f"Nothing was saved, because {directory} already exists. Choose a new name.")
    if (table := photos.label_table) and table.has_changed():
        return show(
            f"Nothing was saved, because {table.path.name} has changed since it was loaded. Run "
            "every cell again."
        )
    is_scorable = bool(len(_find_scorable(photos)))
    if list_labels(with_clicks(photos)) != list_labels(photos) or (
        is_scorable
        and not all(_is_scored_on(report, photos) for report in [mine, *rivals.values()])
    ):
        return show(
            "Nothing was saved, because the scores leave out your latest labels. Run every cell "
            "again, from just below the labelling pages."
        )

    is_final = np.array_equal(mine.queries, split_queries(mine.photos)[1])
    blocks = make_report_blocks(photos, mine, rivals, findings, is_final=is_final)
    directory.mkdir(parents=True)
    record_export()
    labels = pd.DataFrame({"file": photos.names, "class": list_labels(photos)})
    write_table(labels, directory / "labels.csv")
    index.save(directory / "photos.cbir")
    if not is_scorable:
        return show(
            f"Saved labels.csv and photos.cbir in {directory}. There is no report yet, because too "
            "few of your photos have a class."
        )
    write_page(directory / "report.html", title, blocks)
    return show(f"Saved labels.csv, photos.cbir and report.html in {directory}.")


def _find_scorable(photos: Collection) -> Integers:
    return find_scorable_photos(photos, min_class_size=2, min_photos=MIN_SCORED_PHOTOS)


def _is_scored_on(report: Report, photos: Collection) -> bool:
    """Return whether the report's photos were selected from `photos` under its present labels."""
    scored = report.photos
    if isinstance(scored, ClickedCollection) and isinstance(photos, ClickedCollection):
        return scored.root == photos.root and scored.all_labels == photos.all_labels
    expected = photos.subset(_find_scorable(photos))
    return (scored.files, list_labels(scored)) == (expected.files, list_labels(expected))
