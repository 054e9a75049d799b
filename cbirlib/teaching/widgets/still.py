"""The still of a widget: what a saved notebook, the website or a viewer displays instead."""

from collections.abc import Iterable, Mapping
from typing import Any

from IPython.display import display

from cbirlib.display.rendering import render_template
from cbirlib.teaching.panels import render_panels

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def render_still(title: str, controls: Iterable[Any], panels: Iterable[Any]) -> str:
    """Return the panels as static HTML, under the title and the controls' values."""
    inputs = [getattr(control, "menu", control) for control in controls]
    settings = [f"{each.description}: {getattr(each, 'label', each.value)}" for each in inputs]
    return render_template(
        "teaching/still.html", title=title, settings=settings, html=render_panels(panels)
    )


def display_with_still(bundle: Mapping[str, Any]) -> None:
    """Display a MIME bundle's widget and its still as two outputs, of which CSS hides one.

    Given one output, JupyterLab prefers the widget even when its model no longer exists.
    """
    # An untrusted notebook cannot render the widget, and reports an output with no alternative.
    display({WIDGET_MIME_TYPE: bundle[WIDGET_MIME_TYPE], "text/html": ""}, raw=True)
    display({key: bundle[key] for key in ("text/plain", "text/html")}, raw=True)
