"""Lesson 20: the challenge."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson20.entries import (
    draw_leaderboard,
    get_challenge,
    make_entry,
    score_entries,
    score_methods,
    write_entry,
)
from cbirlib.teaching.lessons.lesson20.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson20.figures import draw_selection_bias, show_rounds
from cbirlib.teaching.lessons.lesson20.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson20.widgets import (
    make_entry_explorer,
    make_gain_explorer,
    make_query_explorer,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
