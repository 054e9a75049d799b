"""What the lessons draw and check with. docs/authoring.md shows how the pieces fit."""

from cbirlib.teaching.comparisons import compare_collections, compare_methods
from cbirlib.teaching.examples import (
    choose_scored_photos,
    load_built_in,
    starter_photo,
    starter_photos,
)
from cbirlib.teaching.explain.explanation import why_this_match
from cbirlib.teaching.panels import Picture, show
from cbirlib.teaching.source import show_source
from cbirlib.teaching.widgets.results import register_formatters

__all__ = [
    "Picture",
    "choose_scored_photos",
    "compare_collections",
    "compare_methods",
    "load_built_in",
    "show",
    "show_source",
    "starter_photo",
    "starter_photos",
    "why_this_match",
]

register_formatters()
