"""Lesson 04: the edge histogram."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson04.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson04.figures import (
    edges_of,
    five_filters,
    groups,
    one_block,
    sub_images,
)
from cbirlib.teaching.lessons.lesson04.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson04.widgets import edges_explorer, search_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
