"""Lesson 03: colour histograms."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson03.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson03.figures import (
    bin_grid,
    edge_problem,
    mean_and_histogram,
    region_histograms,
    same_histogram,
    sorting_pixels,
)
from cbirlib.teaching.lessons.lesson03.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson03.widgets import bins_explorer, search_explorer, swap_explorer
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
