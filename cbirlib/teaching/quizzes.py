"""Concept questions. Each choice unfolds to say why it is right or wrong."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from zlib import crc32

from cbirlib._utils.validation import get_option
from cbirlib.display.rendering import render_template
from cbirlib.teaching.panels import Html


@dataclass(frozen=True)
class Question:
    """A question, its right choice with the reason, and each wrong choice with the reason."""

    text: str
    right: tuple[str, str]
    wrong: Mapping[str, str]

    def show(self) -> Html:
        """Return the question as plain HTML, which also works on a static page."""
        choices = [(*self.right, True), *((*choice, False) for choice in self.wrong.items())]
        choices.sort(key=lambda choice: crc32((self.text + choice[0]).encode()))  # a fixed shuffle
        html = render_template("question.html", text=self.text, choices=choices)
        return Html(html, f"Question: {self.text}")


def make_asker(questions: Mapping[str, Question]) -> Callable[[str], Html]:
    """Return a lesson's `ask`, which shows the question of a given name."""
    return lambda name: get_option("question", name, questions).show()
