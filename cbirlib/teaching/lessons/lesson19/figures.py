"""The figures and tables of lesson 19. All use `clothing`, whatever `CBIRLIB_COLLECTION` says."""

from functools import cache

import numpy as np
import pandas as pd

from cbirlib._utils.typing import Floats, Integers
from cbirlib.charts import BLUE, ORANGE, Chart, chart
from cbirlib.descriptors.clip import embed_texts
from cbirlib.evaluation.metrics import average_precision
from cbirlib.retrieval.index import Index
from cbirlib.teaching.examples import load_built_in
from cbirlib.teaching.lessons.lesson19.exercises import average_prompts, correct_hubs
from cbirlib.teaching.lessons.lesson19.prompts import CLASS_PHRASES, TEMPLATES, list_prompts
from cbirlib.teaching.panels import Html, Picture, show
from cbirlib.teaching.searcher import get_searcher

AVERAGE = "the average of all eight"
CAPTIONED_PHOTOS = {
    "dress-14": "a red dress",
    "dress-26": "a green dress",
    "shirt-22": "a striped shirt",
    "shoes-05": "boots",
}
HUB_NEIGHBOURS = 50


def get_clothing_index() -> Index:
    """Return the cached CLIP index of `clothing`."""
    return get_searcher(load_built_in("clothing"), "clip").index


def get_captioned_batch() -> tuple[Floats, Floats]:
    """Return the image and text embeddings of `CAPTIONED_PHOTOS`, each of shape (4, 512)."""
    index = get_clothing_index()
    positions = [index.photos.find(name) for name in CAPTIONED_PHOTOS]
    return index.features[0][positions], embed_texts([*CAPTIONED_PHOTOS.values()])


def draw_similarity_matrix() -> Chart:
    """Draw the cosine similarity of four photos with four captions."""
    images, texts = get_captioned_batch()
    similarities, photos = images @ texts.T, load_built_in("clothing")
    figure, axes = chart(
        "A table of the similarity of four photos to four captions. The diagonal is highest.",
        size=(6.4, 3.9),
    )
    axes.imshow(similarities, cmap="Blues", vmin=0.05, vmax=0.5, aspect="auto")
    for (row, column), similarity in np.ndenumerate(similarities):
        weight = "bold" if row == column else "normal"
        axes.text(column, row, f"{similarity:.2f}", ha="center", va="center", weight=weight)
    for row, name in enumerate(CAPTIONED_PHOTOS):
        inset = axes.inset_axes((-0.17, 0.755 - row / 4, 0.16, 0.24))
        inset.imshow(photos.image(photos.find(name)))
        inset.set_axis_off()
    axes.set_xticks(range(4), [f"“{caption}”" for caption in CAPTIONED_PHOTOS.values()])
    axes.tick_params(top=False, labeltop=True, bottom=False, labelbottom=False)
    axes.set_yticks([])
    axes.spines[:].set_visible(False)
    return figure


def compute_similarity_samples() -> dict[str, Floats]:
    """Return each clothing photo's similarity to its class's prompt, and to each other photo."""
    index = get_clothing_index()
    images, labels = index.features[0], np.asarray(index.photos.labels)
    prompts = embed_texts([CLASS_PHRASES[label] for label in labels])
    return {
        "photo and its class name": (images * prompts).sum(axis=1),
        "photos of different classes": (images @ images.T)[labels[:, None] != labels],
    }


def draw_modality_gap() -> Chart:
    """Draw the distributions of `compute_similarity_samples`."""
    figure, axes = chart(
        "Two histograms. A photo's similarity to its class name is about 0.3, and to a photo of "
        "another class about 0.5.",
        size=(7, 2.5),
    )
    samples = compute_similarity_samples()
    for (label, values), colour in zip(samples.items(), (ORANGE, BLUE), strict=True):
        axes.hist(values, bins=80, range=(0, 1), density=True, color=colour, alpha=0.8, label=label)
    axes.set(xlabel="cosine similarity", ylabel="density", xlim=(0, 1))
    axes.legend(frameon=False)
    return figure


@cache
def embed_class_prompts(template: str) -> Floats:
    """Return one unit vector per class for a template, or for `AVERAGE`: shape (10, 512)."""
    if template == AVERAGE:
        return average_prompts(np.stack([*map(embed_class_prompts, TEMPLATES)], axis=1))
    return embed_texts([template.format(phrase) for phrase in CLASS_PHRASES.values()])


def score_similarities(similarities: Floats, label: str) -> float:
    """Return the average precision of class `label`, given a similarity to each clothing photo."""
    labels = np.asarray(load_built_in("clothing").labels)
    return float(average_precision(labels[np.argsort(-similarities)] == label))


def score_classes(template: str) -> pd.Series:
    """Return each class's average precision when `template` makes its query."""
    similarities = embed_class_prompts(template) @ get_clothing_index().features[0].T
    return pd.Series(
        map(score_similarities, similarities, CLASS_PHRASES, strict=True), [*CLASS_PHRASES]
    )


def score_templates() -> pd.DataFrame:
    """Return the mAP and zero-shot accuracy on `clothing` of each template and of `AVERAGE`."""
    index, classes = get_clothing_index(), np.array([*CLASS_PHRASES])
    rows = {}
    for template in (*TEMPLATES, AVERAGE):
        predicted = classes[(index.features[0] @ embed_class_prompts(template).T).argmax(axis=1)]
        accuracy = np.mean(predicted == index.photos.labels)
        rows[template] = {"mAP": score_classes(template).mean(), "accuracy": accuracy}
    return pd.DataFrame(rows).T


@cache
def compute_bank_similarities() -> Floats:
    """Return the similarity of every shipped prompt to every clothing photo."""
    return embed_texts(list_prompts()) @ get_clothing_index().features[0].T


def count_appearances(similarities: Floats) -> Integers:
    """Return, for each photo (column), the number of queries (rows) that rank it in the top 10."""
    top_ten = np.argsort(-similarities, axis=1)[:, :10]
    return np.bincount(top_ten.ravel(), minlength=similarities.shape[1])


def show_hubs() -> Html:
    """Show the clothing photos that most prompts rank in their top 10."""
    counts, photos = count_appearances(compute_bank_similarities()), load_built_in("clothing")
    hubs = np.argsort(-counts, kind="stable")[:4].tolist()
    return show([Picture(photos.image(hub), f"{counts[hub]} times", 160) for hub in hubs])


def score_hub_correction() -> pd.DataFrame:
    """Return the effect of `correct_hubs`, with half of the prompts as bank and half as queries."""
    bank, queries = compute_bank_similarities()[::2], compute_bank_similarities()[1::2]
    rows = {}
    for name, similarities in {
        "plain": queries,
        "corrected": correct_hubs(queries, bank, HUB_NEIGHBOURS),
    }.items():
        counts = count_appearances(similarities)
        rows[name] = {"most appearances": counts.max(), "photos never shown": (counts == 0).sum()}
    return pd.DataFrame(rows).T
