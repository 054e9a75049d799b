"""Display search results in a notebook as a widget, so that each has a "why?" button."""

from typing import Any

from IPython.core.getipython import get_ipython

from cbirlib.retrieval.results import Hits
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.panels import ResultsFigure
from cbirlib.teaching.widgets.still import display_with_still


def display_results(results: Hits | ResultsFigure) -> None:
    """Display a gallery, or a figure that contains galleries, as an explorer with no controls."""
    panels = [results] if isinstance(results, Hits) else list(results.panels)
    widget = Explorer("Results", lambda: panels, {})
    display_with_still(widget._repr_mimebundle_() | {"text/plain": repr(results)})


def register_formatters() -> None:
    """Make a Jupyter kernel use `display_results`. Elsewhere, do nothing."""
    shell: Any = get_ipython()
    if hasattr(shell, "kernel"):
        for result_type in Hits, ResultsFigure:
            shell.display_formatter.ipython_display_formatter.for_type(result_type, display_results)
