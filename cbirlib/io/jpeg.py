"""Read a JPEG's header, for which Pillow takes a tenth as long as a small photo takes to decode."""

import struct
from typing import BinaryIO, NamedTuple

JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"
_FRAME_MARKERS, _SCAN_MARKER = (0xC0, 0xC1, 0xC2), 0xDA
_METADATA_MARKERS = (0xE1, 0xE2)  # APP1 holds EXIF and XMP, and APP2 the ICC profile
_SEGMENT_START = struct.Struct(">BBHBHHB")


class JpegHeader(NamedTuple):
    """The frame's size, the offset of the first scan, and whether there is EXIF, XMP or ICC."""

    height: int
    width: int
    component_count: int
    scan_offset: int
    has_metadata: bool


def read_jpeg_header(file: BinaryIO) -> JpegHeader | None:
    """Walk the segments up to the first scan. Return None unless they describe an 8-bit frame."""
    offset, has_metadata, frame = len(JPEG_START), False, None
    while True:
        file.seek(offset)
        if len(start := file.read(_SEGMENT_START.size)) < _SEGMENT_START.size or start[0] != 0xFF:
            return None
        _, marker, length, bit_depth, height, width, count = _SEGMENT_START.unpack(start)
        if marker == _SCAN_MARKER:
            return None if frame is None else JpegHeader(*frame, offset, has_metadata)
        if marker in _FRAME_MARKERS and bit_depth == 8:
            frame = height, width, count
        offset += 2 + length
        has_metadata |= marker in _METADATA_MARKERS
