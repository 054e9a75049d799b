"""Draw keypoints, match lines and outlines on photos, quickly enough to follow a slider."""

from collections.abc import Mapping

import numpy as np
import PIL.Image
from PIL.ImageDraw import ImageDraw

from cbirlib._utils.typing import Floats, Image

INLIER_COLOUR = "#F0E442"
OUTLIER_COLOUR = "#56B4E9"
OUTLINE_COLOUR = "#FFFFFF"
PANEL_SIDE = 450
"""Each photo is drawn in a square of this many pixels, about 1.5 times its displayed size."""
GAP = 12
MAX_LINE_COUNT = 1000
DESCRIPTOR_SPAN = 6
"""The side of the square that OpenCV describes, in keypoint diameters."""


def draw_keypoints(image: Image, keypoints: Floats) -> Image:
    """Return the photo with a circle for each keypoint's size and a radius for its orientation.

    `keypoints` has shape (n, 4), as from `extract_root_sift`.
    """
    panel, scale = _make_panel(image)
    pen = ImageDraw(panel)
    for x, y, diameter, degrees in keypoints.tolist():
        centre, radius, angle = scale * np.array([x, y]), scale * diameter, np.radians(degrees)
        tip = centre + radius * np.array([np.cos(angle), np.sin(angle)])
        pen.circle(centre.tolist(), radius, outline=INLIER_COLOUR, width=2)
        pen.line([*centre, *tip], fill=INLIER_COLOUR, width=2)
    return np.asarray(panel)


def draw_matches(
    images: tuple[Image, Image],
    lines: Mapping[str, tuple[Floats, Floats]],
    outlines: tuple[Floats, Floats] | None = None,
) -> Image:
    """Return two photos side by side, joined by a line for each match.

    Parameters
    ----------
    images
        The left and the right photo.
    lines
        For each colour, the matches' (x, y) in the two photos, each of shape (n, 2).
    outlines
        A polygon in each photo, of shape (n_vertices, 2).
    """
    panels, scales = zip(*map(_make_panel, images, strict=True), strict=True)
    for panel, scale, polygon in zip(panels, scales, outlines or (), strict=False):
        vertices = (scale * np.vstack([polygon, polygon[:2]])).ravel().tolist()
        for colour, width in ("black", 7), (OUTLINE_COLOUR, 3):
            ImageDraw(panel).line(vertices, fill=colour, width=width, joint="curve")
    offset = panels[0].width + GAP
    size = offset + panels[1].width, max(panel.height for panel in panels)
    canvas = PIL.Image.new("RGB", size, "white")
    canvas.paste(panels[0])
    canvas.paste(panels[1], (offset, 0))
    pen = ImageDraw(canvas)
    for colour, (source, target) in lines.items():
        segments = np.hstack([scales[0] * source, scales[1] * target + (offset, 0)])
        for segment in segments[:MAX_LINE_COUNT].tolist():
            pen.line(segment, fill=colour, width=2 if len(segments) < 40 else 1)
            for end in segment[:2], segment[2:]:
                pen.circle(end, 3, fill=colour, outline="black")
    return np.asarray(canvas)


def crop_patch(image: Image, keypoint: Floats, side: int) -> Image:
    """Return the square that a SIFT keypoint's descriptor covers, upright, of `side` pixels."""
    x, y, diameter, degrees = keypoint.tolist()
    step, half = DESCRIPTOR_SPAN * diameter / side, side / 2
    cos, sin = step * np.cos(np.radians(degrees)), step * np.sin(np.radians(degrees))
    matrix = cos, -sin, x + 0.5 - half * (cos - sin), sin, cos, y + 0.5 - half * (sin + cos)
    photo, affine = PIL.Image.fromarray(image), PIL.Image.Transform.AFFINE
    return np.asarray(photo.transform((side, side), affine, matrix, PIL.Image.Resampling.BICUBIC))


def _make_panel(image: Image) -> tuple[PIL.Image.Image, float]:
    """Return the photo resized to PANEL_SIDE and dimmed, and the scale factor."""
    scale = PANEL_SIDE / max(image.shape[:2])
    size = max(round(scale * image.shape[1]), 1), max(round(scale * image.shape[0]), 1)
    dimmed = PIL.Image.fromarray(image - image // 6)
    return dimmed.resize(size, PIL.Image.Resampling.BILINEAR), scale
