"""The built-in photos that the lessons describe, and the choice of a collection to score."""

from functools import cache
from textwrap import fill

import numpy as np

from cbirlib._utils.resources import BUILT_IN_COLLECTIONS
from cbirlib._utils.typing import Image, Integers
from cbirlib._utils.validation import get_option
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection

MIN_CLASSES = 2
MIN_CLASS_SIZE = 5
MIN_PHOTOS = 30


@cache
def load_built_in(name: str) -> Collection:
    """Return a built-in collection, whatever `CBIRLIB_COLLECTION` says. It is loaded once.

    Parameters
    ----------
    name
        "starter", "produce", "clothing" or "cartons".

    Examples
    --------
    >>> load_built_in("produce")
    <Collection: 400 photos, 10 classes>
    """
    return load_collection(get_option("built-in collection", name, BUILT_IN_COLLECTIONS))


def starter_photos() -> Collection:
    """Return the starter collection, whatever `CBIRLIB_COLLECTION` says."""
    return load_built_in("starter")


def starter_photo(name: str) -> Image:
    """Return the pixels of the starter photo with this name, of shape (height, width, 3).

    Examples
    --------
    >>> starter_photo("kingfisher").dtype
    dtype('uint8')
    """
    return starter_photos().image(starter_photos().find(name))


def find_or_first(photos: Collection, *names: str) -> int:
    """Return the position of the first of `names` that `photos` contains, or else 0."""
    for name in names:
        try:
            return photos.find(name)
        except ValueError:
            continue
    return 0


def find_scorable_photos(
    photos: Collection,
    *,
    min_classes: int = MIN_CLASSES,
    min_class_size: int = MIN_CLASS_SIZE,
    min_photos: int = MIN_PHOTOS,
) -> Integers:
    """Return the positions of the photos in large enough classes, or none if there are too few."""
    labels = np.full(len(photos), "") if photos.labels is None else photos.labels
    classes, sizes = np.unique(labels[labels != ""], return_counts=True)
    classes = classes[sizes >= min_class_size]
    positions = np.flatnonzero(np.isin(labels, classes))
    is_scorable = len(classes) >= min_classes and len(positions) >= min_photos
    return positions if is_scorable else positions[:0]


def choose_scored_photos(
    photos: Collection | None = None,
    fallback: str = "starter",
    *,
    min_classes: int = MIN_CLASSES,
    min_class_size: int = MIN_CLASS_SIZE,
    min_photos: int = MIN_PHOTOS,
) -> Collection:
    """Return `photos` if they can be scored, or else a built-in collection, and print why.

    Parameters
    ----------
    photos
        The user's collection. The default follows `CBIRLIB_COLLECTION`.
    fallback
        The name of the built-in collection to use if `photos` is too small or has no classes.
    min_classes, min_class_size, min_photos
        The lesson's requirements. Photos with no class, or in a smaller class, are left out.

    Returns
    -------
    A collection in which every photo has a class. Nothing is printed if it is `photos` itself.

    Examples
    --------
    >>> choose_scored_photos(starter_photos().subset(range(12)), "produce")
    The scores below are for the built-in "produce" photos, not yours. Scoring needs at
    least 30 photos, in 2 or more classes (subfolders) of 5 or more.
    <Collection: 400 photos, 10 classes>
    """
    photos = load_collection() if photos is None else photos
    positions = find_scorable_photos(
        photos, min_classes=min_classes, min_class_size=min_class_size, min_photos=min_photos
    )
    if len(positions) == len(photos):
        return photos
    if len(positions):
        message = (
            f"The scores below are for {len(positions):,} of your {len(photos):,} photos: those in "
            f"a class of {min_class_size} or more."
        )
    else:
        message = (
            f'The scores below are for the built-in "{fallback}" photos, not yours. Scoring needs '
            f"at least {min_photos} photos, in {min_classes} or more classes (subfolders) of "
            f"{min_class_size} or more."
        )
    print(fill(message, 88))
    return photos.subset(positions) if len(positions) else load_built_in(fallback)
