"""The widgets of lesson 16."""

from typing import Any

import numpy as np

from cbirlib.datasets.collection import Collection
from cbirlib.retrieval.local.matching import VERIFIED_EVIDENCE
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider, steps
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson16.figures import MOSAIC_WIDTH, draw_word, rank_words
from cbirlib.teaching.lessons.lesson16.searches import (
    MAX_SHORTLIST_SIZE,
    SHORTLIST_WORD_COUNT,
    WORD_COUNTS,
    WORD_SWEEP,
    count_photos_by_word,
    get_index,
    load_cartons,
    measure_postings_read,
    reorder_shortlist,
    score_shortlist,
    verify_shortlist,
)
from cbirlib.teaching.panels import Meters, Picture
from cbirlib.teaching.widgets.region import Box, RegionPicker

LESSON_COLLECTION = "84 cartons"
RESULT_COUNT = 5
REGION_RESULT_COUNT = 7
START_BOXES = {"arla-natural-yoghurt/arla-natural-yoghurt-08.jpg": (60, 90, 160, 215)}


def explore_words(photos: Collection) -> Explorer:
    """Return a widget that shows the patches of one word."""

    def draw(photos: Collection, word_count: int, rank: int) -> list[Any]:
        _preload_word_statistics(photos)
        if not len(words := rank_words(photos, word_count)):
            raise ValueError("These photos have no keypoints; choose another collection.")
        word = words[rank % len(words)]
        photo_count = count_photos_by_word(photos, word_count)[word]
        caption = f"patches of word {word}, which is in {photo_count:,} of {len(photos):,} photos"
        return [Picture(draw_word(photos, word_count, word), caption, MOSAIC_WIDTH)]

    controls = {
        "photos": _make_collection_menu(photos),
        "word_count": steps("Vocabulary size", WORD_COUNTS, 1024),
        "rank": slider("Example", 0, 0, 49),
    }
    return Explorer("The patches of one word", draw, controls)


def explore_vocabulary(photos: Collection) -> Explorer:
    """Return a widget that searches by tf-idf, with a smaller or larger vocabulary."""

    def draw(photos: Collection, query: Any, word_count: int) -> list[Any]:
        panels = WORD_SWEEP.get_searcher(photos, word_count).panels(query, RESULT_COUNT)
        _preload_word_statistics(photos)
        fraction = measure_postings_read(photos, word_count)
        return [*panels, f"An average query reads {fraction:.0%} of the postings."]

    collection = _make_collection_menu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "bravo-apple-juice-04", upload=True),
        "word_count": steps("Vocabulary size", WORD_COUNTS, 256),
    }
    return Explorer("Search by visual words", draw, controls)


def explore_shortlist(photos: Collection) -> Explorer:
    """Return a widget that verifies the first results of a search by visual words."""

    def draw(photos: Collection, query: Any, size: int) -> list[Any]:
        index = get_index(photos, "bovw", words=SHORTLIST_WORD_COUNT)
        ranking, evidence = verify_shortlist(photos, query)
        ranks = np.full(len(index), np.inf)
        ranks[reorder_shortlist(ranking, evidence, size)] = np.arange(len(ranking))
        hits = index.make_hits(index.make_query(query), ranks, RESULT_COUNT)
        notes = {position: f"was #{rank}" for rank, position in enumerate(ranking.tolist(), 1)}
        tiles = [
            tile._replace(note=notes[tile.position]) if tile.hits else tile for tile in hits.tiles()
        ]
        verified_count = np.count_nonzero(evidence[:size] >= VERIFIED_EVIDENCE)
        panels: list[Any] = [
            tiles,
            f"{verified_count} of the {len(evidence[:size])} photos on the shortlist pass.",
        ]
        if (precision := score_shortlist(photos, size, RESULT_COUNT)) is not None:
            panels.insert(0, Meters({f"Mean precision at {RESULT_COUNT}": precision}))
        return panels

    collection = _make_collection_menu(photos)
    controls = {
        "photos": collection,
        "query": PhotoPicker(collection, "bravo-apple-juice-04", upload=True),
        "size": slider("Shortlist length", 0, 0, MAX_SHORTLIST_SIZE),
    }
    return Explorer("Verify a shortlist", draw, controls)


def explore_region(photos: Collection) -> Explorer:
    """Return a widget that searches with a box drawn on the query."""

    def draw(photos: Collection, query: Any, method: str, region: Box) -> list[Any]:
        hits = get_index(photos, method).search(query, REGION_RESULT_COUNT, region=region)
        return [f"`index.search(query, region={region})`", hits]

    collection = _make_collection_menu(photos)
    query = PhotoPicker(collection, "arla-natural-yoghurt-08", upload=True)
    controls = {
        "photos": collection,
        "query": query,
        "method": menu("Method", ["instance", "bovw", "ensemble"]),
        "region": RegionPicker(query, collection, START_BOXES),
    }
    return Explorer("Search with a region", draw, controls)


def _preload_word_statistics(photos: Collection) -> None:
    """Fill the caches for every vocabulary size, so that the slider never waits."""
    for word_count in WORD_SWEEP.list_preloaded_values(photos):
        rank_words(photos, word_count)
        count_photos_by_word(photos, word_count)


def _make_collection_menu(photos: Collection) -> CollectionMenu:
    extra = {LESSON_COLLECTION: load_cartons()}
    return CollectionMenu(photos, LESSON_COLLECTION, built_in=["starter", "cartons"], extra=extra)
