"""The collection of lesson 16, its indexes, and the measurements that the lesson shows."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from cbirlib._utils.sorting import rank_distances
from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.relevance import Relevance
from cbirlib.evaluation.runner import evaluate
from cbirlib.retrieval.building import build_index
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.local.verification import GeometricVerification
from cbirlib.studies.pasting import paste_object
from cbirlib.teaching.examples import load_built_in, starter_photo
from cbirlib.teaching.searcher import get_searcher
from cbirlib.teaching.sweeps import OptionSweep

CARTONS = (
    "alpro-fresh-soy-milk",
    "alpro-vanilla-soyghurt",
    "arla-ecological-medium-fat-milk",
    "arla-medium-fat-milk",
    "arla-natural-yoghurt",
    "arla-standard-milk",
    "bravo-apple-juice",
    "garant-ecological-medium-fat-milk",
    "god-morgon-orange-juice",
    "oatly-natural-oatghurt",
    "oatly-oat-milk",
    "tropicana-apple-juice",
    "valio-vanilla-yoghurt",
    "yoggi-strawberry-yoghurt",
)
WORD_COUNTS = (16, 64, 256, 1024, 4096, 16384)
WORD_SWEEP = OptionSweep("bovw", "words", WORD_COUNTS)
SHORTLIST_WORD_COUNT = 1024
MAX_SHORTLIST_SIZE = 40
MAX_SCORED_QUERIES = 100


@cache
def load_cartons() -> Collection:
    """Return six photos each of 14 cartons: those with an even number."""
    photos = load_built_in("cartons")
    assert photos.labels is not None
    return photos.subset(np.flatnonzero(np.isin(photos.labels, CARTONS))[1::2])


def get_index(photos: Collection, method: str, words: int | None = None) -> Index:
    """Return the index that the lesson's widgets share. `words` is an option of `method`."""
    if method == "bovw" and words in WORD_COUNTS:
        return WORD_SWEEP.get_searcher(photos, words).index
    return get_searcher(photos, method, **({} if words is None else {"words": words})).index


def list_words(photos: Collection, word_count: int) -> tuple[Integers, Integers]:
    """Return the word and the photo's position for every keypoint of the collection."""
    index = get_index(photos, "bovw", words=word_count)
    positions = np.arange(len(index)).repeat([len(row.keypoints) for row in index.features[0]])
    return index.pipeline.search.state["words"], positions


@lru_cache(maxsize=16)
def count_photos_by_word(photos: Collection, word_count: int) -> Integers:
    """Return the number of photos that have each word, of shape (word_count,)."""
    words, positions = list_words(photos, word_count)
    return np.bincount(np.unique(positions * word_count + words) % word_count, minlength=word_count)


def measure_postings_read(photos: Collection, word_count: int) -> float:
    """Return the mean fraction of the inverted file that a query from the collection reads."""
    lengths = count_photos_by_word(photos, word_count)
    return float((lengths**2).sum() / len(photos) / max(int(lengths.sum()), 1))


def verify_shortlist(photos: Collection, query: Any) -> tuple[Integers, Floats]:
    """Return the ranking by visual words, and the evidence of its longest shortlist."""
    index = get_index(photos, "bovw", words=SHORTLIST_WORD_COUNT)
    query = index.make_query(query)
    ranking = rank_distances(
        index.compute_distances(query), len(index), tie_order=index.photos.tie_order
    )
    ranking = ranking[ranking != query.position]
    verifier = get_index(photos, "instance").pipeline.rerankers[0]
    assert isinstance(verifier, GeometricVerification)
    pairs = verifier.verify(query.features[0][0], ranking[:MAX_SHORTLIST_SIZE])
    return ranking, np.array([pair.evidence for pair in pairs])


def reorder_shortlist(ranking: Integers, evidence: Floats, size: int) -> Integers:
    """Return the ranking with its first `size` photos sorted by falling evidence."""
    return np.concatenate([ranking[np.argsort(-evidence[:size], kind="stable")], ranking[size:]])


def score_shortlist(photos: Collection, size: int, n: int = 5) -> float | None:
    """Return the mean precision at `n` after verifying `size` photos, or None without classes."""
    queries, results = _verify_sample(photos)
    if not len(queries):
        return None
    rankings = np.array([reorder_shortlist(*result, size)[:n] for result in results])
    indexed = get_index(photos, "instance").photos
    return float(Relevance(indexed).is_relevant(queries, rankings).sum() / (n * len(queries)))


@lru_cache(maxsize=4)
def _verify_sample(photos: Collection) -> tuple[Integers, list[tuple[Integers, Floats]]]:
    queries = get_searcher(photos, "instance").queries
    queries = queries[:: len(queries) // MAX_SCORED_QUERIES + 1]
    return queries, [verify_shortlist(photos, query) for query in queries]


def compare_methods(*methods: str) -> pd.DataFrame:
    """Return each method's mAP on the lesson's cartons, and its gain over the first method."""
    reports = [evaluate(build_index(load_cartons(), method)) for method in methods]
    gains = ["", *(str(report.gain_over(reports[0], "mAP")) for report in reports[1:])]
    columns = {
        "mAP": [round(report.score("mAP"), 2) for report in reports],
        f"gain over {methods[0]}": gains,
    }
    return pd.DataFrame(columns, index=list(methods))


def make_pasted_query(name: str, scene: str) -> Image:
    """Return a starter photo with the middle of a carton photo pasted over a fifth of it."""
    source = load_cartons().image(load_cartons().find(name))
    return paste_object(source, starter_photo(scene), np.random.default_rng(2))
