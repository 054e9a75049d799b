"""The widgets of lesson 19."""

from typing import Any

import numpy as np
import pandas as pd

from cbirlib.datasets.collection import Collection
from cbirlib.descriptors.clip import embed_text, embed_texts
from cbirlib.retrieval.results import Hits
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider, steps, text_box
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson19 import figures
from cbirlib.teaching.lessons.lesson19.exercises import (
    compose_query,
    compute_softmax,
    contrastive_loss,
)
from cbirlib.teaching.lessons.lesson19.prompts import (
    CLASS_PHRASES,
    PROMPT_PAIRS,
    SYNONYMS,
    TEMPLATES,
    list_prompts,
)
from cbirlib.teaching.panels import Meters, Picture
from cbirlib.teaching.searcher import get_searcher

TEMPERATURES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


def explore_text_search(photos: Collection) -> Explorer:
    """Return a widget that searches a collection for a typed prompt."""

    def draw(photos: Collection, text: str) -> list[Any]:
        hits = get_searcher(photos, "clip").index.search(text=text, n=12)
        best = 1 - hits.distances[0]
        return [f"The best similarity is {best:.2f}. Under each photo is its distance.", hits]

    controls = {
        "photos": CollectionMenu(photos, "clothing"),
        "text": text_box("Prompt", "a striped shirt", list_prompts()),
    }
    return Explorer("Search by text", draw, controls, explain=explain_with_prompts)


def explore_temperature() -> Explorer:
    """Return a widget that shows one batch's probabilities and loss at each temperature."""
    images, texts = figures.get_captioned_batch()
    captions = np.array([*figures.CAPTIONED_PHOTOS.values()])

    def draw(temperature: float, swapped: tuple[int, int]) -> list[Any]:
        order = np.arange(len(captions))
        order[[*swapped]] = swapped[::-1]
        probabilities = compute_softmax(images @ texts[order].T / temperature)
        rows = [f"photo of {caption}" for caption in captions]
        return [
            pd.DataFrame(probabilities, rows, [f"“{caption}”" for caption in captions[order]]),
            f"The loss is {contrastive_loss(images, texts[order], temperature):.3f}. "
            f"Guessing would give {np.log(len(captions)):.3f}.",
        ]

    swaps = {"none": (0, 0), "the two dresses'": (0, 1), "red dress and boots": (0, 3)}
    controls = {
        "temperature": steps("Temperature", TEMPERATURES, 1.0),
        "swapped": menu("Swap captions", swaps),
    }
    return Explorer("Which caption is mine?", draw, controls)


def explore_prompts() -> Explorer:
    """Return a widget that scores each wording of a query for one class of `clothing`."""
    index = figures.get_clothing_index()

    def draw(wording: tuple[str, str], template: str) -> list[Any]:
        label, phrase = wording
        text = template.format(phrase)
        hits = index.search(text=text, n=12)
        score = figures.score_similarities(index.features[0] @ embed_text(text), label)
        marks = np.where(hits.labels == label, "right", "wrong").tolist()
        return [
            f"“{text}”",
            Meters({f"Average precision for the class {label}": score}),
            [tile._replace(mark=mark) for tile, mark in zip(hits.tiles(), marks, strict=True)],
        ]

    wordings = {
        f"{label}: {wording}": (label, wording)
        for label, phrase in CLASS_PHRASES.items()
        for wording in (phrase, *SYNONYMS.get(label, ()))
    }
    controls = {
        "wording": menu("Class: name", wordings, ("shirt", "a shirt")),
        "template": menu("Template", TEMPLATES, "a photo of {}"),
    }
    return Explorer("The wording of a prompt", draw, controls, explain=explain_with_prompts)


def explore_composed_query(photos: Collection) -> Explorer:
    """Return a widget that searches for a weighted sum of a photo and a text."""

    def draw(
        photos: Collection, query: Any, text: str, image_weight: float, text_weight: float
    ) -> list[Any]:
        if image_weight == text_weight == 0:
            return ["Both weights are 0, so there is no query. Move one of them."]
        index = get_searcher(photos, "clip").index
        described = index.make_query(query)
        image = described.features[0][0]
        embedding = compose_query(image, embed_text(text), image_weight, text_weight)
        tiles = index.make_hits(described, 1 - index.features[0] @ embedding, 11).tiles()
        # The photo's class does not say what is relevant once a text is added.
        return [[tiles[0], *(tile._replace(mark="") for tile in tiles[1:])]]

    def explain(hits: Hits, position: int) -> list[Any]:
        index = get_searcher(hits.photos, "clip").index
        image = index.make_query(controls["query"].value).features[0][0]
        table = pd.DataFrame(index=["your photo", "your text"])
        table["similarity"] = [image, embed_text(controls["text"].value)] @ index.features[0][
            position
        ]
        table["weight"] = [controls["image_weight"].value, controls["text_weight"].value]
        table["product"] = table["similarity"] * table["weight"]
        return [
            f"The results are ranked by the sum of these products: {table['product'].sum():.3f}.",
            [Picture(hits.photos.image(position), "the result", 170), table],
        ]

    collection = CollectionMenu(photos, "clothing")
    controls: dict[str, Any] = {
        "photos": collection,
        "query": PhotoPicker(collection, "dress-09", label="Photo", upload=True),
        "text": text_box("Text", "green", list_prompts()),
        "image_weight": slider("Image weight", 0.3, 0, 1, 0.05),
        "text_weight": slider("Text weight", 0.0, -1, 1, 0.05),
    }
    return Explorer("A photo, plus a few words", draw, controls, explain=explain)


def explore_failures() -> Explorer:
    """Return a widget that compares the results of two prompts that differ in meaning."""
    index = figures.get_clothing_index()

    def draw(prompts: tuple[str, str]) -> list[Any]:
        first, second = prompts
        panels = [
            f"The two prompts have a similarity of {embed_text(first) @ embed_text(second):.2f}."
        ]
        return [
            *panels,
            *(p for text in prompts for p in (f"“{text}”", index.search(text=text, n=6))),
        ]

    pairs = {" / ".join(pair): pair for pair in PROMPT_PAIRS}
    controls = {"prompts": menu("Prompts", pairs)}
    return Explorer("Two prompts, side by side", draw, controls, explain=explain_with_prompts)


def explain_with_prompts(hits: Hits, position: int) -> list[Any]:
    """Return panels that compare a result's similarity with those of its best shipped prompts."""
    prompts = list_prompts()
    embedding = get_searcher(hits.photos, "clip").index.features[0][position]
    similarities = pd.Series(embed_texts(prompts) @ embedding, prompts, name="similarity")
    distance = hits.distances[hits.positions == position][0]
    return [
        f"This photo's similarity to your prompt is {1 - distance:.3f}. No single value of an "
        "embedding has a name, but these are the course's prompts that fit the photo best.",
        [
            Picture(hits.photos.image(position), "the result", 170),
            similarities.nlargest(5).to_frame(),
        ],
    ]
