"""The library's real code, folded so that it spoils no exercise."""

from collections.abc import Callable
from inspect import getsource, unwrap
from textwrap import dedent
from typing import Any

from IPython.display import Markdown

from cbirlib.display.rendering import render_template


def show_source(*functions: Callable[..., Any]) -> Markdown:
    """Show the source of `functions` in a collapsed block.

    Parameters
    ----------
    *functions
        Functions or methods that are defined in a file.

    Returns
    -------
    Markdown for a notebook to display.

    Examples
    --------
    >>> "def show_source" in show_source(show_source).data
    True
    """
    names = [function.__name__ for function in functions]
    code = "\n\n".join(dedent(getsource(unwrap(function))) for function in functions)
    return Markdown(render_template("source.html", names=names, code=code))
