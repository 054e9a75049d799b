"""Encoders of global descriptors: bin selection and whitening."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cbirlib._utils.normalisation import normalise_l1
from cbirlib._utils.typing import Floats
from cbirlib.retrieval.stages import FitContext, Stage
from cbirlib.selection import best_bins
from cbirlib.whitening import apply_whitening, fit_whitening

WHITENING_SAMPLE_SIZE = 2000
_BATCH_SIZE = 1024


@dataclass
class BinSelector(Stage):
    """Keeps the fraction `keep` of the bins that best separate the classes."""

    keep: float

    def fit(self, features: Floats, context: FitContext) -> None:
        if not self.state:
            labels = require_labels(context.method.name, context.labels)
            is_labelled = labels != ""
            self.state["bins"] = best_bins(
                features[is_labelled], labels[is_labelled], keep=self.keep
            )

    def transform(self, features: Floats) -> Floats:
        return features[:, self.state["bins"]]


@dataclass
class Whitener(Stage):
    """PCA whitening to unit vectors. `use_roots` first takes a histogram's square root."""

    use_roots: bool = False

    def fit(self, features: Floats, context: FitContext) -> None:
        if not self.state:
            fitted = fit_whitening(
                self._preprocess(features[context.sample(WHITENING_SAMPLE_SIZE)])
            )
            self.state.update(zip(("mean", "components", "factors"), fitted, strict=True))

    def transform(self, features: Floats) -> Floats:
        # Computing in float64 and rounding to float32 removes the dependence of a matrix
        # product's rounding on the row's position, so identical photos stay identical.
        whitened = np.empty(features.shape, dtype=np.float32, order="F")
        for start in range(0, len(features), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            whitened[batch] = apply_whitening(self._preprocess(features[batch]), **self.state)
        return whitened

    def _preprocess(self, features: Floats) -> Floats:
        rows = features.astype(float, order="C")
        return np.sqrt(normalise_l1(rows)) if self.use_roots else rows


def require_labels(method_name: str, labels: NDArray[np.str_] | None) -> NDArray[np.str_]:
    """Return the labels that a method selects its bins on, or raise if there are none."""
    if labels is None:
        raise ValueError(
            f"The method {method_name} selects its bins on class labels, and these photos have "
            "none; use regions-all or area-all, or put each class in its own subdirectory."
        )
    return labels
