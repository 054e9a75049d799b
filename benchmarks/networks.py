"""Indexing with CLIP and DINOv2, against the loop that the models' documentation shows.

``python -m benchmarks.networks PHOTOS`` prints CLIP's scores on a collection instead.
"""

import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image

import cbirlib as cbir
from benchmarks.timing import Row, measure_best_ms, use_empty_cache
from cbirlib.descriptors import clip, dinov2, networks
from cbirlib.evaluation.metrics import average_precision

PHOTO_COUNT = 17


def run(corel: Path) -> Iterator[Row]:
    transformers = networks.import_transformers()
    import torch

    torch.set_num_threads(1)
    photos = cbir.load_collection(corel).subset(range(0, 50 * PHOTO_COUNT, 50))
    clip_network = transformers.CLIPModel.from_pretrained(clip.MODEL)
    peers = {
        "clip": (
            transformers.CLIPImageProcessorPil.from_pretrained(clip.MODEL),
            clip_network.get_image_features,
        ),
        "dinov2": (
            transformers.BitImageProcessorPil.from_pretrained(dinov2.MODEL),
            transformers.AutoModel.from_pretrained(dinov2.MODEL),
        ),
    }
    for method, (processor, forward) in peers.items():
        ours, theirs = measure_best_ms(
            partial(_build_uncached_index, photos, method),
            partial(_run_documented_loop, photos, processor, forward),
            repeats=2,
            clock=time.process_time,
            per=len(photos),
        )
        yield Row(f"Index a photo, {method}", "transformers, one photo at a time", ours, theirs, 1)


def _build_uncached_index(photos: cbir.Collection, method: str) -> None:
    with use_empty_cache():
        cbir.build_index(photos, method, jobs=1)


def _run_documented_loop(photos: cbir.Collection, processor: Any, forward: Any) -> None:
    import torch

    with torch.inference_mode():
        for path in photos.paths:
            forward(**processor(images=PIL.Image.open(path), return_tensors="pt"))


def print_scores(source: str) -> None:
    for rerank in (False, True):
        index = cbir.build_index(source, "clip", rerank=rerank)
        scores = {}
        for label in np.unique(np.asarray(index.photos.labels)).tolist():
            hits = index.search(text=f"a photo of {label}", n=len(index))
            scores[label] = average_precision(hits.labels == label)
        image_score, text_score = cbir.evaluate(index).score("mAP"), np.mean([*scores.values()])
        print(f"rerank={rerank}: mAP {image_score:.3f} by image, {text_score:.3f} by class name")
        print(", ".join(f"{label} {score:.2f}" for label, score in scores.items()))


if __name__ == "__main__":
    print_scores(sys.argv[1])
