"""The exercises of lesson 19, and their usual mistakes."""

from functools import partial

import numpy as np
from numpy.linalg import norm

from cbirlib._utils.typing import Floats
from cbirlib.teaching.exercises import Arguments, Exercise


def _normalise(vectors: Floats) -> Floats:
    return vectors / norm(vectors, axis=-1, keepdims=True)


def compute_softmax(logits: Floats, axis: int = 1) -> Floats:
    weights = np.exp(logits)
    return weights / weights.sum(axis=axis, keepdims=True)


def contrastive_loss(
    images: Floats, texts: Floats, temperature: float, *, axes: tuple[int, ...] = (0, 1)
) -> float:
    logits = images @ texts.T / temperature
    return float(np.mean([-np.log(compute_softmax(logits, axis).diagonal()) for axis in axes]))


def _compute_loss_over_all_cells(images: Floats, texts: Floats, temperature: float) -> float:
    logits = images @ texts.T / temperature
    return float(np.mean([-np.log(compute_softmax(logits, axis)) for axis in (0, 1)]))


def _make_random_batch(random: np.random.Generator) -> Arguments:
    images, noise = random.normal(size=(2, random.integers(3, 7), 8))
    return _normalise(images), _normalise(images + 2 * noise), float(random.uniform(0.1, 0.5))


CONTRASTIVE_LOSS = Exercise(
    "contrastive_loss",
    contrastive_loss,
    examples=[(np.array([[1.0, 0], [0, 1]]), np.array([[0.8, 0.6], [0, 1]]), 0.5)],
    random_input=_make_random_batch,
    mistakes={
        "Only the photos choose a caption. Let the captions choose too, with `axis=0`.": (
            partial(contrastive_loss, axes=(1,))
        ),
        "Only the captions choose a photo. Let the photos choose too, with `axis=1`.": (
            partial(contrastive_loss, axes=(0,))
        ),
        "You add the two directions. Take their mean.": lambda *batch: 2 * contrastive_loss(*batch),
        "You add over the pairs. Take the mean, so that a larger batch does not cost more.": (
            lambda *batch: len(batch[0]) * contrastive_loss(*batch)
        ),
        "The sign is reversed. The log of a probability is negative, so negate it.": (
            lambda *batch: -contrastive_loss(*batch)
        ),
        "The temperature is not used. Divide the similarities by it, before `np.exp`.": (
            lambda images, texts, temperature: contrastive_loss(images, texts, 1)
        ),
        "You multiply by the temperature. Divide by it.": (
            lambda images, texts, temperature: contrastive_loss(images, texts, 1 / temperature)
        ),
        "You average the whole table. Only the diagonal holds right answers: use `np.diag`.": (
            _compute_loss_over_all_cells
        ),
        "That is the logarithm to base 2. Use the natural logarithm, `np.log`.": (
            lambda *batch: contrastive_loss(*batch) / np.log(2)
        ),
    },
    praise="That number, made small over billions of pairs, is all of CLIP's training.",
    forbids=("cross_entropy", "log_loss"),
)


def average_prompts(embeddings: Floats) -> Floats:
    return _normalise(_normalise(embeddings).mean(axis=1))


AVERAGE_PROMPTS = Exercise(
    "average_prompts",
    average_prompts,
    examples=[(np.array([[[2.0, 0], [0, 1]], [[3, 4], [3, -4]], [[0, 5], [0, 1]]]),)],
    random_input=lambda random: (
        random.normal(size=(random.integers(2, 4), random.integers(4, 6), 6)),
    ),
    mistakes={
        "A mean of unit vectors is shorter than 1. Scale it to length 1 again.": (
            lambda embeddings: _normalise(embeddings).mean(axis=1)
        ),
        "A long vector gets more than one vote. Scale each prompt to length 1 before the mean.": (
            lambda embeddings: _normalise(embeddings.mean(axis=1))
        ),
        "That is the plain mean. Scale to length 1 both before it and after it.": (
            lambda embeddings: embeddings.mean(axis=1)
        ),
        "You average over the classes. Average over each class's prompts, which is `axis=1`.": (
            lambda embeddings: _normalise(_normalise(embeddings).mean(axis=0))
        ),
        "The lengths are taken along the wrong axis. A vector lies along the last: `axis=-1`.": (
            lambda embeddings: _normalise(
                (embeddings / norm(embeddings, axis=1, keepdims=True)).mean(axis=1)
            )
        ),
    },
    praise="The average is one vector, so searching with it costs nothing extra.",
)


def compose_query(image: Floats, text: Floats, image_weight: float, text_weight: float) -> Floats:
    return _normalise(image_weight * image + text_weight * text)


COMPOSE_QUERY = Exercise(
    "compose_query",
    compose_query,
    examples=[(np.array([1.0, 0]), np.array([0.0, 1]), 0.3, 0.4)],
    random_input=lambda random: (
        *_normalise(random.normal(size=(2, 6))),
        float(random.uniform(0.1, 1)),
        float(random.uniform(-1, 1)),
    ),
    mistakes={
        "The sum is right, but its length is not 1. Divide it by `np.linalg.norm` of itself.": (
            lambda image, text, a, b: a * image + b * text
        ),
        "You divide by the sum of the weights. Divide by the length of the new vector.": (
            lambda image, text, a, b: (a * image + b * text) / (a + b)
        ),
        "The two weights are swapped.": lambda image, text, a, b: compose_query(image, text, b, a),
        "The weights are not used.": lambda image, text, a, b: compose_query(image, text, 1, 1),
        "The vectors are laid end to end. They share one space, so add them.": (
            lambda image, text, a, b: _normalise(np.concatenate([a * image, b * text]))
        ),
    },
    praise="A photo and a word can be added only because they share one space.",
)


def correct_hubs(similarities: Floats, bank: Floats, k: int) -> Floats:
    return similarities - np.sort(bank, axis=0)[-k:].mean(axis=0)


def _make_random_similarities(random: np.random.Generator) -> Arguments:
    photo_count = random.integers(4, 7)
    similarities = random.random((random.integers(2, 4), photo_count))
    return similarities, random.random((random.integers(7, 10), photo_count)), random.integers(2, 5)


CORRECT_HUBS = Exercise(
    "correct_hubs",
    correct_hubs,
    examples=[(np.array([[0.30, 0.25]]), np.array([[0.30, 0.0], [0.20, 0.10], [0.28, 0.20]]), 2)],
    random_input=_make_random_similarities,
    mistakes={
        "You take each photo's `k` lowest similarities. `np.sort` puts the highest last.": (
            lambda similarities, bank, k: similarities - np.sort(bank, axis=0)[:k].mean(axis=0)
        ),
        "You average the whole bank. Use only each photo's `k` highest similarities.": (
            lambda similarities, bank, k: similarities - bank.mean(axis=0)
        ),
        "You sort along the rows. A photo is a column, so sort with `axis=0`.": (
            lambda similarities, bank, k: similarities - np.sort(bank)[-k:].mean(axis=0)
        ),
        "You subtract one number from every photo, which changes no ranking. Use `axis=0`.": (
            lambda similarities, bank, k: similarities - np.sort(bank, axis=0)[-k:].mean()
        ),
        "You subtract the sum of the `k` highest. Subtract their mean.": (
            lambda similarities, bank, k: similarities - np.sort(bank, axis=0)[-k:].sum(axis=0)
        ),
    },
    praise="Each photo's penalty is computed once, however many queries follow.",
)

EXERCISES = (CONTRASTIVE_LOSS, AVERAGE_PROMPTS, COMPOSE_QUERY, CORRECT_HUBS)
