"""The ablation of `instance`: ``python -m cbirlib.studies.instance [PHOTOS GROUND_TRUTH]``."""

import sys
from collections.abc import Iterator
from copy import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection
from cbirlib.evaluation.runner import evaluate
from cbirlib.retrieval.building import build_index
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.local.verification import GeometricVerification
from cbirlib.studies.pasting import PastedQueries
from cbirlib.studies.relighting import relight_photos

PASTED_TRIAL_COUNT = 50
_VERIFICATION = "reranker0/"


def iterate_ablations(full: Index) -> Iterator[tuple[str, Index]]:
    """Yield an `instance` index without each of its parts in turn.

    All but the last keep the shortlists and evidence of `full`, to save verifying again.
    """
    method, (verification, diffusion, precedence) = full.method, full.method.rerankers
    assert isinstance(verification, GeometricVerification)
    state = {
        key: array for key, array in full.pipeline.state.items() if key.startswith(_VERIFICATION)
    }

    for name, changes, columns in (
        ("the ASMK shortlist", {"local_count": 0}, np.s_[verification.local_count :]),
        ("the colour shortlist", {"global_count": 0}, np.s_[: verification.local_count]),
    ):
        keys = f"{_VERIFICATION}shortlists", f"{_VERIFICATION}evidence"
        shortened = state | {key: state[key][:, columns] for key in keys}
        ablated = replace(
            method, rerankers=(replace(verification, **changes), diffusion, precedence)
        )
        yield name, Index(full.photos, ablated, full.features, state=shortened)
    unit_exponent = state | {f"{_VERIFICATION}exponent": np.ones(1, np.float32)}
    yield "the fitted exponent", Index(full.photos, method, full.features, state=unit_exponent)
    yield "verification", Index(full.photos, replace(method, rerankers=(diffusion,)), full.features)
    for name, ablated in (
        ("diffusion", replace(method, rerankers=(verification, precedence))),
        ("verified first", replace(method, rerankers=(verification, diffusion))),
    ):
        yield name, Index(full.photos, ablated, full.features, state=state)
    yield "the correlogram", build_index(full.photos, replace(method, parts=method.parts[::2]))


def iterate_indexes(photos: Collection) -> Iterator[tuple[str, Index]]:
    """Yield the index of `instance`, its ablations, and the other methods' indexes."""
    yield "`instance`", (full := build_index(photos, "instance"))
    yield from ((f"without {name}", index) for name, index in iterate_ablations(full))
    yield from (
        (f"`{name}`", build_index(photos, name)) for name in ("bovw", "vlad", "asmk", "ensemble")
    )


def print_ablation(photos: Collection, pasted: PastedQueries | None = None) -> None:
    """Print each index's mAP, and how often a pasted object's source is in its top 5."""
    for name, index in iterate_indexes(photos):
        rate = "" if pasted is None else f", pasted {np.mean(pasted.rank_sources(index) <= 5):.2f}"
        print(f"{name}: mAP {evaluate(index).score('mAP'):.3f}{rate}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print_ablation(photos := load_collection(sys.argv[1], ground_truth=sys.argv[2]))
    else:
        photos, scenes = load_collection("cartons"), load_collection("starter")
        print_ablation(photos, PastedQueries(photos, scenes, PASTED_TRIAL_COUNT))
    print("With half of the photos at night:")
    with TemporaryDirectory() as directory:
        print_ablation(relight_photos(photos, Path(directory)))
