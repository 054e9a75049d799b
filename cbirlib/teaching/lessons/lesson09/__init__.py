"""Lesson 09: standard descriptors."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson09.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson09.figures import (
    adding_waves,
    eight_bytes,
    first_waves,
    one_pattern,
    same_greys,
    size_against_score,
    two_rulers,
)
from cbirlib.teaching.lessons.lesson09.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson09.widgets import (
    bits_explorer,
    fuzzy_explorer,
    pattern_explorer,
    tour_explorer,
    waves_explorer,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
