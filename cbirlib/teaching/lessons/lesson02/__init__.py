"""Lesson 02: regions and area coefficients."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson02.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson02.figures import five_colours, same_mean, two_cuts
from cbirlib.teaching.lessons.lesson02.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson02.widgets import partition_explorer, weight_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
