"""Lesson 17: near duplicates."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson17.copies import load_planted, score_duplicates
from cbirlib.teaching.lessons.lesson17.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson17.figures import (
    draw_chain,
    draw_hash_steps,
    show_copies_and_views,
)
from cbirlib.teaching.lessons.lesson17.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson17.widgets import (
    edit_explorer,
    threshold_explorer,
    verification_explorer,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
