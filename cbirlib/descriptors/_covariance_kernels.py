"""The compiled per-pixel features of the covariance descriptor.

Each loop runs over the flattened image and writes few arrays, so that LLVM vectorises it. Arrays
are allocated outside the kernels, which makes them compile much faster.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbirlib._utils.jit import compile_kernel
from cbirlib._utils.typing import Floats
from cbirlib.colour import LINEAR_LIGHT, LINEAR_RGB_TO_XYZ


def compute_feature_rows(
    pixels: NDArray[np.uint32], coordinates: Floats, weights: Floats
) -> Floats:
    """Return 12 colour and derivative features and the `coordinates`, all times `weights`.

    The result has one column for each pixel of rows 1 to ``height - 2``. Derivatives wrap around
    at the first and last pixel of a row, so callers must discard those.
    """
    lab = np.empty((3, pixels.size), np.float32)
    _convert_to_lab(pixels.ravel(), lab[0], lab[1], lab[2])
    features = np.empty((12 + len(coordinates), len(weights)))
    _write_features(lab, pixels.shape[1], coordinates, weights, features)
    return features


def compute_gram_matrix(rows: Floats) -> Floats:
    """Return ``rows @ rows.T`` for a multiple of 3 rows. BLAS is 3 times slower on so few."""
    gram = np.empty((len(rows), len(rows)))
    _write_gram_matrix(rows, gram)
    return gram


@compile_kernel
def _convert_to_lab(
    pixels: NDArray[np.uint32], first: Floats, second: Floats, third: Floats
) -> None:
    """Write the planes of `cbirlib.colour.rgb_to_lab` for packed pixels."""
    f, m = np.float32, LINEAR_RGB_TO_XYZ
    for i in range(len(pixels)):
        first[i] = LINEAR_LIGHT[pixels[i] & 255]
        second[i] = LINEAR_LIGHT[pixels[i] >> 8 & 255]
        third[i] = LINEAR_LIGHT[pixels[i] >> 16 & 255]
    for i in range(len(pixels)):
        r, g, b = first[i], second[i], third[i]
        x = _apply_lab_curve(m[0, 0] * r + m[0, 1] * g + m[0, 2] * b)
        y = _apply_lab_curve(m[1, 0] * r + m[1, 1] * g + m[1, 2] * b)
        z = _apply_lab_curve(m[2, 0] * r + m[2, 1] * g + m[2, 2] * b)
        first[i], second[i], third[i] = f(116) * y - f(16), f(500) * (x - y), f(200) * (y - z)


@partial(compile_kernel, forceinline=True)
def _apply_lab_curve(value: np.float32) -> np.float32:
    # A cube root for values in [0.008, 1.1] that, unlike np.cbrt, vectorises.
    f = np.float32
    root = f(0.44) * np.sqrt(value) + f(0.56) * np.sqrt(np.sqrt(value))  # within 4%
    cube = root * root * root
    root *= (cube + f(2) * value) / (f(2) * cube + value)  # Halley's method
    root -= (root * root * root - value) / (f(3) * root * root)  # Newton's method
    return root if value > f(0.008856) else f(7.787) * value + f(16 / 116)


@compile_kernel
def _write_features(
    lab: Floats, width: int, coordinates: Floats, weights: Floats, features: Floats
) -> None:
    def compress(response: Any) -> Any:  # keeps a few strong edges from dominating the moments
        return 0.8 * np.sqrt(np.abs(np.float32(response)))

    for channel in range(3):
        above, centre, below = lab[channel], lab[channel][width:], lab[channel][2 * width :]
        left, right = lab[channel][width - 1 :], lab[channel][width + 1 :]
        for i in range(len(weights)):
            features[channel, i] = centre[i] * 0.1 * weights[i]
            features[12 + channel, i] = coordinates[channel, i] * weights[i]
        if channel > 0:
            for i in range(len(weights)):
                dx, dy = right[i] - left[i], below[i] - above[i]
                features[8 + channel, i] = compress(0.4 * np.sqrt(dx * dx + dy * dy)) * weights[i]
            continue
        for i in range(len(weights)):
            dx, dy, weight = right[i] - left[i], below[i] - above[i], weights[i]
            features[3, i] = compress(dx) * weight
            features[4, i] = compress(dy) * weight
            features[5, i] = compress((dx + dy) * 0.5**0.5) * weight
            features[6, i] = compress((dx - dy) * 0.5**0.5) * weight
        for i in range(len(weights)):
            twice, weight = centre[i] + centre[i], weights[i]
            features[7, i] = compress(left[i] - twice + right[i]) * weight
            features[8, i] = compress(above[i] - twice + below[i]) * weight
            features[11, i] = (below[i] - above[i]) / 8 * weight


@partial(compile_kernel, fastmath={"reassoc", "contract"})
def _write_gram_matrix(rows: Floats, gram: Floats) -> None:
    for i in range(0, len(rows), 3):
        for j in range(i, len(rows), 3):
            ad = ae = af = bd = be = bf = cd = ce = cf = 0.0
            for p in range(rows.shape[1]):
                a, b, c = rows[i, p], rows[i + 1, p], rows[i + 2, p]
                d, e, f = rows[j, p], rows[j + 1, p], rows[j + 2, p]
                ad, ae, af = ad + a * d, ae + a * e, af + a * f
                bd, be, bf = bd + b * d, be + b * e, bf + b * f
                cd, ce, cf = cd + c * d, ce + c * e, cf + c * f
            totals = (ad, ae, af, bd, be, bf, cd, ce, cf)
            for k in range(9):
                gram[i + k // 3, j + k % 3] = gram[j + k % 3, i + k // 3] = totals[k]
