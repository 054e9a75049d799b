"""Lesson 00: search by example."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson00.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson00.figures import mirrored, shrunken
from cbirlib.teaching.lessons.lesson00.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson00.widgets import search_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
