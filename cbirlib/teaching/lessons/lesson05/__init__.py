"""Lesson 05: distance measures."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson05.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson05.figures import (
    explain_colour_match,
    overlaps,
    searches,
    three_photos,
    three_scales,
)
from cbirlib.teaching.lessons.lesson05.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson05.widgets import colour_explorer, edge_explorer, gap_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
