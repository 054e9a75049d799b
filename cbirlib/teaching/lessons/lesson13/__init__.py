"""Lesson 13: learned features."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson13.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson13.figures import (
    learned_weights,
    patches,
    searches,
    semantic_gap,
    some_views,
)
from cbirlib.teaching.lessons.lesson13.maps import draw_maps, flat_maps, map_explorer
from cbirlib.teaching.lessons.lesson13.network import available_indexes
from cbirlib.teaching.lessons.lesson13.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson13.widgets import change_explorer, upset_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
