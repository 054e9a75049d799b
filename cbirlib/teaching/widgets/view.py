"""The widget that displays an explorer's HTML."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import anywidget
import traitlets


class View(anywidget.AnyWidget):
    """HTML that changes without flicker, and reports clicks on its buttons.

    Parameters
    ----------
    on_click
        Called with the position of a clicked photo.
    on_why
        Called with the position of a result and the number of its gallery.
    on_close
        Called when the explanation is closed.
    """

    _esm = Path(__file__).with_name("view.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("view.css").read_text(encoding="utf-8")
    html = traitlets.Unicode().tag(sync=True)
    is_busy = traitlets.Bool(False).tag(sync=True)

    def __init__(
        self,
        on_click: Callable[[int], object],
        on_why: Callable[[int, int], object],
        on_close: Callable[[], object],
    ) -> None:
        def handle_message(_view: object, message: dict[str, Any], _buffers: object) -> None:
            match message:
                case {"position": position}:
                    on_click(int(position))
                case {"why": "close"}:
                    on_close()
                case {"why": target}:
                    gallery, position = map(int, target.split())
                    on_why(position, gallery)

        super().__init__()
        self.on_msg(handle_message)

    @contextmanager
    def show_busy(self) -> Iterator[None]:
        """Mark the view as out of date until the block ends, and then send its new HTML."""
        self.is_busy = True
        with self.hold_sync():
            try:
                yield
            finally:
                self.is_busy = False
