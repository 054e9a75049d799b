"""Visualisations of what each standard descriptor extracts from a photo."""

from collections.abc import Callable

import numpy as np
import PIL.Image
from matplotlib.colors import hsv_to_rgb
from numpy.typing import ArrayLike

from cbirlib._utils.typing import Booleans, Floats, Image
from cbirlib._utils.validation import check_image
from cbirlib.binning import colour_bins
from cbirlib.charts import compute_hsv_bin_colours
from cbirlib.descriptors import cedd, cld, correlogram, fcth, lbp, scd, tamura
from cbirlib.teaching.panels import Picture

FUZZY_COLOURS = hsv_to_rgb(
    [(0, 0, 1), (0, 0, 0.55), (0, 0, 0)]
    + [
        (hue / 360, *tone)
        for hue in (0, 28, 56, 115, 180, 225, 300)
        for tone in ((0.35, 0.95), (0.9, 0.95), (0.7, 0.45))
    ]
)
"""A swatch for each of the 24 fuzzy colours."""

_Y, _X = np.indices((7, 7)) - 3
_BLANK, _DOT, _HORIZONTAL, _VERTICAL = _X > 3, _X**2 + _Y**2 <= 2, _Y == 0, _X == 0
_CEDD_MARKS = np.array([_BLANK, _DOT, _HORIZONTAL, _VERTICAL, _X == -_Y, _X == _Y])
_DIRECTION_MARKS = np.array([_BLANK, _HORIZONTAL, _VERTICAL, _HORIZONTAL | _VERTICAL])
_FCTH_MARKS = np.concatenate([_DIRECTION_MARKS, _DIRECTION_MARKS | _DOT])


def resize_nearest(small: ArrayLike, reference: Image) -> Image:
    """Resize `small` to the size of `reference`, by nearest-neighbour interpolation."""
    picture = PIL.Image.fromarray(check_image(small))
    return np.asarray(picture.resize(reference.shape[1::-1], PIL.Image.Resampling.NEAREST))


def draw_thumbnail(image: Image) -> Image:
    """The 8 × 8 thumbnail that CLD starts from."""
    return resize_nearest(_convert_to_rgb(cld.compute_thumbnail(image)), image)


def reconstruct_layout(image: Image, luma: int, chroma: int) -> Image:
    """The thumbnail, rebuilt from nothing but CLD's codes."""
    codes = cld.colour_layout(image, luma=luma, chroma=chroma)
    dct = np.zeros((3, 64))
    for channel, part in enumerate(np.split(codes, [luma, luma + chroma])):
        # Invert each quantiser, at the centre of a code's range.
        means, mean_codes = cld.CHROMA_DC if channel else cld.LUMA_DC
        steps = 8 * (part[1:] - 16)
        coefficients = np.sign(steps) * np.interp(np.abs(steps), cld.AC[1], cld.AC[0])
        dct[channel, 0] = 8 * np.interp(part[0] + 0.5, mean_codes, means)
        dct[channel, cld.ZIGZAG[1 : len(part)]] = coefficients if channel else 2 * coefficients
    return resize_nearest(
        _convert_to_rgb(cld.COSINES.T @ dct.reshape(3, 8, 8) @ cld.COSINES), image
    )


def _convert_to_rgb(ycbcr: Floats) -> Floats:
    from skimage.color import ycbcr2rgb

    return ycbcr2rgb(np.moveaxis(ycbcr, 0, -1)).clip(0, 1)


def _draw_cld(image: Image) -> dict[str, Image]:
    return {"rebuilt from 21 bytes": reconstruct_layout(image, cld.LUMA, cld.CHROMA)}


def _draw_scd(image: Image) -> dict[str, Image]:
    # From (value, saturation, hue) to the course's order of bins.
    histogram = scd.compute_mpeg7_histogram(image).reshape(4, 4, 16).T.ravel()
    stripes = np.searchsorted(histogram.cumsum(), (np.arange(256) + 0.5) / 256)
    strip = compute_hsv_bin_colours((16, 4, 4))[stripes][None]
    return {"how much of each colour": resize_nearest(strip, image)}


def _draw_blocks(
    image: Image, textures: Floats, colours: Floats, marks: Booleans
) -> dict[str, Image]:
    drawing = ~np.block([list(row) for row in marks[textures.argmax(axis=0)]])
    return {
        "each block's colour name": resize_nearest(FUZZY_COLOURS[colours.argmax(axis=0)], image),
        "each block's texture": resize_nearest(drawing, image.repeat(2, 0).repeat(2, 1)),
    }


def _draw_cedd(image: Image) -> dict[str, Image]:
    return _draw_blocks(image, *cedd.compute_cedd_blocks(image), _CEDD_MARKS)


def _draw_fcth(image: Image) -> dict[str, Image]:
    return _draw_blocks(image, *fcth.compute_fcth_blocks(image), _FCTH_MARKS)


def _draw_jcd(image: Image) -> dict[str, Image]:
    (colours, cedd_textures), (_, fcth_textures) = (
        _draw_cedd(image).values(),
        _draw_fcth(image).values(),
    )
    return {
        "each block's colour name": colours,
        "CEDD's textures": cedd_textures,
        "FCTH's textures": fcth_textures,
    }


def _draw_tamura(image: Image) -> dict[str, Image]:
    features = tamura.tamura_features(image)
    height, width = image.shape[:2]
    y, x = np.ogrid[:height, :width]
    y, x = y - height // 2, x - width // 2
    direction = np.rint(np.arctan2(y, x) * 16 / np.pi).astype(int) % 16
    radii = min(height, width) / 2 * features[2:] / (features[2:].max() or 1)
    return {
        "grain: dark where fine": check_image(
            (np.log2(tamura.compute_coarseness_map(image), dtype=float) - 1) / 4
        ),
        "edges in each direction": check_image(np.hypot(x, y) > radii[direction]),
    }


def _draw_correlogram(image: Image) -> dict[str, Image]:
    bin_indices = colour_bins(image, space="hsv", bins=correlogram.BINS)
    probabilities = correlogram.auto_correlogram(image, radii=[3])
    return {
        "in 64 colours": compute_hsv_bin_colours(correlogram.BINS)[bin_indices],
        "white if the colour clumps": check_image(probabilities[bin_indices]),
    }


def _draw_lbp(image: Image) -> dict[str, Image]:
    return {
        f"codes at {name} size": resize_nearest(lbp.lbp_codes(image, scale=scale), image)
        for name, scale in (("full", 0), ("quarter", 2))
    }


VIEWS: dict[str, Callable[[Image], dict[str, Image]]] = {
    "cld": _draw_cld,
    "scd": _draw_scd,
    "cedd": _draw_cedd,
    "fcth": _draw_fcth,
    "jcd": _draw_jcd,
    "correlogram": _draw_correlogram,
    "tamura": _draw_tamura,
    "lbp": _draw_lbp,
}


def draw_descriptor_view(method: str, image: Image) -> list[Picture]:
    """Return `image` and visualisations of the intermediate results of `method`."""
    views = {"the photo": image} | VIEWS[method](image)
    return [Picture(view, caption, 180) for caption, view in views.items()]
