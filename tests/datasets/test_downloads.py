import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from cbirlib.datasets import downloads
from cbirlib.datasets.downloads import DOWNLOADS, Download, is_downloaded
from cbirlib.datasets.loading import load_collection

COREL_HASH = DOWNLOADS["corel1k"].images_hash


@pytest.fixture(autouse=True)
def server(tmp_path, create_image_directory, monkeypatch):
    """Both collections, in miniature, on a loopback server."""
    root = create_image_directory(
        "daisy/2.jpg", "daisy/10.jpg", "roses/11.jpg", directory="site/flower_photos"
    )
    archive = Path(shutil.make_archive(root, "gztar", root.parent, root.name))
    joined = b"".join(path.read_bytes() for path in load_collection(root).paths)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root.parent))
    server.url = f"http://127.0.0.1:{server.server_port}"
    url = f"{server.url}/{archive.name}"
    hashes = [hashlib.sha256(content).hexdigest() for content in (archive.read_bytes(), joined)]
    monkeypatch.setitem(DOWNLOADS, "flowers", Download(url, archive_hash=hashes[0]))
    monkeypatch.setitem(DOWNLOADS, "corel1k", Download(url, images_hash=hashes[1]))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    with server:
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", ["flowers", "corel1k"])
def test_collection_is_downloaded_once(name, capsys):
    assert not is_downloaded(name)
    assert load_collection(name).labels.tolist() == ["daisy", "daisy", "roses"]
    assert is_downloaded(name) and len(load_collection(name)) == 3
    assert capsys.readouterr().err.count("GET") == 1  # the server logs each request


def test_corel_passes_its_real_hash(server, shared_data, tmp_path):
    site = tmp_path / "site"
    shutil.copytree(shared_data / "corel1k", site / "image.orig", copy_function=shutil.copyfile)
    shutil.make_archive(site / "test1", "tar", site, "image.orig")
    DOWNLOADS["corel1k"] = Download(f"{server.url}/test1.tar", images_hash=COREL_HASH)
    assert repr(load_collection("Corel-1K")) == "<Collection: 1000 photos, 10 classes>"


@pytest.mark.parametrize("field", ["archive_hash", "images_hash"])
def test_hash_mismatch_leaves_cache_empty(field, cache):
    DOWNLOADS["flowers"] = DOWNLOADS["flowers"]._replace(**{field: "0" * 64})
    with pytest.raises(OSError, match=r"wrong SHA-256.*pass that file"):
        load_collection("flowers")
    assert not any(path.is_file() for path in cache.rglob("*"))


def test_connection_error_names_manual_download(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(OSError, match=r"cannot be reached.*pass that file"):
        load_collection("flowers")


def test_an_oversized_download_is_stopped(monkeypatch):
    monkeypatch.setattr(downloads, "MAX_DOWNLOAD_BYTES", 100)
    with pytest.raises(OSError, match="limit"):
        load_collection("corel1k")


def test_local_directory_takes_precedence(create_image_directory):
    create_image_directory("mine.jpg", directory="flowers")
    assert load_collection("flowers").names == ["mine.jpg"]
