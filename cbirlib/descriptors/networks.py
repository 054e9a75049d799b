"""Load and run pretrained networks. This module imports the `deep` extra when first called."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import batched
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from cbirlib._utils.typing import Floats

BATCH_SIZE = 16

_load_lock = threading.RLock()


class MissingExtraError(ImportError):
    """An embedding is not precomputed, and torch or transformers is not installed."""


class ModelLoadError(OSError):
    """A model could not be downloaded, or its files are missing or damaged."""


def import_transformers() -> ModuleType:
    """Import torch and transformers and return the latter, or raise `MissingExtraError`."""
    # Torch's threads otherwise spin as they wait, which is several times slower on a shared server.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if sys.platform == "darwin":
        # The wheels of torch and faiss each bundle a libomp there. The second aborts when it loads,
        # unless duplicates are allowed, and may crash when it starts threads.
        os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "True")
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    try:
        import torch  # noqa: F401
        import transformers
    except ImportError as error:
        raise MissingExtraError(
            "This needs the neural network, because only the built-in photos and the lessons' "
            "prompts have precomputed embeddings. Install the deep extra with "
            "`python start.py install deep` or `python -m pip install torch transformers`, and "
            "then restart the kernel."
        ) from error
    return transformers


@contextmanager
def open_model(model: str, default_model: str, required_files: str) -> Iterator[ModuleType]:
    """Yield transformers with its progress bars disabled, and explain a failure to load `model`."""
    transformers = import_transformers()
    from safetensors import SafetensorError

    previous_hook = transformers.logging.set_tqdm_hook(
        lambda bar, args, options: bar(*args, **options | {"disable": True})
    )
    try:
        yield transformers
    except (OSError, SafetensorError, ValueError) as error:
        raise ModelLoadError(
            f"Could not load the model {model!r} from a directory or the Hugging Face hub; go "
            f"online for the first run, or copy {required_files} from "
            f"https://huggingface.co/{default_model} to a directory and pass that as the model."
        ) from error
    finally:
        transformers.logging.set_tqdm_hook(previous_hook)


def load_once[T](loader: Callable[[str], T], model: str | Path) -> T:
    """Return `loader(model)`, which is called once per process however many threads ask."""
    with _load_lock:
        return _call_cached(loader, os.path.expanduser(model))  # noqa: PTH111


def load_weights(transformers: ModuleType, model: str) -> Any:
    """Load a network in float32, onto a GPU if torch finds one. It executes no downloaded code."""
    import torch

    network = transformers.AutoModel.from_pretrained(
        model, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
    )
    return network.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")


def run_batches[T](
    inputs: Sequence[T], preprocess: Callable[[Sequence[T]], Any], forward: Any, device: Any
) -> Floats:
    """Return `forward(preprocess(batch)).pooler_output` for all inputs, as unit-length rows."""
    import torch

    outputs = []
    for batch in batched(inputs, BATCH_SIZE, strict=False):
        tensor = torch.from_numpy(np.asarray(preprocess(batch)))
        with _get_inference_semaphore(), torch.inference_mode():
            outputs.append(forward(tensor.to(device)).pooler_output.cpu().numpy())
    embeddings = np.concatenate(outputs)
    return embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)


@cache
def _call_cached(loader: Callable[[str], Any], model: str) -> Any:
    return loader(model)


@cache
def _get_inference_semaphore() -> threading.Semaphore:
    """Limit concurrent forward passes, because each already uses torch's whole thread pool."""
    import torch

    return threading.Semaphore(max(1, (os.process_cpu_count() or 1) // torch.get_num_threads()))
