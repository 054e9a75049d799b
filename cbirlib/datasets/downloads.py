"""Download the two standard collections into the cache, and verify their hashes."""

import hashlib
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from cbirlib._utils.progress import create_progress_bar
from cbirlib.datasets.archives import extract_atomically, find_content_root, is_intact
from cbirlib.datasets.names import get_natural_sort_key
from cbirlib.io.cache import cache_folder

MAX_DOWNLOAD_BYTES = 500_000_000


class Download(NamedTuple):
    """A URL, with the SHA-256 of the archive or else of its JPEGs joined in order."""

    url: str
    archive_hash: str | None = None
    images_hash: str | None = None


DOWNLOADS = {
    "corel1k": Download(
        "http://wang.ist.psu.edu/~jwang/test1.tar",
        images_hash="2b77e07fdb475a15414e846deaad0272e186e8d7b86cca847a5ef8e3e6940bb4",
    ),
    "flowers": Download(
        "http://download.tensorflow.org/example_images/flower_photos.tgz",
        archive_hash="4c54ace7911aaffe13a365c34f650e71dd5bf1be0a58b464e5a7183e3e595d9c",
    ),
}


def is_downloaded(name: str) -> bool:
    """Return whether `load_collection(name)` would work without a network."""
    return is_intact(_get_directory(name))


def fetch_collection(name: str) -> Path:
    """Return the directory of a collection in `DOWNLOADS`, downloading it on a cache miss."""
    download, directory = DOWNLOADS[name], _get_directory(name)
    if not is_intact(directory):
        import requests

        try:
            _download_and_extract(download, directory)
        except (OSError, ValueError) as error:
            is_offline = isinstance(error, requests.ConnectionError | requests.Timeout)
            cause = "the server cannot be reached" if is_offline else error
            raise OSError(
                f"Could not download {name} ({cause}). Fetch {download.url} another way, "
                "and pass that file to load_collection or set CBIRLIB_COLLECTION to it."
            ) from error
    return find_content_root(directory)


def _get_directory(name: str) -> Path:
    return cache_folder() / "downloads" / name


def _download_and_extract(download: Download, directory: Path) -> None:
    import pooch

    def check_images(root: Path) -> None:
        digest = hashlib.sha256()
        for path in sorted(root.rglob("*.jpg"), key=lambda path: get_natural_sort_key(path.name)):
            digest.update(path.read_bytes())
        _check_hash(digest.hexdigest(), download.images_hash)

    directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=directory.parent, prefix=".part") as temporary:
        archive = Path(temporary, download.url.rpartition("/")[2])
        title = f"Downloading {directory.name}"
        with create_progress_bar(title, None, unit="B", unit_scale=True) as bar:
            downloader = pooch.HTTPDownloader(_SizeLimiter(bar), chunk_size=2**16, timeout=30)
            downloader(download.url, str(archive), None)
        _check_hash(pooch.file_hash(str(archive)), download.archive_hash)
        extract_atomically(archive, directory, check_images if download.images_hash else None)


def _check_hash(actual: str, expected: str | None) -> None:
    if expected and actual != expected:
        raise ValueError("the download has the wrong SHA-256 hash")


class _SizeLimiter:
    """A pooch progress bar that aborts a download at `MAX_DOWNLOAD_BYTES`."""

    def __init__(self, bar: tqdm[Any]) -> None:
        self.total = self._byte_count = 0  # pooch sets `total` to the Content-Length
        self._bar = bar

    def update(self, byte_count: int) -> None:
        self._byte_count += byte_count
        if max(self._byte_count, self.total) > MAX_DOWNLOAD_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_DOWNLOAD_BYTES // 10**6} MB")
        self._bar.total = self.total
        self._bar.update(self._byte_count - self._bar.n)

    def reset(self) -> None:
        self._byte_count = 0

    def close(self) -> None:
        self._bar.close()
