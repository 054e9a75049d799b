"""Image embeddings learned by a neural network. Taught in lesson 13.

DINOv2 (Oquab et al., 2023) is a vision transformer that was trained without labels to give two
views of one photo the same vector. The built-in photos' embeddings are precomputed; other photos
need the `deep` extra.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
import PIL.ImageOps
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Floats, Image
from cbirlib._utils.validation import check_image
from cbirlib.descriptors.networks import load_once, load_weights, open_model, run_batches
from cbirlib.descriptors.precomputed import find_image_embedding, find_or_compute

MODEL = "facebook/dinov2-small"

# The network expects what it was tested on: the central 224 × 224 of a photo whose short side
# is 256, with each channel standardised by its mean and deviation over ImageNet.
SIDE = 224
MARGIN = (1 - SIDE / 256) / 2
MEAN = np.array([0.485, 0.456, 0.406], dtype=np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], dtype=np.float32)


def dinov2_features(image: ArrayLike, *, model: str | Path = MODEL) -> Floats:
    """Return the DINOv2 embedding of an image.

    Parameters
    ----------
    image
        Pixels of shape (height, width, 3).
    model
        A DINOv2 model's name on the Hugging Face hub, or a directory that holds its
        ``config.json`` and ``model.safetensors``. The default is an 88 MB download, made once.

    Returns
    -------
    A unit vector, of shape (384,) for the default model.

    Examples
    --------
    >>> from cbirlib import load_collection
    >>> dinov2_features(load_collection("starter").image(0)).shape
    (384,)
    """
    return embed_images([image], model=model)[0]


def embed_images(images: Sequence[ArrayLike], *, model: str | Path = MODEL) -> Floats:
    """Return `dinov2_features` of each image, with shape (image_count, dimension)."""
    find = partial(find_image_embedding, "dinov2") if model == MODEL else None
    pixels = [check_image(image) for image in images]
    return find_or_compute(pixels, find, partial(run_image_encoder, model=model))


def run_image_encoder(images: Sequence[Image], *, model: str | Path = MODEL) -> Floats:
    """Run the network on the images in batches, without looking for precomputed embeddings."""
    network = load_network(model)
    return run_batches(images, lambda batch: [*map(network_input, batch)], network, network.device)


def network_input(image: ArrayLike) -> Floats:
    """Return the standardised central crop that the network takes.

    Parameters
    ----------
    image
        Pixels of shape (height, width, 3).

    Returns
    -------
    A float32 array of shape (3, 224, 224).

    Examples
    --------
    >>> network_input(np.ones((30, 40, 3)))[:, 0, 0].round(2)
    array([2.25, 2.43, 2.64], dtype=float32)
    """
    photo = PIL.Image.fromarray(check_image(image))
    square = PIL.ImageOps.fit(photo, (SIDE, SIDE), PIL.Image.Resampling.BICUBIC, bleed=MARGIN)
    standardised = (np.asarray(square, dtype=np.float32) / 255 - MEAN) / DEVIATION
    return np.ascontiguousarray(standardised.transpose(2, 0, 1))


def load_network(model: str | Path = MODEL) -> Any:
    """Return the torch module of `model`, which is loaded once per process."""
    return load_once(_load_network, model)


def _load_network(model: str) -> Any:
    with open_model(model, MODEL, "config.json and model.safetensors") as transformers:
        network = load_weights(transformers, model)
    if not network.config.model_type.startswith("dinov2"):
        raise ValueError(
            f"Expected a DINOv2 model such as {MODEL}, got {model!r}, "
            f"which is a {network.config.model_type} model."
        )
    return network
