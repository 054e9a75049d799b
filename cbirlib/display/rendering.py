"""The one HTML renderer: Jinja2 templates from `cbirlib/display/templates`, with autoescaping."""

from functools import cache
from pathlib import Path
from typing import Any

lazy import jinja2

TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")


@cache
def _get_environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATE_DIRECTORY),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,  # avoids one stat() call for each render
    )


def render_template(name: str, /, **context: Any) -> str:
    """Render a template, escaping every value that is not marked as HTML.

    Parameters
    ----------
    name
        File name in `cbirlib/display/templates`.
    **context
        The template's variables. A missing one raises `jinja2.UndefinedError`. To insert
        rendered HTML, apply the `safe` filter in the template or pass a `markupsafe.Markup`.

    Returns
    -------
    The HTML, as a plain string.

    Examples
    --------
    >>> "a &lt; b" in render_template("chart.html", source="", alt="a < b", width=10)
    True
    """
    return _get_environment().get_template(name).render(context)
