"""Decide whether two aligned photos come from one exposure.

Most blocks with detail must agree, which a shared caption or object does not achieve. And the
blocks must align without perspective or lens distortion, which a second exposure adds and editing a
file does not.
"""

from typing import NamedTuple

import numpy as np
lazy import cv2

from cbirlib._utils.typing import Booleans, Floats, Image
from cbirlib.retrieval.copies.registration import (
    BLOCK_SIDE,
    DETAILED_ENERGY,
    PreparedPhoto,
    Registration,
    average_blocks,
    differentiate,
    register_photos,
)

GRID_SIDES = (176, 56)
"""The coarser grid serves photos that are too smooth, or too unequally sharp, for the finer one."""
MAX_UNCERTAINTY = 0.12
"""In grid pixels. Above it there is too little detail to tell two exposures apart."""

FLAT_ENERGY = 0.5
AGREEING_CORRELATION, CONFLICTING_CORRELATION = 0.8, 0.7
MIN_AGREEMENT, FULL_AGREEMENT = 0.5, 0.9
MIN_COVERAGE = 0.58
MIN_AXIS_CORRELATION = 0.6
MAX_REPLACED = 0.2
MAX_DISTORTION = 0.04

_OVERLAY_ENERGY_RATIO = 4
_MAX_SHARPNESS_RATIO = 1.3
_MIN_SIMILARITY = 0.75
_MAX_UNLIKE = 0.2
_MAX_MEAN_ERROR, _MAX_ERROR = 2.5, 24
_SMOOTH_SIDE = 32


class Evidence(NamedTuple):
    """What the blocks of a registration show."""

    is_agreeing: Booleans
    is_conflicting: Booleans
    agreement: float
    """The fraction that agree, of the blocks that agree or conflict."""
    is_copy: bool


def verify_copy(first: PreparedPhoto, second: PreparedPhoto, transform: Floats) -> bool:
    """Return whether `transform`, as for `register_photos`, explains the overlap as an edit."""
    for grid_side in GRID_SIDES:
        registration = register_photos(first, second, transform, grid_side)
        if registration is None:
            break
        if registration.uncertainty <= MAX_UNCERTAINTY:
            if weigh_evidence(registration).is_copy:
                return True
            if registration.energies.max() > DETAILED_ENERGY and _has_same_sharpness(registration):
                return False
    # Any ramp or straight edge is a recoloured crop of any other, so only equal pixels count.
    return _are_nearly_equal(first.image, second.image, transform)


def weigh_evidence(registration: Registration) -> Evidence:
    """Classify the blocks of a registration, and decide whether it shows one exposure."""
    is_inside, correlations = registration.is_inside, registration.correlations
    low, high = np.sort(registration.energies, axis=0)
    is_agreeing = is_inside & (low > FLAT_ENERGY) & (correlations > AGREEING_CORRELATION)
    is_conflicting = is_inside & (high > DETAILED_ENERGY) & (correlations < CONFLICTING_CORRELATION)
    agreeing_count = int(is_agreeing.sum())
    # Padding, a banner or a clipped highlight erases detail, so such a conflict counts half.
    conflict_weight = (is_conflicting * np.where(low > FLAT_ENERGY, 1, 0.5)).sum()
    agreement = float(agreeing_count / max(1, agreeing_count + conflict_weight))
    # Text has more contrast than what it covers. A moved object has about the same.
    replaced_count = (is_conflicting & (high < _OVERLAY_ENERGY_RATIO * low)).sum()
    # Slides with one template agree in few blocks, so few may be replaced.
    max_replaced = MAX_REPLACED * min(1, agreeing_count / is_inside.sum() / MIN_COVERAGE)
    # The less of the overlap agrees, the more exactly that part must align.
    error = registration.uncertainty
    max_distortion = np.interp(
        agreement, (MIN_AGREEMENT, FULL_AGREEMENT), (error / 2, np.hypot(MAX_DISTORTION, error))
    )
    is_copy = (
        agreement >= MIN_AGREEMENT
        and replaced_count <= max_replaced * (agreeing_count + replaced_count)
        and registration.distortion <= max_distortion
        and _has_same_shading(registration, is_agreeing, is_conflicting)
        and _correlate_each_axis(registration, is_agreeing) >= MIN_AXIS_CORRELATION
    )
    return Evidence(is_agreeing, is_conflicting, agreement, bool(is_copy))


def _has_same_sharpness(registration: Registration) -> bool:
    """Return False if one photo is blurred, as by enlarging a thumbnail."""
    is_inside, (first, second) = registration.is_inside, registration.planes
    deviations = [average_blocks(planes)[is_inside].std() + 1 for planes in (first, second)]
    ratio = registration.gain * deviations[1] / deviations[0]
    return bool(1 / _MAX_SHARPNESS_RATIO < ratio < _MAX_SHARPNESS_RATIO)


def _has_same_shading(
    registration: Registration, is_agreeing: Booleans, is_conflicting: Booleans
) -> bool:
    """Compare the gradients of the blocks' means too, which smooth parts of a photo have.

    Two skies with one caption agree in all their detail, and differ only in their shading.
    """
    height, width = np.array(registration.planes[0].shape[:2]) // BLOCK_SIDE
    means = np.array([average_blocks(_erase_strokes(planes)) for planes in registration.planes])
    means *= np.reshape([registration.gain**-0.5, registration.gain**0.5], (2, 1, 1))
    gradients = np.array(np.gradient(means.reshape(2, height, width, 2), axis=(1, 2)))
    energies = (gradients**2).mean(axis=1).sum(axis=0) + 1e-6
    similarities = gradients.prod(axis=1).sum(axis=0) / energies
    is_shaded = registration.is_inside & (energies.max(axis=-1).ravel() > FLAT_ENERGY)
    is_alike = is_shaded & ~is_conflicting & (similarities.max(axis=-1).ravel() > _MIN_SIMILARITY)
    evidence_count = (is_agreeing | is_conflicting | is_shaded).sum()
    max_unlike_count = max(is_alike.sum(), _MAX_UNLIKE * registration.is_inside.sum())
    return bool(
        (is_agreeing | is_alike).sum() >= MIN_COVERAGE * evidence_count
        and (is_shaded & ~is_conflicting & ~is_alike).sum() <= max_unlike_count
    )


def _erase_strokes(planes: Floats) -> Floats:
    """Remove lettering with a median filter."""
    levels = np.rint(planes).clip(0, 255).astype(np.uint8)
    filtered = [cv2.medianBlur(plane, 2 * BLOCK_SIDE + 1) for plane in cv2.split(levels)]
    return np.dstack(filtered).astype(np.float32)


def _correlate_each_axis(registration: Registration, is_agreeing: Booleans) -> float:
    """Return the lower of the x and the y gradients' correlations over the agreeing blocks.

    Two pages of text agree across their lines, which hold most of the energy, but not along them.
    """
    correlations = []
    for first, second in zip(*map(differentiate, registration.planes), strict=True):
        terms = np.array([average_blocks(p) for p in (first * second, first**2, second**2)])
        product, *squares = np.tensordot(is_agreeing / registration.energies.mean(0), terms, (0, 1))
        correlations.append((product / np.sqrt(np.prod(squares, axis=0) + 1e-6)).max())
    return float(min(correlations))


def _are_nearly_equal(first: Image, second: Image, transform: Floats) -> bool:
    """Compare the whole frames in colour, in the quarter turn or reflection nearest `transform`."""
    linear = transform[:2, :2]
    if abs(linear[0, 1]) > abs(linear[0, 0]):
        first, linear = first.swapaxes(0, 1), linear[:, ::-1]
    first = first[:: -1 if linear[1, 1] < 0 else 1, :: -1 if linear[0, 0] < 0 else 1]
    side = min(_SMOOTH_SIDE, *first.shape[:2], *second.shape[:2])
    reduced = [cv2.resize(i, (side, side), interpolation=cv2.INTER_AREA) for i in (first, second)]
    errors = abs(reduced[0].astype(int) - reduced[1])
    return bool(errors.mean() <= _MAX_MEAN_ERROR and errors.max() <= _MAX_ERROR)
