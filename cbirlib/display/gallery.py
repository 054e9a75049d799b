"""Photos as small captioned HTML tiles, for any notebook or web page."""

import base64
import io
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import PIL.Image

from cbirlib._utils.typing import Image
from cbirlib.display.rendering import render_template
from cbirlib.io.images import read_image

SIDE = 128


class Tile(NamedTuple):
    """One photo in a gallery.

    `mark` is "", "query", "right" or "wrong". `hits` is the search that has the photo as a result,
    if there is one; a widget uses it to explain the match.
    """

    position: int
    picture: str
    name: str
    title: str
    note: str = ""
    mark: str = ""
    hits: Any = None


def encode_thumbnail(image: Image) -> str:
    """Encode an image as a JPEG data URL, at most `SIDE` pixels on a side."""
    file = io.BytesIO()
    PIL.Image.fromarray(read_image(image, max_side=SIDE)).save(file, "JPEG", quality=72)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


def load_thumbnail(path: Path) -> str:
    """Return a file's cached thumbnail as a data URL, or "" if the file is unreadable."""
    try:
        return _encode_file(path, path.stat().st_mtime_ns)
    except OSError, ValueError:
        return ""


@lru_cache(maxsize=4096)
def _encode_file(path: Path, mtime_ns: int) -> str:
    return encode_thumbnail(read_image(path, max_side=SIDE))


def render_tile(tile: Tile) -> str:
    """Render one tile as HTML with inline styles."""
    return render_template("tile.html", tile=tile)


def render_gallery(tiles: Iterable[Tile]) -> str:
    """Render tiles as an HTML gallery that wraps to the width of the page."""
    return render_template("gallery.html", tiles=tiles)
