"""Lesson 08: fusing colour and edges."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson08.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson08.figures import (
    by_class,
    distance_plane,
    distance_sizes,
    second_system,
    two_opinions,
)
from cbirlib.teaching.lessons.lesson08.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson08.widgets import units_explorer, weights_explorer, why_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
