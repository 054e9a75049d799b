"""Normalise, sort and look up the file names of a collection."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import quote

from cbirlib._utils.text import format_list

IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".gif", ".bmp", ".ppm", ".pgm"),
    *(".tif", ".tiff", ".webp", ".avif", ".heic", ".heif", ".hif", ".jp2", ".pbm", ".pnm"),
)
_NUMBER = re.compile(r"[0-9]+")


def normalise_file_name(file_name: str) -> str:
    """Return the name in Unicode NFC, with undecodable bytes as backslash escapes."""
    if file_name.isascii():
        return file_name
    return unicodedata.normalize("NFC", file_name.encode(errors="backslashreplace").decode())


def fold_case(name: str) -> str:
    """Return a key that ignores letter case and compatibility forms, such as no-break spaces."""
    return unicodedata.normalize("NFKC", normalise_file_name(name)).casefold()


def get_natural_sort_key(name: str) -> tuple[str, str]:
    """Return a platform-independent sort key: by directory, in any case, with 9 before 10.

    Examples
    --------
    >>> sorted(["b10.jpg", "B9.jpg", "a.jpg"], key=get_natural_sort_key)
    ['a.jpg', 'B9.jpg', 'b10.jpg']
    """
    padded = _NUMBER.sub(lambda number: number[0].zfill(24), fold_case(name))
    return padded.replace("/", "\0"), normalise_file_name(name)


def strip_image_suffix(name: str) -> str:
    """Remove the suffix if it is an image format's: `no.7` keeps its dot."""
    return name.rpartition(".")[0] if name.lower().endswith(IMAGE_SUFFIXES) else name


def encode_trec_id(name: str) -> str:
    """Percent-encode whitespace, "%" and a leading "#", which a TREC file cannot hold in an id.

    Examples
    --------
    >>> encode_trec_id("#1/100% café.jpg")
    '%231/100%25%20café.jpg'
    """
    return re.sub(r"[\s%]|^#", lambda match: quote(match[0]), name)


class NameFinder:
    """Look up images by path, file name or stem, in any letter case and with either slash.

    Examples
    --------
    >>> finder = NameFinder(["cats/1.jpg", "dogs/1.jpg"])
    >>> [finder.find_matches(name) for name in ("Dogs/1", "1.JPG", "birds/1.jpg")]
    [[1], [0, 1], []]
    """

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._by_name = {name: [index] for index, name in enumerate(names)}
        self._by_path: dict[str, list[int]] = defaultdict(list)
        self._by_subpath: dict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(map(fold_case, names)):
            for form in {name, strip_image_suffix(name)}:
                path, *subpaths = _list_trailing_subpaths(form)
                self._by_path[path].append(index)
                for subpath in subpaths:
                    self._by_subpath[subpath].append(index)

    def find_matches(self, name: str) -> list[int]:
        """Return the indices of the images that `name` could refer to."""
        if exact := self._by_name.get(name):
            return exact
        name = normalise_file_name(name.strip())
        path = fold_case(name).replace("\\", "/").removeprefix("./")
        if (
            found := self._by_name.get(name)
            or self._by_path.get(path)
            or self._by_subpath.get(path)
        ):
            return found
        # A longer path, perhaps from another computer, must end in an image's full name.
        subpaths = _list_trailing_subpaths(path)
        return next((self._by_path[key] for key in subpaths if key in self._by_path), [])

    def format_match_error(self, name: str, matches: list[int]) -> str:
        """Describe a name that matched no image, or several."""
        if not matches:
            return f"{name!r} matches no image"
        listed = format_list(self.names[index] for index in matches)
        return f"{name!r} matches {len(matches)} images ({listed})"


def _list_trailing_subpaths(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
