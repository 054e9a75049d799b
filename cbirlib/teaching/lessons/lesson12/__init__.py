"""Lesson 12: re-ranking and feedback."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson12.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson12.figures import (
    chain,
    feedback_sketch,
    four_points,
    gains,
    pixel_qualities,
    two_arcs,
)
from cbirlib.teaching.lessons.lesson12.marking import feedback_explorer
from cbirlib.teaching.lessons.lesson12.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson12.widgets import (
    graph_explorer,
    rerank_explorer,
    spread_explorer,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
