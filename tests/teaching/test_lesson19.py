"""Lesson 19 on the default install."""

import re

import numpy as np
import pytest

from cbirlib._utils.resources import BUILT_IN_COLLECTIONS, NOTEBOOKS
from cbirlib.teaching.lessons import lesson19
from cbirlib.teaching.lessons.lesson19.exercises import contrastive_loss
from tests.teaching.execution import run_lesson

SOURCE = NOTEBOOKS / "source" / "19_search_by_text.py"


def test_lesson_runs_without_the_extra(without_deep_extra, cache):
    outputs = run_lesson(SOURCE, verify=False)
    assert not any(getattr(output, "error_message", "") for output in outputs)


def test_suggested_prompts_work_and_free_text_asks_for_the_extra(starter, without_deep_extra):
    widget = lesson19.explore_text_search(starter)
    steps = SOURCE.read_text(encoding="utf-8").split("press Enter.")[1].split("# %%")[0]
    for text in set(re.findall(r"`(.+?)`", steps)) - set(BUILT_IN_COLLECTIONS):
        widget.controls["text"].value = text
        assert not widget.error_message and "<img" in widget.view.html
    for text, message in [("a teapot", "deep extra"), ("", "empty"), ("red " * 80, "too long")]:
        widget.controls["text"].value = text
        assert message in widget.view.html and "<img" not in widget.view.html


def test_contrastive_loss_agrees_with_transformers(transformers):
    import torch
    from transformers.models.clip.modeling_clip import contrastive_loss as cross_entropy

    images, texts, temperature = lesson19.EXERCISES[0].random_input(np.random.default_rng(0))
    logits = torch.from_numpy(images @ texts.T / temperature)
    expected = (cross_entropy(logits) + cross_entropy(logits.T)) / 2
    assert contrastive_loss(images, texts, temperature) == pytest.approx(expected.item())
