"""A file upload in acknowledged chunks, because Jupyter drops websocket messages over 10 MiB."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from cbirlib.io.images import MAX_UPLOAD_BYTES

CHUNK_BYTES = 512 * 1024
"""Also below the 1 MiB message limit that is the default of several proxies."""


class UploadButton(anywidget.AnyWidget):
    """A button that transfers one image file from the browser, with a status line beside it.

    The browser sends ``{"id", "name", "size", "offset"}`` with one buffer, and waits for the reply
    ``{"id", "offset"}``. The reply's offset is that of the next chunk, or None to stop.

    Parameters
    ----------
    on_upload
        Called with the file's name and content. A ValueError or OSError becomes the status.
    """

    _esm = Path(__file__).with_name("upload.js").read_text(encoding="utf-8")
    chunk_bytes = traitlets.Int(CHUNK_BYTES).tag(sync=True)
    error_message = traitlets.Unicode().tag(sync=True)

    def __init__(self, on_upload: Callable[[str, bytes], object]) -> None:
        super().__init__()
        self._on_upload = on_upload
        self._transfer_id: str | None = None
        self._content = bytearray()
        self.on_msg(self._handle_message)

    def _handle_message(self, _: object, chunk: dict[str, Any], buffers: Sequence[bytes]) -> None:
        next_offset = None
        try:
            next_offset = self._receive_chunk(chunk, b"".join(buffers))
        except (ValueError, OSError) as error:
            self.error_message = f"⚠ {chunk['name']}: {error}"
        finally:
            self.send({"id": chunk["id"], "offset": next_offset})

    def _receive_chunk(self, chunk: dict[str, Any], data: bytes) -> int | None:
        if chunk["size"] > MAX_UPLOAD_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_UPLOAD_BYTES // 10**6} MB.")
        if chunk["offset"] == 0:
            self._transfer_id, self._content, self.error_message = chunk["id"], bytearray(), ""
        if (chunk["id"], chunk["offset"]) != (self._transfer_id, len(self._content)):
            raise ValueError("the transfer was interrupted; upload the file again.")
        self._content += data
        if len(self._content) < chunk["size"]:
            return len(self._content)
        content, self._content = bytes(self._content), bytearray()
        self._on_upload(chunk["name"], content)
        return None
