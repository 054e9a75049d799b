"""Detect a damaged image without decoding it, so that its index is final before extraction.

Nearly all damage is truncation, which shows at the end of the file. A file that fails this quick
check is decoded for a definite answer.
"""

# A Path object for every file would be too slow.
# ruff: noqa: PTH123

import os
import struct
from typing import BinaryIO

from PIL.ExifTags import Base as Tag

from cbirlib.io.images import MAX_PIXELS, format_read_error, open_image, read_image_file
from cbirlib.io.jpeg import JPEG_END, JPEG_START, read_jpeg_header

_TRAILERS = {"PNG": b"IEND\xaeB`\x82", "GIF": b"\x00;"}


def find_damage(path: str) -> str | None:
    """Return why the image cannot be read, or None if the file appears complete."""
    try:
        with open(path, "rb", buffering=1024) as file:
            is_jpeg = file.read(len(JPEG_START)) == JPEG_START
            if _is_complete_jpeg(file) if is_jpeg else _is_complete_image(file):
                return None
    except EOFError:  # decoders would fill the gap with noise, or black, and say nothing
        return "it is damaged (its end is missing)"
    except Exception:  # whatever went wrong, decoding gives the reason
        pass
    try:
        read_image_file(path)
    except OSError as error:
        return format_read_error(error)
    return None


def _is_complete_jpeg(file: BinaryIO) -> bool:
    """Skip the metadata segments, which may hold a thumbnail, then search for the end marker."""
    header = read_jpeg_header(file)
    if header is None or not 0 < header.height * header.width <= MAX_PIXELS:
        return False
    file.seek(-2, os.SEEK_END)
    if file.read(2) == JPEG_END:
        return True
    file.seek(header.scan_offset)  # phones add video clips and notes after the end marker
    block = b""
    while chunk := file.read(2**18):
        if JPEG_END in (block := block[-64:] + chunk):
            return True
    if block.endswith(bytes(64)):  # a download that reserved its space and then stopped
        raise EOFError
    return False


def _is_complete_image(file: BinaryIO) -> bool:
    image = open_image(file)
    size = file.seek(0, os.SEEK_END)
    if trailer := _TRAILERS.get(image.format or ""):
        file.seek(size - len(trailer))
        return file.read() == trailer
    if tags := getattr(image, "tag_v2", None):
        starts = tags.get(Tag.StripOffsets) or tags[Tag.TileOffsets]
        lengths = tags.get(Tag.StripByteCounts) or tags[Tag.TileByteCounts]
        return bool(max(map(sum, zip(starts, lengths, strict=True))) <= size)
    if image.format in ("HEIF", "AVIF"):  # a sequence of boxes, each starting with its length
        end = 0
        while end < size:
            file.seek(end)
            length, kind, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16))
            end += (long_length if length == 1 else length) or size - end
        if end > size and kind == b"mdat":
            raise EOFError
        return end == size
    return image.format == "WEBP"  # its decoder checks the length on opening
