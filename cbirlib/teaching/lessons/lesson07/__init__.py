"""Lesson 07: feature selection."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson07.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson07.figures import (
    first_system,
    five_folds,
    three_bins,
    what_is_left,
)
from cbirlib.teaching.lessons.lesson07.leak import precision_at_five
from cbirlib.teaching.lessons.lesson07.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson07.widgets import leak_explorer, share_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
