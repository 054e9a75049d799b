"""The collection on which lesson 11 reruns the papers."""

import os
import re
from textwrap import fill

from cbirlib.datasets.collection import Collection
from cbirlib.datasets.downloads import is_downloaded
from cbirlib.datasets.loading import load_collection
from cbirlib.retrieval.building import build_index
from cbirlib.studies.protocol import is_corel, select_study_photos
from cbirlib.studies.replication import describe_photos
from cbirlib.teaching.examples import starter_photos


def choose_photos(*, download: bool = False) -> Collection:
    """Select the lesson's collection, and print which one it is.

    Parameters
    ----------
    download
        Download Corel-1K if it is not cached. Nothing else uses the network.

    Returns
    -------
    Corel-1K if `download`; else `CBIRLIB_COLLECTION` if set; else Corel-1K if cached. The starter
    photos replace a collection that is missing or has too few classes.
    """
    has_corel = not os.environ.get("CBIRLIB_COLLECTION") and is_downloaded("corel1k")
    try:
        collection = load_collection("corel1k" if download or has_corel else None)
    except OSError as error:
        if not download:
            raise
        print(error)
        collection = load_collection()
    try:
        # Indexing finds the damaged files, which every method must then leave out alike.
        photos = select_study_photos(build_index(select_study_photos(collection), "hsv").photos)
    except ValueError:
        print("This lesson needs two classes of three or more, so it uses the starter photos.")
        collection = photos = starter_photos()
    for sentence in re.split(r"(?<=\.) ", describe_photos(photos, len(collection))):
        print(fill(sentence, 88))
    if not is_corel(photos) and not download:
        print("To fetch Corel-1K, once, set download=True and run the lesson again.")
    return photos
