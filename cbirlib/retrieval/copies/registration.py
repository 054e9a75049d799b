"""Refine a transform between two photos to a fraction of a pixel, and compare them block by block.

The refinement is Lucas and Kanade's, with a separate gain and offset for each block, so that it
ignores recolouring. Blocks that do not correlate, such as those under a caption, have no weight.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
lazy import cv2

from cbirlib._utils.typing import Booleans, Floats, Image
from cbirlib.descriptors.copy_features import find_content_box, resize_by_factor

BLOCK_SIDE = 8
DETAILED_ENERGY = 6
"""A mean squared gradient, in (levels per pixel)², that JPEG artefacts stay below."""
MIN_OVERLAP = 0.3
MAX_ZOOM = 5
_PADDING_INSET = 0.025
_MAX_ITERATIONS = 5
_CONVERGED_STEP = 0.1
_MIN_FITTED_CORRELATION = 0.6
_MIN_FITTED_BLOCKS = 4
_EDIT_PARAMETER_COUNT = 5


@dataclass(frozen=True)
class PreparedPhoto:
    """A photo, with what every comparison needs of it."""

    image: Image
    planes: Image
    """Luma, and HSL lightness, which a change of hue preserves; shape (height, width, 2)."""
    box: Floats
    """[[left, top], [right, bottom]] inside any padding, in unit coordinates."""
    side: int
    """The long side, in pixels."""

    @classmethod
    def from_image(cls, image: Image) -> Self:
        """Prepare an image of shape (height, width, 3)."""
        luma = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
        lightness = cv2.cvtColor(image, cv2.COLOR_RGB2HLS)[..., 1]
        side = max(luma.shape)
        box = find_content_box(image)
        # The edge of the padding is the same in any two photos, so it must not count.
        insets = _PADDING_INSET * np.ptp(box, axis=0) * (box != [(0, 0), luma.shape[::-1]])
        return cls(image, np.dstack([luma, lightness]), (box + insets * [[1], [-1]]) / side, side)


class Registration(NamedTuple):
    """Two photos on one grid, and statistics of its blocks in row-major order."""

    planes: tuple[Floats, Floats]
    """Each photo's smoothed planes, of shape (height, width, 2)."""
    is_inside: Booleans
    """Whether each block lies in both photos."""
    correlations: Floats
    """The cosine between the two photos' gradient fields in each block."""
    energies: Floats
    """Each photo's mean squared gradient in each block, at equal contrast; shape (2, n_blocks)."""
    gain: float
    """The typical ratio of the first photo's gradient to the second's."""
    distortion: float
    """The RMS displacement, in grid pixels, that the camera explains and no edit does."""
    uncertainty: float
    """The standard error of the shift in its least certain direction, in grid pixels."""


def register_photos(
    first: PreparedPhoto, second: PreparedPhoto, transform: Floats, grid_side: int
) -> Registration | None:
    """Resample both photos on a grid over the one that shows less, and align them.

    Parameters
    ----------
    transform
        Shape (3, 3), from the unit coordinates of `first` to those of `second`. It must be right
        to within about two grid pixels.
    grid_side
        The grid has at most ``grid_side ** 2`` pixels, and is no finer than either photo.

    Returns
    -------
    The result, or None if the photos overlap too little or too few blocks correlate.
    """
    zoom = np.sqrt(abs(np.linalg.det(transform[:2, :2])))
    first_area, second_area = (np.ptp(photo.box, axis=0).prod() for photo in (first, second))
    if not 1 / MAX_ZOOM**2 < first_area * zoom**2 / second_area < MAX_ZOOM**2:
        return None
    if first_area * zoom**2 > second_area:
        first, second, transform, zoom = second, first, np.linalg.inv(transform), 1 / zoom
    size = np.ptp(first.box, axis=0)
    scale = min(grid_side / np.sqrt(size.prod()), first.side, second.side * zoom)
    shape = (size * scale).astype(int) // BLOCK_SIDE * BLOCK_SIDE
    if shape.min() < 2 * BLOCK_SIDE:
        return None

    # The grid's origin is its centre.
    grid_to_first = np.diag([1 / scale, 1 / scale, 1])
    grid_to_first[:2, 2] = first.box.mean(axis=0)
    grid_to_second = transform @ grid_to_first
    corners = np.indices(shape[::-1] // BLOCK_SIDE).reshape(2, -1)[::-1].T * BLOCK_SIDE
    centres, radius = corners + (BLOCK_SIDE - shape) / 2, shape.max() / 2
    basis = _make_flow_basis(centres / radius)
    fixed = _FixedBlocks(_warp(_reduce(first, scale), scale * grid_to_first, shape))
    reduced, margin = _reduce(second, scale / zoom), (BLOCK_SIDE / 2 - 1) * zoom / scale
    edit = slice(_EDIT_PARAMETER_COUNT)

    for iteration in range(_MAX_ITERATIONS):
        mapped = centres @ grid_to_second[:2, :2].T + grid_to_second[:2, 2]
        is_inside = ((mapped > second.box[0] + margin) & (mapped < second.box[1] - margin)).all(1)
        moving = _warp(reduced, scale / zoom * grid_to_second, shape)
        correlations, energies, hessians, slopes = fixed.compare(moving)
        is_fitted = is_inside & (correlations > _MIN_FITTED_CORRELATION)
        if is_inside.mean() < MIN_OVERLAP or is_fitted.sum() < _MIN_FITTED_BLOCKS:
            return None
        detailed = is_inside & (energies.min(axis=0) > DETAILED_ENERGY)
        if iteration and is_fitted.sum() < detailed.sum() / 2:  # it cannot pass, so stop early
            return None
        inverse_variances = is_fitted / (energies[0] * (1.01 - correlations) + 0.05)
        hessians *= inverse_variances[:, None, None]
        normal = np.tensordot(basis, hessians @ basis, ((0, 1), (0, 1))) + 1e-3 * np.eye(9)
        right = np.tensordot(basis, inverse_variances[:, None] * slopes, ((0, 1), (0, 1)))
        step = np.linalg.solve(normal[edit, edit], right[edit])
        if abs(step).max() < _CONVERGED_STEP:
            break
        stretch_x, stretch_y, turn = step[2:] / radius
        update = [[1 + stretch_x, -turn, step[0]], [turn, 1 + stretch_y, step[1]], [0, 0, 1]]
        grid_to_second = grid_to_second @ update

    unexplained = np.linalg.solve(normal, right)
    unexplained[edit] -= step
    information = np.linalg.eigvalsh(normal[:2, :2]).clip(min=1e-3)
    distortion = np.sqrt(abs(unexplained @ normal @ unexplained) / information.mean())
    gain = np.median(np.sqrt(energies[0] / energies[1])[is_fitted])
    return Registration(
        (fixed.planes, moving),
        is_inside,
        correlations,
        energies * [[1 / gain], [gain]],
        float(gain),
        float(distortion),
        float(information[0] ** -0.5),
    )


def average_blocks(planes: Floats) -> Floats:
    """Return each plane's mean in each block, of shape (n_blocks, 2)."""
    return resize_by_factor(planes, 1 / BLOCK_SIDE).reshape(-1, 2)


class _FixedBlocks:
    """The gradients of the photo that stays still, and the terms that depend on it alone."""

    def __init__(self, planes: Floats) -> None:
        self.planes, self.gradients = planes, differentiate(planes)
        self.means = np.array([average_blocks(gradient) for gradient in self.gradients])
        self.hessians = np.array([self._covary(gradient) for gradient in self.gradients])
        self.energies = np.trace(self.hessians) + (self.means**2).sum(axis=0) + 1e-3
        self.slopes = self._covary(planes)

    def compare(self, moving: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Return each block's correlation, energies, Hessian and slope, in its better plane."""
        (fixed_x, fixed_y), (moving_x, moving_y) = self.gradients, differentiate(moving)
        energies = np.array([self.energies, average_blocks(moving_x**2 + moving_y**2) + 1e-3])
        products = average_blocks(fixed_x * moving_x + fixed_y * moving_y)
        correlations = products / np.sqrt(energies.prod(axis=0))
        slopes = self.slopes - np.sqrt(energies[0] / energies[1]) * self._covary(moving)
        best = ..., np.arange(len(correlations)), correlations.argmax(axis=1)
        return correlations[best], energies[best], self.hessians[best].T, slopes[best].T

    def _covary(self, planes: Floats) -> Floats:
        """Return the covariance with the x and the y gradient, of shape (2, n_blocks, 2)."""
        products = np.array([average_blocks(gradient * planes) for gradient in self.gradients])
        return products - self.means * average_blocks(planes)


def _make_flow_basis(points: Floats) -> Floats:
    """Return the displacement of each point by each parameter, of shape (n_points, 2, 9).

    An edit can shift, stretch and turn: the first five. Moving the camera adds shear and
    perspective, and zooming changes the lens's radial distortion.
    """
    (x, y), zero, one = points.T, np.zeros(len(points)), np.ones(len(points))
    edits = [(one, zero), (zero, one), (x, zero), (zero, y), (-y, x)]
    radial = x * (x * x + y * y), y * (x * x + y * y)
    return np.array([*edits, (y, x), (x * x, x * y), (x * y, y * y), radial]).T


def _reduce(photo: PreparedPhoto, side: float) -> Floats:
    planes = resize_by_factor(photo.planes, side / photo.side).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(planes, (7, 7), 1))


def _warp(planes: Floats, grid_to_pixels: Floats, shape: Floats) -> Floats:
    matrix = grid_to_pixels[:2].copy()
    matrix[:, 2] += matrix[:, :2] @ (1 - shape) / 2 - 0.5  # OpenCV's origin is a pixel's centre
    flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
    return np.asarray(cv2.warpAffine(planes, matrix, shape.tolist(), None, flags, border))


def differentiate(planes: Floats) -> list[Floats]:
    """Return the x and the y gradient, by central differences."""
    return [np.asarray(cv2.Sobel(planes, -1, dx, 1 - dx, ksize=1, scale=0.5)) for dx in (1, 0)]
