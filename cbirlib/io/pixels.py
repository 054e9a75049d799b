"""Convert a decoded image to upright 8-bit sRGB, composited over white."""

import io
from functools import lru_cache

import numpy as np
import PIL.Image
from PIL import ExifTags, ImageCms
from PIL.Image import Transpose

from cbirlib._utils.validation import check_image

_TRANSPOSITIONS = {
    2: Transpose.FLIP_LEFT_RIGHT,
    3: Transpose.ROTATE_180,
    4: Transpose.FLIP_TOP_BOTTOM,
    5: Transpose.TRANSPOSE,
    6: Transpose.ROTATE_270,
    7: Transpose.TRANSVERSE,
    8: Transpose.ROTATE_90,
}


def convert_to_srgb(image: PIL.Image.Image) -> PIL.Image.Image:
    """Return the image in mode RGB, with its orientation, ICC profile and alpha applied."""
    image.load()
    transposition, profile = _get_transposition(image), image.info.get("icc_profile")
    colour, alpha = _split_alpha(image)
    if isinstance(profile, bytes) and (transform := _build_srgb_transform(profile, colour.mode)):
        colour = transform.apply(colour)
    if colour.mode != "RGB":
        colour = colour.convert("RGB")
    if alpha is not None:
        colour = PIL.Image.composite(colour, PIL.Image.new("RGB", colour.size, "white"), alpha)
    return colour if transposition is None else colour.transpose(transposition)


def is_upright_srgb(image: PIL.Image.Image) -> bool:
    """Return whether an RGB image has no orientation or ICC profile that changes its pixels."""
    profile = image.info.get("icc_profile")
    is_srgb = not isinstance(profile, bytes) or _build_srgb_transform(profile, "RGB") is None
    return is_srgb and _get_transposition(image) is None


def _get_transposition(image: PIL.Image.Image) -> Transpose | None:
    # ImageOps.exif_transpose also rewrites the tags, and fails on damage in unrelated ones.
    try:
        return _TRANSPOSITIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged tags raise errors of many kinds; the pixels are still good
        return None


def _split_alpha(image: PIL.Image.Image) -> tuple[PIL.Image.Image, PIL.Image.Image | None]:
    """Return the colours in mode L, RGB or CMYK, and the alpha channel if there is one."""
    key_colour = image.info.get("transparency")
    if image.mode.startswith(("I", "F")):  # Pillow's convert clips these at 255
        values = np.asarray(image)
        if image.mode == "I" and (image.format == "PPM" or values.max() > 255):
            values = values.clip(0, 65535).astype(np.uint16)
        alpha = None if key_colour is None else PIL.Image.fromarray(values != key_colour)
        return PIL.Image.fromarray(check_image(values)[..., 0]), alpha
    if isinstance(key_colour, tuple) and max(key_colour) > 255:  # Pillow leaves it at 16 bits
        image = image.copy()
        image.info["transparency"] = tuple(value >> 8 for value in key_colour)

    grey = image.mode in ("1", "L", "LA", "La")
    if image.has_transparency_data:
        image = image.convert("LA" if grey else "RGBA")
        return image.convert("L" if grey else "RGB"), image.getchannel("A")
    if image.mode in ("L", "RGB", "CMYK"):
        return image, None
    return image.convert("L" if grey else "RGB"), None


@lru_cache(maxsize=64)
def _build_srgb_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """Return the transform from an ICC profile, or None if it is invalid or the identity."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except OSError, ImageCms.PyCMSError:  # viewers ignore such a profile too
        return None
    if mode == "RGB":  # most profiles are some maker's sRGB, and converting takes time
        cube = np.mgrid[0:256:17, 0:256:17, 0:256:17].reshape(3, 64, 64).T.astype(np.uint8)
        converted = np.asarray(transform.apply(PIL.Image.fromarray(cube)), dtype=int)
        if np.abs(converted - cube).max() <= 1:
            return None
    return transform
