"""Scale TIFFs of more than 8 bits a sample, which Pillow truncates or cannot decode, to 8 bits."""

import math
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np
import PIL.Image
from numpy.typing import NDArray
from PIL.ExifTags import Base as Tag

_WHITE_IS_ZERO = 0
_ASSOCIATED_ALPHA, _UNASSOCIATED_ALPHA = 1, 2
_MODES = {0: "L", 1: "L", 2: "RGB", 5: "CMYK"}
"""Pillow's mode for each value of the tag PhotometricInterpretation."""


def is_deep_tiff(image: PIL.Image.Image) -> bool:
    """Return whether Pillow opened a grey, RGB or CMYK TIFF of more than 8 bits a sample."""
    tags = getattr(image, "tag_v2", {})
    bit_depth = _get_tag(tags, Tag.BitsPerSample, 1)
    return bit_depth > 8 and tags.get(Tag.PhotometricInterpretation) in _MODES


def read_tiff(file: BinaryIO, max_pixels: int) -> PIL.Image.Image:
    """Decode a TIFF's first page with tifffile, and scale it to 8 bits a sample."""
    import tifffile

    file.seek(0)
    with tifffile.TiffFile(file) as tiff:
        page = tiff.pages.first
        if page.imagelength * page.imagewidth > max_pixels or page.size > 4 * max_pixels:
            raise PIL.Image.DecompressionBombError
        if page.photometric not in _MODES:
            raise NotImplementedError(f"photometric interpretation {int(page.photometric)}")
        # The axes are planes, depth, height, width and interleaved samples.
        samples = np.moveaxis(page.asarray(squeeze=False, maxworkers=1)[:, 0], 0, 2)
        tags = {tag.code: tag.value for tag in page.tags}
    return scale_tiff(samples.reshape(*samples.shape[:2], -1), tags)


def scale_tiff(samples: NDArray[Any], tags: Mapping[int, Any]) -> PIL.Image.Image:
    """Convert samples of shape (height, width, sample_count) to an 8-bit image.

    Examples
    --------
    >>> np.asarray(scale_tiff(np.array([[[0], [819], [4095]]]), {})).tolist()  # 12 bits suffice
    [[0, 51, 255]]
    """
    photometric = _get_tag(tags, Tag.PhotometricInterpretation, 1)
    mode = _MODES[photometric]
    colour, extra = samples[..., : len(mode)], samples[..., len(mode) :]
    pixels = _scale_samples(colour, *_find_range(colour, tags))
    if photometric == _WHITE_IS_ZERO:
        pixels = 255 - pixels
    alpha_type = _get_tag(tags, Tag.ExtraSamples, None)
    if extra.size and mode != "CMYK" and alpha_type in (_ASSOCIATED_ALPHA, _UNASSOCIATED_ALPHA):
        alpha = _scale_samples(extra[..., 0], *_find_range(extra[..., 0], tags))
        pixels = np.dstack([pixels, alpha])
        mode += "a" if alpha_type == _ASSOCIATED_ALPHA else "A"
    image = PIL.Image.frombytes(mode, pixels.shape[1::-1], pixels.tobytes())
    if mode.endswith("a"):
        image = image.convert(mode.upper())
    image.info["icc_profile"] = tags.get(Tag.InterColorProfile)
    image.getexif()[Tag.Orientation] = int(tags.get(Tag.Orientation, 1))
    return image


def _get_tag(tags: Mapping[int, Any], code: int, default: Any) -> Any:
    """Return a tag's value. Of a value for each sample, return the first."""
    values = np.ravel(tags.get(code, ()))
    return values[0].item() if values.size else default


def _find_range(samples: NDArray[Any], tags: Mapping[int, Any]) -> tuple[float, float]:
    """Return the values that stand for black and white: as declared, or else inferred."""
    is_float = samples.dtype.kind == "f"
    low = _get_tag(tags, Tag.SMinSampleValue, _get_tag(tags, Tag.MinSampleValue, 0))
    high = _get_tag(tags, Tag.SMaxSampleValue, _get_tag(tags, Tag.MaxSampleValue, low))
    if low < high < math.inf:
        return low, high
    if (bit_depth := _get_tag(tags, Tag.BitsPerSample, 16)) not in (16, 32, 64):
        return 0, 2**bit_depth - 1
    largest = float(samples.max(initial=0, where=np.isfinite(samples) if is_float else True))
    if is_float and largest <= 1.001:  # resampling overshoots slightly
        return 0, 1
    bit_depth = max(8, round(largest).bit_length())
    return 0, 2 ** (bit_depth + bit_depth % 2) - 1


def _scale_samples(samples: NDArray[Any], low: float, high: float) -> NDArray[np.uint8]:
    scaled = samples.astype(np.float32)
    scaled -= low
    scaled *= 255 / (high - low)
    np.nan_to_num(scaled, copy=False)
    return scaled.clip(0, 255, out=scaled).round(out=scaled).astype(np.uint8)
