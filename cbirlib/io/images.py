"""Read an image from a file, an upload, a PIL image or an array. Taught in lesson 14."""

# A Path object for every file would be too slow.
# ruff: noqa: PTH111, PTH113, PTH123

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import PIL.Image
import pillow_heif
from numpy.typing import ArrayLike
lazy import imagecodecs

from cbirlib._utils.typing import Image
from cbirlib._utils.validation import check_image, check_integer
from cbirlib.io.jpeg import JPEG_END, read_jpeg_header
from cbirlib.io.pixels import convert_to_srgb, is_upright_srgb
from cbirlib.io.tiff import is_deep_tiff, read_tiff, scale_tiff

type PathLike = str | os.PathLike[str]
type ImageSource = PathLike | bytes | bytearray | memoryview | PIL.Image.Image | ArrayLike

INDEX_MAX_SIDE = 512
"""Indexing and search reduce a photo to this many pixels on its long side."""

MAX_PIXELS = 250_000_000
MAX_UPLOAD_BYTES = 250_000_000
MISSING = "it is missing, or is not an ordinary file"

# A file's content picks its decoder. Pillow has others, and one of them starts Ghostscript.
_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{13}\0\0\0",
    "PPM": rb"P[1-6]\s+(#|\d+\s+\d)",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "WEBP": rb"RIFF....WEBP",
    "AVIF": rb"....ftypavi[fs]",
    "HEIF": rb"....ftyp(he[iv][cxms]|m[is]f1)",
    "JPEG2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
}
_SIGNATURE = re.compile(
    b"|".join(b"(?P<%b>%b)" % (name.encode(), pattern) for name, pattern in _SIGNATURES.items()),
    re.DOTALL,
)
SIGNATURE_BYTES = 32
# Arbitrary scan data, also after each of the eight restart markers.
_JPEG_PADDING = b"".join(bytes(range(254, 0, -3)) + bytes([0xFF, 0xD0 + n % 8]) for n in range(9))
_SMALL_FILE_BYTES = 2**17
_FILTER = PIL.Image.Resampling.BICUBIC
_PIXEL_LIMIT_REASON = (
    f"it has more pixels than the limit of {MAX_PIXELS // 10**6} megapixels; shrink it"
)

pillow_heif.register_heif_opener()
# Pillow's own limit rejects a 200-megapixel phone photo, and its AVIF decoder halves that limit.
if PIL.Image.MAX_IMAGE_PIXELS:
    PIL.Image.MAX_IMAGE_PIXELS = max(PIL.Image.MAX_IMAGE_PIXELS, 2 * MAX_PIXELS)


class UnreadableImageError(OSError, ValueError):
    """The data is not a complete image within the size limits."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"Cannot read {name}: {reason}.")
        self.name, self.reason = name, reason

    def __reduce__(self) -> tuple[type, tuple[str, str]]:  # workers pickle their exceptions
        return type(self), (self.name, self.reason)


def read_image(source: ImageSource, *, max_side: int | None = None) -> Image:
    """Read a photo as a viewer shows it: (height, width, 3) uint8 sRGB, upright, over white.

    Parameters
    ----------
    source
        A path, the bytes of an upload, a PIL image or an array. An animation gives its first
        frame.
    max_side
        Reduce a larger photo to this many pixels on its long side. A JPEG is then decoded at
        reduced size, which is much quicker and changes the pixels slightly.

    Returns
    -------
    A writable array of shape (height, width, 3) and dtype uint8.

    Examples
    --------
    >>> read_image(PIL.Image.new("LA", (800, 600)), max_side=4)[0].tolist()  # all transparent
    [[255, 255, 255], [255, 255, 255], [255, 255, 255], [255, 255, 255]]
    """
    side = MAX_PIXELS if max_side is None else check_integer("max_side", max_side)
    if isinstance(source, str | os.PathLike):
        pixels = read_image_file(str(expand_path(source)), side)
    elif isinstance(source, bytes | bytearray | memoryview):
        if memoryview(source).nbytes > MAX_UPLOAD_BYTES:
            limit = f"it is larger than the limit of {MAX_UPLOAD_BYTES // 10**6} MB; shrink it"
            raise UnreadableImageError("the upload", limit)
        pixels = _decode_file(io.BytesIO(source), "the upload", side)
    elif isinstance(source, PIL.Image.Image):
        with _translate_errors("the PIL image"):
            image = _check_pixel_count(source)
            if image.mode[0] in "IF" and is_deep_tiff(image):
                image = scale_tiff(np.asarray(image)[..., None], image.getexif())
            pixels = _downscale(convert_to_srgb(image), side)
    elif max((pixels := check_image(source)).shape[:2]) > side:
        pixels = _downscale(PIL.Image.fromarray(pixels), side)
    return pixels.copy()


def read_image_file(path: str, side: int = INDEX_MAX_SIDE) -> Image:
    """Return a file's pixels as a read-only array, which saves indexing one copy per image."""
    if not os.path.isfile(path):  # opening a pipe would block
        raise FileNotFoundError(f"There is no image at {path}; give an image file's path.")
    with open(path, "rb", buffering=0) as file:
        # Each system call releases the GIL, so a small file is read whole.
        is_small = os.fstat(file.fileno()).st_size < _SMALL_FILE_BYTES
        with io.BytesIO(file.readall()) if is_small else io.BufferedReader(file) as buffered:
            return _decode_file(buffered, path, side)


def expand_path(path: PathLike) -> Path:
    """Expand `~` in a path. `Path.expanduser` fails on a file called `~1.jpg`."""
    return Path(os.path.expanduser(path))


def identify_format(header: bytes) -> str | None:
    """Return the image format that a file's first `SIGNATURE_BYTES` indicate, if any."""
    return match.lastgroup if (match := _SIGNATURE.match(header)) else None


def open_image(file: BinaryIO) -> PIL.Image.Image:
    """Read only the header of an image file, and check its size."""
    return _check_pixel_count(PIL.Image.open(file, formats=tuple(_SIGNATURES)))


def format_read_error(error: OSError) -> str:
    """Return the reason to list beside a file that `read_image` rejected."""
    if isinstance(error, UnreadableImageError):
        return error.reason
    return (error.strerror or MISSING).lower()


def _decode_file(file: BinaryIO, name: str, side: int) -> Image:
    if not file.seek(0, os.SEEK_END):
        raise UnreadableImageError(name, "the file is empty")
    file.seek(0)
    if (file_format := identify_format(file.read(SIGNATURE_BYTES))) is None:
        reason = "it is not a JPEG, PNG, HEIC, WebP, AVIF, TIFF, GIF, BMP, PPM or JPEG 2000 image"
        raise UnreadableImageError(name, reason)
    with _translate_errors(name):
        if file_format == "TIFF":
            return _decode_tiff(file, side)
        if file_format != "JPEG":  # HEIF's draft() would decode an embedded thumbnail
            return _downscale(convert_to_srgb(open_image(file)), side)
        try:
            return _decode_jpeg(file, side)
        except OSError:
            # If only the end marker is missing, the decoder reads no padding, so its content
            # cannot change the pixels. In a truncated file it does.
            file.seek(0)
            content = file.read().rstrip(b"\xff")
            plain, padded = (
                _decode_jpeg(io.BytesIO(content + padding + JPEG_END), side)
                for padding in (b"", _JPEG_PADDING)
            )
            if not np.array_equal(plain, padded):
                raise
            return plain


def _decode_jpeg(file: BinaryIO, side: int) -> Image:
    if _needs_no_conversion(file, side):
        file.seek(0)
        # imagecodecs gives Pillow's pixels without two copies, but does not report truncation.
        if (content := file.read()).endswith(JPEG_END):
            pixels: Image = imagecodecs.jpeg8_decode(content)
            pixels.flags.writeable = False
            return pixels
    image = open_image(file)
    if max(image.size) > side:
        # A JPEG can be decoded at 1/2, 1/4 or 1/8 size. An eighth of a phone's 4000 pixels
        # is slightly under 512, which the margin allows.
        size = _fit_size(image.size, side)
        if draft := image.draft(None, _fit_size(image.size, side - side // 32)):
            image = image.resize(size, _FILTER, box=draft[1])
    return _downscale(convert_to_srgb(image), side)


def _needs_no_conversion(jpeg: BinaryIO, side: int) -> bool:
    """Return whether the JPEG is upright sRGB, and within both `side` and `INDEX_MAX_SIDE`."""
    header = read_jpeg_header(jpeg)
    return (
        header is not None
        and header.component_count == 3
        and max(header.height, header.width) <= min(side, INDEX_MAX_SIDE)
        and (not header.has_metadata or is_upright_srgb(open_image(jpeg)))
    )


def _decode_tiff(file: BinaryIO, side: int) -> Image:
    try:
        image = open_image(file)
    except PIL.UnidentifiedImageError:  # such as floating-point RGB
        image = None
    if image is None or is_deep_tiff(image):
        image = read_tiff(file, MAX_PIXELS)
    return _downscale(convert_to_srgb(image), side)


def _downscale(image: PIL.Image.Image, side: int) -> Image:
    if max(image.size) > side:
        image = image.resize(_fit_size(image.size, side), _FILTER, reducing_gap=3)
    return np.asarray(image)


def _fit_size(size: tuple[int, int], side: int) -> tuple[int, int]:
    width, height = (max(1, round(length * side / max(size))) for length in size)
    return width, height


def _check_pixel_count(image: PIL.Image.Image) -> PIL.Image.Image:
    if image.width * image.height > MAX_PIXELS:
        raise PIL.Image.DecompressionBombError
    return image


@contextmanager
def _translate_errors(name: str) -> Iterator[None]:
    """Raise `UnreadableImageError` for the many exception types that decoders raise."""
    try:
        yield
    except MemoryError:
        raise UnreadableImageError(name, "there is not enough memory to decode it") from None
    except PIL.Image.DecompressionBombError, PIL.Image.DecompressionBombWarning:
        raise UnreadableImageError(name, _PIXEL_LIMIT_REASON) from None
    except Exception as error:
        detail = " ".join(str(error).split()) or type(error).__name__
        if isinstance(error, PIL.UnidentifiedImageError):
            detail = "unrecognised header"
        if isinstance(error, NotImplementedError) or "support" in detail.lower():
            cause = "it uses an unsupported feature of its format"
        elif isinstance(error, EOFError) or re.search("truncated|broken|corrupt", detail):
            cause = "it is damaged"
        else:
            cause = "it is either damaged or an unsupported variant of its format"
        raise UnreadableImageError(name, f"{cause} ({detail})") from error
