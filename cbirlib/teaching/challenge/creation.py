"""Write a challenge: a gallery, development queries with qrels, and test queries."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
import PIL.Image
import PIL.ImageOps

from cbirlib._utils.typing import Image, Integers
from cbirlib._utils.validation import check_integer
from cbirlib.datasets.collection import Collection
from cbirlib.evaluation.trec import write_qrels
from cbirlib.io.images import PathLike, expand_path
from cbirlib.io.tables import write_table
from cbirlib.retrieval.building import build_index
from cbirlib.teaching.challenge.layout import ROUNDS, Challenge
from cbirlib.teaching.challenge.rounds import distort_query, paste_into_scene
from cbirlib.teaching.challenge.splitting import split_photos

SUBJECT_GRADE, SCENE_GRADE = 2, 1
MAX_DEFAULT_ROUND_SIZE = 50
SPLITS = ("development", "test")

_INSTRUCTIONS = Path(__file__).with_name("instructions.md")
_CREDIT_FILES = ("LICENSE.txt", "CREDITS.csv")


class _Query(NamedTuple):
    name: str
    image: Image
    subject: int
    scene: int | None


def create_challenge(
    photos: Collection,
    directory: PathLike,
    *,
    round_size: int | None = None,
    seed: int | None = None,
) -> Challenge:
    """Make a challenge from a collection with classes.

    Parameters
    ----------
    photos
        At least two classes. Queries are held out of the gallery.
    directory
        A new or empty directory.
    round_size
        The number of queries in each of the three rounds of each split. By default, the queries
        are three tenths of the photos, and at most 50 in a round.
    seed
        Fixes every random choice. Whoever knows it and has the photos can work out the answers,
        so by default it comes from the operating system.

    Returns
    -------
    The challenge.
    """
    root, group_count = expand_path(directory).resolve(), len(SPLITS) * len(ROUNDS)
    if root.exists() and not (root.is_dir() and not any(root.iterdir())):
        raise FileExistsError(f"{root} exists and is not empty; give a new directory.")
    if root.is_relative_to(photos.root):
        raise ValueError(
            f"{root} is inside the collection; give a directory outside {photos.root}."
        )
    if len(photos.count_classes()) < 2:
        raise ValueError(
            f"A challenge needs at least two classes, but {photos.root} has "
            f"{len(photos.count_classes())}; use one subdirectory for each class, or give labels."
        )
    index = build_index(photos, "ensemble", rerank=False)
    photos = index.photos  # without the files that do not decode
    if round_size is None:
        size = min(max(1, len(photos) * 3 // 10 // group_count), MAX_DEFAULT_ROUND_SIZE)
    else:
        size = check_integer("round_size", round_size)
    random = np.random.default_rng(seed)
    subjects, gallery = split_photos(index, group_count * size, random)
    if len(subjects) < group_count * (round_size or 1):
        raise ValueError(
            f"{group_count * (round_size or 1)} queries are needed, but only {len(subjects)} "
            "photos can be held out: each class keeps half of its photos in the gallery, and "
            "near-duplicates are set aside. Add photos, or ask for fewer queries."
        )

    root.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=root.parent, prefix=".") as staging:
        _write_files(Challenge(Path(staging) / "challenge"), photos, subjects, gallery, random)
        if root.exists():
            root.rmdir()
        (Path(staging) / "challenge").rename(root)
    return Challenge(root)


def _write_files(
    challenge: Challenge,
    photos: Collection,
    subjects: Integers,
    gallery: Integers,
    random: np.random.Generator,
) -> None:
    labels, public = np.asarray(photos.labels), challenge.public
    # Equal sizes and fresh encodings hide the camera, and a random order hides the file dates.
    side = int(
        np.median([max(photos.image(p).shape[:2]) for p in gallery[:: len(gallery) // 50 + 1]])
    )
    gallery = random.permutation(gallery)
    gallery_names = np.array([f"g{number:05}.jpg" for number in range(1, len(gallery) + 1)])
    sources = []
    for name, position in zip(gallery_names.tolist(), gallery.tolist(), strict=True):
        _save_image(photos.image(position), public / "gallery" / name, side)
        sources.append((f"gallery/{name}", photos.names[position], labels[position], ""))

    challenge.private.mkdir()
    group_count = len(SPLITS) * len(ROUNDS)
    halves = np.split(subjects[: len(subjects) // group_count * group_count], len(SPLITS))
    for split, split_subjects in zip(SPLITS, halves, strict=True):
        qrels = {}
        for query in _make_queries(photos, split_subjects, split[0], random):
            _save_image(query.image, public / split / query.name, side)
            grades = SUBJECT_GRADE * (labels[gallery] == labels[query.subject])
            scene_name = ""
            if query.scene is not None:
                grades += SCENE_GRADE * (labels[gallery] == labels[query.scene])
                scene_name = photos.names[query.scene]
            qrels[query.name] = dict(
                zip(gallery_names[grades > 0], grades[grades > 0], strict=True)
            )
            sources.append(
                (
                    f"{split}/{query.name}",
                    photos.names[query.subject],
                    labels[query.subject],
                    scene_name,
                )
            )
        write_qrels(getattr(challenge, split).qrels, qrels.items())

    write_table(
        pd.DataFrame(sources, columns=["file", "source", "class", "scene"]),
        challenge.private / "sources.csv",
    )
    shutil.copyfile(_INSTRUCTIONS, public / "README.md")
    # A licence goes with the photos. Credits list the original names, so they stay private.
    for name, target in zip(_CREDIT_FILES, (public, challenge.private), strict=True):
        if (photos.root / name).is_file():
            shutil.copyfile(photos.root / name, target / name)


def _make_queries(
    photos: Collection, subjects: Integers, prefix: str, random: np.random.Generator
) -> Iterator[_Query]:
    """Yield one split's queries. A scene is another of its subjects, so it is in no other split."""
    labels, number = np.asarray(photos.labels), 0
    for round_name, round_subjects in zip(ROUNDS, np.split(subjects, len(ROUNDS)), strict=True):
        for subject in random.permutation(round_subjects).tolist():
            image, scene = photos.image(subject), None
            scenes = subjects[labels[subjects] != labels[subject]]
            if round_name == ROUNDS[2] and len(scenes):
                scene = int(random.choice(scenes))
                image = paste_into_scene(image, photos.image(scene), random)
            elif round_name != ROUNDS[0]:
                image = distort_query(image, random)
            number += 1
            yield _Query(f"{round_name}/{prefix}{number:03}.jpg", image, subject, scene)


def _save_image(image: Image, path: Path, side: int) -> None:
    """Save a JPEG with no metadata, whose longer side is `side` pixels."""
    path.parent.mkdir(parents=True, exist_ok=True)
    PIL.ImageOps.contain(PIL.Image.fromarray(image), (side, side)).save(path, quality=90)
