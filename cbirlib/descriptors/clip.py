"""Images and texts embedded in one space, so that a text can be the query. Taught in lesson 19.

CLIP (Radford et al., 2021) is an image encoder and a text encoder, trained together to give a photo
and its caption the same direction. The embeddings of the built-in photos and of the lessons'
prompts are precomputed; other photos and texts need the `deep` extra.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Image, Integers
from cbirlib._utils.validation import check_image
from cbirlib.descriptors.networks import load_once, load_weights, open_model, run_batches
from cbirlib.descriptors.precomputed import (
    find_image_embedding,
    find_or_compute,
    find_text_embedding,
)

MODEL = "laion/CLIP-ViT-B-32-laion2B-s34B-b79K"
MAX_TOKENS = 75  # a context of 77, less the start and end tokens
MAX_CHARACTERS = 2000
MAX_ASPECT_RATIO = 16

_REQUIRED_FILES = "model.safetensors and the .json files"


def embed_image(image: ArrayLike, *, model: str | Path = MODEL) -> Floats:
    """Return the CLIP embedding of an image.

    Parameters
    ----------
    image
        Pixels of shape (height, width, 3).
    model
        A CLIP model's name on the Hugging Face hub, or a directory that holds its
        ``model.safetensors`` and ``.json`` files. The default is a 605 MB download, made once.

    Returns
    -------
    A unit vector, of shape (512,) for the default model.

    Examples
    --------
    >>> from cbirlib import load_collection
    >>> embed_image(load_collection("clothing").image(0)).shape
    (512,)
    """
    return embed_images([image], model=model)[0]


def embed_text(text: str, *, model: str | Path = MODEL) -> Floats:
    """Return the CLIP embedding of a text.

    Parameters
    ----------
    text
        English text of 1 to 75 tokens, which is about 60 words. Letter case is ignored.
    model
        As for `embed_image`.

    Returns
    -------
    A unit vector in the same space as `embed_image`'s.

    Examples
    --------
    >>> from cbirlib import load_collection
    >>> dress = embed_image(load_collection("clothing").image(0))
    >>> bool(dress @ embed_text("a photo of a dress") > dress @ embed_text("a photo of a hat"))
    True
    """
    return embed_texts([text], model=model)[0]


def embed_images(images: Sequence[ArrayLike], *, model: str | Path = MODEL) -> Floats:
    """Return `embed_image` of each image, with shape (image_count, dimension)."""
    find = partial(find_image_embedding, "clip") if model == MODEL else None
    pixels = [check_image(image) for image in images]
    return find_or_compute(pixels, find, partial(run_image_encoder, model=model))


def embed_texts(texts: Sequence[str], *, model: str | Path = MODEL) -> Floats:
    """Return `embed_text` of each text, with shape (text_count, dimension)."""
    if isinstance(texts, str):
        raise TypeError("texts must be a list of strings, got one string; use embed_text.")
    find = partial(find_text_embedding, "clip-text") if model == MODEL else None
    normalised = [normalise_text(text) for text in texts]
    return find_or_compute(normalised, find, partial(run_text_encoder, model=model))


def normalise_text(text: str) -> str:
    """Validate `text`, and return it in lower case with single spaces, as the tokeniser sees it."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a string, got {type(text).__name__}.")
    words = text.lower().split()
    if not words:
        raise ValueError("text is empty; describe the photo to find, as in 'a red dress'.")
    normalised = " ".join(words)
    if len(words) > MAX_TOKENS or len(normalised) > MAX_CHARACTERS:
        raise _make_length_error(f"{len(words):,} words and {len(normalised):,} characters")
    return normalised


def run_image_encoder(images: Sequence[Image], *, model: str | Path = MODEL) -> Floats:
    """Run the image encoder in batches, without looking for precomputed embeddings."""
    network = load_network(model)

    def preprocess_batch(batch: Sequence[Image]) -> list[Floats]:
        return [preprocess_image(image, model=model) for image in batch]

    return run_batches(images, preprocess_batch, network.get_image_features, network.device)


def run_text_encoder(texts: Sequence[str], *, model: str | Path = MODEL) -> Floats:
    """Run the text encoder in batches, without looking for precomputed embeddings."""
    network = load_network(model)
    # Attention is causal and the output is read at the end token, so padding needs no mask.
    tokenise = partial(tokenise_texts, model=model)
    return run_batches(texts, tokenise, network.get_text_features, network.device)


def preprocess_image(image: Image, *, model: str | Path = MODEL) -> Floats:
    """Resize, centre-crop and standardise an image as `model` specifies, to (3, side, side)."""
    # The processor enlarges before it crops, which would turn a narrow strip into gigabytes.
    size = np.array(image.shape[:2])
    top, left = np.maximum(size - MAX_ASPECT_RATIO * size.min(), 0) // 2
    middle = image[top : size[0] - top, left : size[1] - left]
    processor = load_once(_load_image_processor, model)
    return processor(PIL.Image.fromarray(middle), return_tensors="np")["pixel_values"][0]


def tokenise_texts(texts: Sequence[str], *, model: str | Path = MODEL) -> Integers:
    """Return the texts' token IDs, padded with the end token to shape (text_count, length)."""
    tokeniser = load_once(_load_tokeniser, model)
    rows = tokeniser(list(texts), verbose=False)["input_ids"]
    length = max(map(len, rows))
    if length - 2 > MAX_TOKENS:
        raise _make_length_error(f"{length - 2} tokens")
    return np.array([row + row[-1:] * (length - len(row)) for row in rows])


def load_network(model: str | Path = MODEL) -> Any:
    """Return the torch module of `model`, which is loaded once per process."""
    return load_once(_load_network, model)


def _load_network(model: str) -> Any:
    with open_model(model, MODEL, _REQUIRED_FILES) as transformers:
        network = load_weights(transformers, model)
    if network.config.model_type != "clip":
        raise ValueError(
            f"Expected a CLIP model such as {MODEL}, got {model!r}, "
            f"which is a {network.config.model_type} model."
        )
    return network


def _load_image_processor(model: str) -> Any:
    with open_model(model, MODEL, _REQUIRED_FILES) as transformers:
        return transformers.CLIPImageProcessorPil.from_pretrained(model)


def _load_tokeniser(model: str) -> Any:
    with open_model(model, MODEL, _REQUIRED_FILES) as transformers:
        tokeniser = transformers.CLIPTokenizer.from_pretrained(model, split_special_tokens=True)
        if len(tokeniser) <= len(tokeniser.all_special_tokens):  # transformers raises no error
            raise FileNotFoundError("tokenizer.json")
        return tokeniser


def _make_length_error(actual: str) -> ValueError:
    return ValueError(
        f"text is too long: CLIP reads at most {MAX_TOKENS} tokens (about 60 words), "
        f"got {actual}; shorten it."
    )
