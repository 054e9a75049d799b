"""Sliders, menus and pickers, all of one width so that they line up."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import ipywidgets
import numpy as np
import traitlets

from cbirlib._utils.resources import BUILT_IN_COLLECTIONS
from cbirlib._utils.typing import Image
from cbirlib.datasets.collection import Collection
from cbirlib.datasets.loading import load_collection
from cbirlib.io.images import INDEX_MAX_SIDE, read_image
from cbirlib.teaching.examples import find_or_first, find_scorable_photos, load_built_in
from cbirlib.teaching.widgets.upload import UploadButton

USER_COLLECTION = "your photos"
"""The entry of a `CollectionMenu` for a collection that is not built in."""


def _make_appearance(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "layout": {"width": "350px", "max_width": "100%"},
        "style": {"description_width": "120px"},
    }


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """Return a slider from `low` to `high`, of integers if `value` and `step` are ints."""
    is_integer = isinstance(value, int) and isinstance(step, int)
    slider_class = ipywidgets.IntSlider if is_integer else ipywidgets.FloatSlider
    number_format = "d" if is_integer else f".{len(f'{step:g}'.partition('.')[2])}f"
    return slider_class(
        value, min=low, max=high, step=step, readout_format=number_format, **_make_appearance(label)
    )


def steps(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any) -> Any:
    """Return a slider over `options`: a sequence of values, or a mapping from labels to values."""
    return ipywidgets.SelectionSlider(options=options, value=value, **_make_appearance(label))


def menu(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None) -> Any:
    """Return a drop-down list of `options`, as for `steps`. It starts on `value`, or the first.

    No option's value may be None, which ipywidgets reserves for an empty selection.
    """
    initial = {} if value is None else {"value": value}
    return ipywidgets.Dropdown(options=options, **initial, **_make_appearance(label))


def tick(label: str, value: bool = False) -> Any:
    """Return a checkbox."""
    return ipywidgets.Checkbox(value, **_make_appearance(label))


def text_box(label: str, value: str, suggestions: Sequence[str]) -> Any:
    """Return a text field that offers `suggestions`, and changes its value on Enter or blur."""
    return ipywidgets.Combobox(
        value=value, options=list(suggestions), continuous_update=False, **_make_appearance(label)
    )


class CollectionMenu(ipywidgets.HBox):
    """Chooses the user's collection or a built-in one. Its `value` is a `Collection`.

    Parameters
    ----------
    photos
        The lesson's collection. It is always listed, and the menu starts on it.
    start
        The name of a built-in collection to start on instead.
    built_in
        The names of the built-in collections to list. Each is loaded when it is first chosen.
    scored
        List the user's collection only if it can be scored, and only its photos that can.
    max_size
        List a seeded sample of this many photos in place of a larger collection of the user's.
    extra
        More collections to list first, by name. `start` may name one.

    Examples
    --------
    >>> collection = CollectionMenu(load_collection())
    >>> collection.menu.value = "produce"
    >>> collection.value
    <Collection: 400 photos, 10 classes>
    """

    value = traitlets.Any()

    def __init__(
        self,
        photos: Collection,
        start: str | None = None,
        *,
        built_in: Sequence[str] = tuple(BUILT_IN_COLLECTIONS),
        scored: bool = False,
        max_size: int | None = None,
        extra: Mapping[str, Collection] | None = None,
    ) -> None:
        self.pickers: list[PhotoPicker] = []
        self.is_switching = False
        name = _get_collection_name(photos)
        self._loaded = {name: photos}
        if name != USER_COLLECTION and os.environ.get("CBIRLIB_COLLECTION"):
            configured = load_collection()
            self._loaded.setdefault(_get_collection_name(configured), configured)
        if scored and (user_photos := self._loaded.get(USER_COLLECTION)):
            positions = find_scorable_photos(user_photos)
            if not len(positions):
                del self._loaded[USER_COLLECTION]
            elif len(positions) < len(user_photos):
                self._loaded[USER_COLLECTION] = user_photos.subset(positions)
        if (
            max_size
            and (user_photos := self._loaded.get(USER_COLLECTION))
            and len(user_photos) > max_size
        ):
            self._loaded[USER_COLLECTION] = _sample_photos(user_photos, max_size)
        self._loaded |= extra or {}
        names = list(dict.fromkeys([*(extra or {}), *built_in, *self._loaded]))
        self.menu = menu("Collection", names, start or (name if name in names else None))
        self.menu.observe(self._switch_collection, "value")
        super().__init__([self.menu], value=self._load_selected())

    def drop_skipped(self, indexed: Collection) -> None:
        """Switch to `indexed`, if it is the selected collection without its unreadable files."""
        photos = self.value
        newly_skipped = len(indexed.skipped) - len(photos.skipped)
        if indexed.root == photos.root and 0 < newly_skipped == len(photos) - len(indexed):
            self._loaded[self.menu.value] = indexed
            self._switch_collection()

    def _load_selected(self) -> Collection:
        return self._loaded.get(self.menu.value) or load_built_in(self.menu.value)

    def _switch_collection(self, _change: object = None) -> None:
        photos = self._load_selected()
        # The explorer waits, so that it never pairs a position with the wrong collection.
        self.is_switching = True
        for picker in self.pickers:
            picker.set_photos(photos)
        self.is_switching = False
        self.value = photos


class PhotoPicker(ipywidgets.HBox):
    """Chooses a photo. Its `value` is a position in the collection, or an upload's pixels.

    Parameters
    ----------
    photos
        A collection, or the `CollectionMenu` to follow.
    start
        The name of the initial photo, or several names for several collections. A collection that
        has none of them starts on its first photo.
    upload
        Add an upload button. Uploads stay at the top of the menu, in every collection.
    """

    value = traitlets.Any()

    def __init__(
        self,
        photos: Collection | CollectionMenu,
        start: str | Sequence[str],
        *,
        label: str = "Query",
        upload: bool = False,
    ) -> None:
        if isinstance(photos, CollectionMenu):
            photos.pickers.append(self)
            photos = photos.value
        self.photos: Collection = photos
        self._start_names = [start] if isinstance(start, str) else start
        self._uploads: dict[str, Image] = {}
        self.menu = menu(label, self._list_options(), find_or_first(photos, *self._start_names))
        self.menu.observe(self._update_value, "value")
        self.upload = UploadButton(self.add_upload) if upload else None
        children = [self.menu] if self.upload is None else [self.menu, self.upload]
        super().__init__(children, layout={"flex_flow": "row wrap"}, value=self.menu.value)

    def set_photos(self, photos: Collection) -> None:
        """List another collection. A selected upload stays selected."""
        self.photos = photos
        is_upload = self.menu.value in self._uploads
        self._reset_menu(
            self.menu.value if is_upload else find_or_first(photos, *self._start_names)
        )

    def add_upload(self, name: str, content: bytes) -> None:
        """Decode an image file, add it to the menu and select it."""
        self._uploads[name] = read_image(content, max_side=INDEX_MAX_SIDE)
        self._reset_menu(name)

    def _list_options(self) -> list[tuple[str, int | str]]:
        """Return (label, key) pairs. An upload's key is its name, and a photo's is its position."""
        uploads = [(f"{name} (uploaded)", name) for name in self._uploads]
        return [*uploads, *((name, position) for position, name in enumerate(self.photos.names))]

    def _reset_menu(self, key: int | str) -> None:
        self.menu.unobserve(self._update_value, "value")  # new options select their first entry
        self.menu.options = self._list_options()
        self.menu.value = key
        self.menu.observe(self._update_value, "value")
        self._update_value()

    def _update_value(self, _change: object = None) -> None:
        if self.upload is not None:
            self.upload.error_message = ""
        self.value = self._uploads.get(self.menu.value, self.menu.value)


def _sample_photos(photos: Collection, size: int) -> Collection:
    return photos.subset(np.sort(np.random.default_rng(0).permutation(len(photos))[:size]))


def _get_collection_name(photos: Collection) -> str:
    """Return the name of the built-in collection that equals `photos`, or `USER_COLLECTION`."""
    for name, directory in BUILT_IN_COLLECTIONS.items():
        if photos.root == directory and photos.ground_truth is None:
            original = load_built_in(name)
            labels = np.asarray(photos.labels), np.asarray(original.labels)
            if photos.names == original.names and np.array_equal(*labels):
                return name
    return USER_COLLECTION
