"""A control for choosing a box in a photo, by pointer or by keyboard."""

import base64
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import anywidget
import PIL.Image
import traitlets

from cbirlib.io.images import read_image
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker

PREVIEW_SIDE = 560
MIN_BOX_SIDE = 8

type Box = tuple[int, int, int, int]


class RegionPicker(anywidget.AnyWidget):
    """Chooses a box in the photo of a `PhotoPicker`.

    Its `value` is (left, top, right, bottom), as `region=` of `Index.search` takes it. The box is
    kept inside the photo, and is reset when the photo changes.

    Parameters
    ----------
    picker
        The control that chooses the photo. Create this one before the `Explorer` of both.
    collection
        The menu that `picker` follows, if any.
    start
        The initial box for some photos, by name. Any other photo starts with all of it selected.

    Examples
    --------
    >>> from cbirlib.teaching import load_built_in
    >>> region = RegionPicker(PhotoPicker(load_built_in("cartons"), "oatly-oat-milk-01"))
    >>> region.value = 300, 20, 100, 999
    >>> region.value
    (100, 20, 300, 348)
    """

    _esm = Path(__file__).with_name("region.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("region.css").read_text(encoding="utf-8")
    description = "Region"
    value = traitlets.Tuple(default_value=(0, 0, 1, 1)).tag(sync=True)
    image_size = traitlets.Tuple(default_value=(1, 1)).tag(sync=True)
    image_url = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        picker: PhotoPicker,
        collection: CollectionMenu | None = None,
        start: Mapping[str, Box] | None = None,
    ) -> None:
        super().__init__(layout={"width": "100%"})
        self._picker, self._start = picker, start or {}
        self._load_photo()
        picker.observe(self._load_photo, "value")
        if collection is not None:  # a new collection may leave the picker's position unchanged
            collection.observe(self._load_photo, "value")

    @traitlets.validate("value")
    def _clip_box(self, proposal: Any) -> Box:
        left, top, right, bottom = proposal["value"]
        (left, right), (top, bottom) = map(
            _clip_interval, ((left, right), (top, bottom)), self.image_size, strict=True
        )
        return left, top, right, bottom

    def _load_photo(self, _change: object = None) -> None:
        source = self._picker.value
        name = None
        if isinstance(source, int):
            name = self._picker.photos.names[source]
            source = self._picker.photos.files[source]
        try:
            preview, file = PIL.Image.fromarray(read_image(source)), io.BytesIO()
        except ValueError, OSError:  # the search reports the unreadable file
            return
        size = preview.size
        preview.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
        preview.save(file, "JPEG", quality=85)
        with self.hold_sync():
            self.image_url = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
            self.image_size = size
            self.value = self._start.get(name or "", (0, 0, *size))


def _clip_interval(ends: tuple[float, float], length: int) -> tuple[int, int]:
    """Return the ends in order, inside [0, length] and at least MIN_BOX_SIDE apart if possible."""
    low, high = sorted(round(end) for end in ends)
    low = max(min(low, length - MIN_BOX_SIDE), 0)
    return low, min(max(high, low + MIN_BOX_SIDE), length)
