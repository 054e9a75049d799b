"""The frame of every widget: controls on top, and a view that follows them."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets

from cbirlib.descriptors.networks import MissingExtraError, ModelLoadError
from cbirlib.display.gallery import Tile
from cbirlib.retrieval.results import Hits
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker
from cbirlib.teaching.explain.results import explain_result
from cbirlib.teaching.panels import find_galleries, make_layout, render_panels
from cbirlib.teaching.widgets.pacing import SliderPacer
from cbirlib.teaching.widgets.still import display_with_still, render_still
from cbirlib.teaching.widgets.view import View


class Explorer(ipywidgets.VBox):
    """Calls `draw` with the controls' values, by name, whenever one changes.

    Parameters
    ----------
    title
        A few words that name the widget.
    draw
        Returns a list of panels, as for `cbirlib.teaching.show`. A ValueError is displayed, and
        stored in `error_message`.
    controls
        Made by `cbirlib.teaching.controls`.
    on_click
        Called with the position of a clicked photo. By default, that photo becomes the value of
        the control named "query".
    buttons
        Maps each label to the function that the button calls before a redraw.
    why
        Open with the first result explained.
    explain
        Called with a gallery's `Hits` and a result's position, when its "why?" is clicked. Returns
        the panels to display under that gallery.

    Examples
    --------
    >>> from cbirlib.teaching.controls import slider
    >>> widget = Explorer("Squares", lambda x: [f"area {x * x}"], {"x": slider("Side", 2, 0, 9)})
    >>> widget.controls["x"].value = 7
    >>> "area 49" in widget.view.html
    True
    """

    def __init__(
        self,
        title: str,
        draw: Callable[..., list[Any]],
        controls: Mapping[str, Any],
        *,
        on_click: Callable[[int], object] | None = None,
        buttons: Mapping[str, Callable[[], object]] | None = None,
        why: bool = False,
        explain: Callable[[Hits, int], list[Any]] = explain_result,
    ) -> None:
        self.title, self.draw, self.controls = title, draw, controls
        self.on_click, self.explain = on_click, explain
        self.buttons = [self._make_button(*button) for button in (buttons or {}).items()]
        self.error_message = ""
        self._layout: list[Any] = []
        self._is_batching = False
        self._explained_gallery: int | None = 0 if why else None
        self._explained_position: int | None = None
        self.view = View(self.click, self.ask_why, self.close_why)
        for control in controls.values():
            control.observe(self._handle_change, "value")
        bar = ipywidgets.Box([*controls.values(), *self.buttons], layout={"flex_flow": "row wrap"})
        frame = {"border": "1px solid rgba(128,128,128,0.4)", "padding": "8px"} if controls else {}
        super().__init__([bar, self.view], layout=frame, _dom_classes=["cbirlib-frame"])
        self._pacer = SliderPacer(controls.values())
        self._pacer.record_initial(self._time_refresh())

    def refresh(self) -> None:
        """Call `draw` with the current values, and display its panels."""
        values = {name: control.value for name, control in self.controls.items()}
        with self.view.show_busy():
            try:
                self._layout, self.error_message = make_layout(self.draw(**values)), ""
            except Exception as error:
                self._layout, self.error_message = [f"⚠ {error}"], str(error)
                if not isinstance(error, ValueError | MissingExtraError | ModelLoadError):
                    raise
            finally:
                self._render()
        self._drop_unreadable_photos()

    def click(self, position: int) -> None:
        """Handle a click on the photo at this position of the collection."""
        if self.on_click is not None:
            self._run_action(lambda: self.on_click and self.on_click(position))
        elif (picker := self._get_query_picker()) and position < len(picker.photos):
            picker.menu.value = position

    def ask_why(self, position: int, gallery: int = 0) -> None:
        """Explain the result at `position`, under the gallery with this zero-based number."""
        self._explained_gallery, self._explained_position = gallery, position
        with self.view.show_busy():
            self._render()

    def close_why(self) -> None:
        """Hide the explanation."""
        self._explained_gallery = None
        self._render()

    def _render(self) -> None:
        for number, gallery in enumerate(find_galleries(self._layout)):
            gallery.explained, gallery.explanation = None, ()
            results = [tile for tile in gallery.tiles if tile.hits is not None]
            if number == self._explained_gallery and (tile := self._choose_result(results)):
                gallery.explained = tile.position
                try:
                    gallery.explanation = self.explain(tile.hits, tile.position)
                except (ValueError, OSError) as error:
                    gallery.explanation = [f"⚠ {error}"]
        is_clickable = self.on_click is not None or self._get_query_picker() is not None
        self.view.html = render_panels(self._layout, is_live=True, is_clickable=is_clickable)

    def _choose_result(self, results: list[Tile]) -> Tile | None:
        """Return the result that was asked about, or else the first that is not the query."""
        asked = [tile for tile in results if tile.position == self._explained_position]
        others = [
            tile
            for tile in results
            if tile.position != tile.hits.query or tile.hits.query_image is not None
        ]
        return next(iter(asked + others), None)

    def _handle_change(self, change: Any) -> None:
        if isinstance(change.owner, PhotoPicker | CollectionMenu):
            self._explained_position = None
        if not (self._is_batching or any(menu.is_switching for menu in self._list_collections())):
            self._pacer.record(change.owner, self._time_refresh())

    def _time_refresh(self) -> float:
        start = time.perf_counter()
        self.refresh()
        return time.perf_counter() - start

    def _run_action(self, action: Callable[[], object]) -> None:
        """Call `action`, and redraw once however many controls it sets."""
        self._is_batching = True
        try:
            action()
        finally:
            self._is_batching = False
        self.refresh()

    def _drop_unreadable_photos(self) -> None:
        """Indexing skips files that fail to decode, which shifts the positions after them."""
        for gallery in find_galleries(self._layout):
            if gallery.tiles and (hits := gallery.tiles[-1].hits) is not None:
                for menu in self._list_collections():
                    menu.drop_skipped(hits.photos)

    def _list_collections(self) -> list[CollectionMenu]:
        return [menu for menu in self.controls.values() if isinstance(menu, CollectionMenu)]

    def _get_query_picker(self) -> PhotoPicker | None:
        picker = self.controls.get("query")
        return picker if isinstance(picker, PhotoPicker) else None

    def _make_button(self, label: str, action: Callable[[], object]) -> ipywidgets.Button:
        button = ipywidgets.Button(description=label, layout={"width": "auto"})
        button.on_click(lambda _button: self._run_action(action))
        return button

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = render_still(self.title, self.controls.values(), self._layout)
        return super()._repr_mimebundle_(**options) | {"text/plain": repr(self), "text/html": still}

    def _ipython_display_(self) -> None:
        display_with_still(self._repr_mimebundle_())

    def __repr__(self) -> str:
        return f"<widget: {self.title}>"
