"""Numbers in a lesson's prose, each annotated with the expression that it quotes.

In a Markdown cell of a source, ``0.43{{= report.score("mAP") }}`` states that the expression
rounds to 0.43, and ``5,000{{~ block_count }}`` that it is within 10% of 5,000. The build removes
the annotations, and the tests evaluate them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

APPROXIMATE_TOLERANCE = 0.1

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ANNOTATION = re.compile(r"\{\{([=~])(.+?)\}\}", re.DOTALL)
_TRAILING_NUMBER = re.compile(
    rf"((?:(?<![\w.])[-+−])?\d[\d,]*(?:\.\d+)?%?|\b(?:{'|'.join(_NUMBER_WORDS)}))\Z", re.IGNORECASE
)


class QuotedValue(NamedTuple):
    """A number as the prose prints it, and the Python expression that it quotes."""

    text: str
    expression: str
    is_approximate: bool

    def matches(self, value: float) -> bool:
        """Return whether `value` rounds to the printed number, or is near an approximate one.

        Examples
        --------
        >>> QuotedValue("43%", "score", False).matches(0.4251)
        True
        >>> QuotedValue("0.43", "score", False).matches(0.4249)
        False
        """
        text = self.text.lower().replace(",", "").replace("−", "-")
        if text in _NUMBER_WORDS:
            text = str(_NUMBER_WORDS.index(text))
        if text.endswith("%"):
            text, value = text[:-1], 100 * value
        tolerance = 0.5 * 10.0 ** -len(text.partition(".")[2]) + 1e-9
        if self.is_approximate:
            tolerance = max(tolerance, APPROXIMATE_TOLERANCE * abs(float(text)))
        return bool(abs(float(text) - value) <= tolerance)


def find_quoted_values(markdown: str) -> Iterator[QuotedValue]:
    """Yield the annotated numbers of one Markdown cell.

    Examples
    --------
    >>> list(find_quoted_values("It loses −1.5{{= 100 * gain }} points."))
    [QuotedValue(text='−1.5', expression='100 * gain', is_approximate=False)]
    """
    for annotation in _ANNOTATION.finditer(markdown):
        number = _TRAILING_NUMBER.search(markdown, 0, annotation.start())
        if number is None:
            raise ValueError(f"The annotation {annotation[0]} must directly follow a number.")
        yield QuotedValue(number[0], " ".join(annotation[2].split()), annotation[1] == "~")


def strip_annotations(markdown: str) -> str:
    """Return a Markdown cell as students read it.

    Examples
    --------
    >>> strip_annotations("All 193{{= len(photos) }} photos.")
    'All 193 photos.'
    """
    return _ANNOTATION.sub("", markdown)
