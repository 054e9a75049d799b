"""Photos, galleries, charts, tables and text, laid out as one piece of HTML."""

import base64
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import PIL.Image
from numpy.typing import ArrayLike

from cbirlib._utils.validation import check_image
from cbirlib.display.gallery import Tile
from cbirlib.display.rendering import render_template
from cbirlib.retrieval.results import Hits


@dataclass(frozen=True)
class Html:
    """Rendered HTML, and a one-line summary for text-only outputs."""

    html: str
    summary: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.summary


@dataclass(frozen=True, repr=False, eq=False)
class ResultsFigure(Html):
    """A figure that contains search results. A notebook adds a "why?" button to each."""

    panels: Sequence[Any]


@dataclass(frozen=True, repr=False)
class Picture:
    """An array of pixels with a caption, which is also its alt text.

    `width` is the displayed width in CSS pixels. An image of half that width or less is stored
    losslessly and enlarged without smoothing.
    """

    image: ArrayLike
    caption: str
    width: int = 220

    def render(self, *, is_live: bool = False) -> str:
        """Return the HTML. A live widget gets a JPEG, which is larger than WebP but far quicker."""
        picture, file = PIL.Image.fromarray(check_image(self.image)), io.BytesIO()
        is_pixelated = 2 * picture.width <= self.width
        picture.thumbnail((2 * self.width, 2 * self.width))
        if is_live and not is_pixelated:
            image_format, options = "jpeg", {"quality": 88, "subsampling": 0}
        elif is_live:
            image_format, options = "png", {"compress_level": 1}
        else:
            image_format, options = "webp", {"lossless": is_pixelated, "quality": 80, "method": 2}
        picture.save(file, image_format, **options)
        return render_template(
            "teaching/picture.html",
            source=f"data:image/{image_format};base64,{base64.b64encode(file.getvalue()).decode()}",
            caption=self.caption,
            width=self.width,
            is_pixelated=is_pixelated,
        )

    def _repr_html_(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Picture: {self.caption}>"


@dataclass(frozen=True)
class Meters:
    """Scores in [0, 1] as labelled bars, side by side."""

    scores: dict[str, float]

    def _repr_html_(self) -> str:
        return render_template("teaching/meters.html", scores=self.scores)


@dataclass
class Gallery:
    """One gallery of a layout, with the position and the panels of an explained result."""

    tiles: Sequence[Tile]
    explained: int | None = None
    explanation: Sequence[Any] = ()


def show(*panels: Any) -> Html:
    """Lay out panels, one under another. A list of panels stands side by side.

    Parameters
    ----------
    panels
        Each a `Picture`, `Meters`, a chart, `Hits` or a list of tiles, a DataFrame, or text.

    Examples
    --------
    >>> "<code>l1</code>" in show("Compared by `l1`:", Meters({"Precision": 0.5})).html
    True
    """
    layout = make_layout(panels)
    html = render_panels(layout)
    if any(tile.hits is not None for gallery in find_galleries(layout) for tile in gallery.tiles):
        return ResultsFigure(html, "<figure>", panels)
    return Html(html, "<figure>")


def make_layout(panels: Iterable[Any]) -> list[Any]:
    """Return the panels with a `Gallery` in place of each `Hits` and each list of tiles."""

    def convert(panel: Any) -> Any:
        match panel:
            case Hits():
                return Gallery(panel.tiles())
            case [Tile(), *_]:
                return Gallery(panel)
            case [*columns]:
                return make_layout(columns)
            case _:
                return panel

    return [convert(panel) for panel in panels]


def find_galleries(layout: Iterable[Any]) -> Iterator[Gallery]:
    """Yield the galleries of a layout, in document order."""
    for panel in layout:
        if isinstance(panel, Gallery):
            yield panel
        elif isinstance(panel, list):
            yield from find_galleries(panel)


def render_panels(
    panels: Iterable[Any], *, is_live: bool = False, is_clickable: bool = False
) -> str:
    """Return the HTML of `show`.

    With `is_live`, each result has a "why?" button. With `is_clickable` too, so is its photo.
    """
    gallery_numbers = count()

    def make_node(panel: Any) -> tuple[str, Any]:
        match panel:
            case Gallery(tiles, explained, explanation):
                return "gallery", {
                    "number": next(gallery_numbers),
                    "tiles": tiles,
                    "explained": explained,
                    "explanation": explanation and render_panels(explanation, is_live=is_live),
                }
            case list():
                return "columns", [make_node(column) for column in panel]
            case str():
                return "text", render_inline_text(panel)
            case pd.DataFrame():
                return "text", panel.to_html(float_format="{:.3f}".format, border=0)
            case np.ndarray():
                return make_node(Picture(panel, "a photo"))
            case Picture():
                return "html", panel.render(is_live=is_live)
            case _:
                return "html", panel._repr_html_()

    rows = [make_node(panel) for panel in make_layout(panels)]
    return render_template(
        "teaching/panels.html", rows=rows, is_live=is_live, is_clickable=is_clickable
    )


def render_inline_text(text: str) -> str:
    """Escape text as HTML, and set each span in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))
