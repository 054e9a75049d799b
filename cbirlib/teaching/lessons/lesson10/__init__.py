"""Lesson 10: robustness."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson10.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson10.figures import (
    corners,
    dimming,
    evened_light,
    show_trials,
    twelve_copies,
)
from cbirlib.teaching.lessons.lesson10.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson10.widgets import copy_explorer, curves_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
