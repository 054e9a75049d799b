"""Lesson 14: your own collection."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson14.clicks import with_clicks, without_labels
from cbirlib.teaching.lessons.lesson14.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson14.figures import gains, overview
from cbirlib.teaching.lessons.lesson14.project import hand_in, photos_to_score, split_queries
from cbirlib.teaching.lessons.lesson14.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson14.widgets import labeller, loss_explorer, search_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
