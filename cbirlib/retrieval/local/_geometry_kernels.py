"""Compiled loops of geometric verification. `matching.verify_matches` describes the algorithm.

A keypoint's position is the complex number x + iy, so a similarity transform is one complex
factor (scale and rotation) and an offset.
"""

from typing import Any

import numpy as np

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Booleans, Floats, Integers

HYPOTHESIS_COUNT = 30
FACTOR_TOLERANCE = 0.55
"""The relative difference allowed in scale and rotation: about 1.7 times, or 32 degrees."""
POSITION_TOLERANCE = 10.0
"""In pixels, at the geometric mean of the two photos' scales."""
DISTORTION_TOLERANCE = 0.4
"""The extra position error for each pixel of distance from the hypothesis' own match."""
AFFINE_TOLERANCE = 7.0
"""The position error allowed after the affine fit, in the same pixels."""
MIN_AFFINE_MATCHES = 4


@compile_kernel
def _compute_squared_modulus(value: Any) -> Any:
    return value.real * value.real + value.imag * value.imag


@compile_kernel
def _find_similarity_inliers(
    source: Any, target: Any, factors: Any, weights: Floats
) -> tuple[Booleans, Booleans]:
    """Return the best hypothesis' inliers, and the matches that share its scale and rotation."""
    count, scales = len(source), np.sqrt(_compute_squared_modulus(factors))
    masks = np.zeros((2, count), dtype=np.bool_)
    best_masks, best_support = masks.copy(), 0.0
    for anchor in range(min(count, HYPOTHESIS_COUNT)):
        factor, scale, support = factors[anchor], scales[anchor], 0.0
        for i in range(count):
            factor_error = _compute_squared_modulus(factors[i] - factor)
            masks[0, i] = masks[1, i] = factor_error < FACTOR_TOLERANCE**2 * scale * scales[i]
            if masks[1, i]:
                offset = factor * (source[i] - source[anchor])
                limit = POSITION_TOLERANCE**2 * scale
                limit += DISTORTION_TOLERANCE**2 * _compute_squared_modulus(offset)
                masks[0, i] = _compute_squared_modulus(target[i] - target[anchor] - offset) < limit
                support += weights[i] * masks[0, i]
        if support > best_support:
            best_support, best_masks = support, masks.copy()
    return best_masks[0], best_masks[1]


@compile_kernel
def _compute_affine_errors(source: Any, target: Any, weights: Floats) -> Floats:
    """Fit target = a·source + b·conj(source) + c by least squares, and return squared errors."""
    source = source - (weights * source).sum() / weights.sum()
    target = target - (weights * target).sum() / weights.sum()
    spread, skew, direct, mirrored = 1e-3, 0j, 0j, 0j  # the ridge term covers collinear points
    for i in range(len(source)):
        spread += weights[i] * _compute_squared_modulus(source[i])
        skew += weights[i] * source[i] * source[i]
        direct += weights[i] * target[i] * source[i].conjugate()
        mirrored += weights[i] * target[i] * source[i]
    determinant = spread * spread - _compute_squared_modulus(skew)
    a = (spread * direct - skew.conjugate() * mirrored) / determinant
    b = (spread * mirrored - skew * direct) / determinant
    return _compute_squared_modulus(target - a * source - b * np.conj(source))


@compile_kernel
def find_consistent_matches(
    query: Floats, train: Floats, matches: Integers, weights: Floats, cells: Integers
) -> tuple[Booleans, Booleans, float]:
    """Return the similarity inliers, the affine inliers and the evidence.

    `matches` is sorted by falling weight. `cells` is the grid cell of each query keypoint.
    """
    count = len(matches)
    source, target = np.empty(count, np.complex128), np.empty(count, np.complex128)
    factors = np.empty(count, np.complex128)
    for i in range(count):
        a, b = query[matches[i, 0]], train[matches[i, 1]]
        source[i], target[i] = complex(a[0], a[1]), complex(b[0], b[1])
        factors[i] = b[2] / a[2] * np.exp(1j * np.radians(b[3] - a[3]))
    coarse, is_aligned = _find_similarity_inliers(source, target, factors, weights)

    fine = coarse
    if coarse.sum() >= MIN_AFFINE_MATCHES:
        limit = AFFINE_TOLERANCE**2 * np.abs(factors[coarse]).mean()
        for slack in (4, 1, 1):
            if fine.any():
                errors = _compute_affine_errors(source, target, weights * fine)
                fine = is_aligned & (errors < slack * limit)

    cell_weights = np.zeros((2, cells.max() + 1 if count else 0))
    for i in range(count):
        cell = cells[matches[i, 0]]
        cell_weights[0, cell] = max(cell_weights[0, cell], weights[i] * coarse[i])
        cell_weights[1, cell] = max(cell_weights[1, cell], weights[i] * fine[i])
    return coarse, fine, cell_weights.sum() / 2
