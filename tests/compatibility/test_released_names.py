"""Every name that the docs and notebooks of release 0.1.0 show still resolves."""

from annotationlib import Format
from inspect import Parameter, signature
from pkgutil import resolve_name

from tests.paths import RELEASED_DATA


def test_released_names_resolve_and_accept_their_keywords():
    for line in (RELEASED_DATA / "names.txt").read_text(encoding="utf-8").splitlines():
        name, _, keywords = line.partition("  kw: ")
        target = resolve_name(name)
        if keywords:
            parameters = signature(target, annotation_format=Format.STRING).parameters
            is_variadic = any(p.kind is Parameter.VAR_KEYWORD for p in parameters.values())
            assert is_variadic or set(keywords.split(", ")) <= set(parameters), name
