"""Lesson 06: evaluation."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson06.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson06.figures import (
    bootstrap_means,
    confusion,
    curves,
    empty_bins,
    precision_at_each_hit,
    query_by_query,
    results_and_ranking,
)
from cbirlib.teaching.lessons.lesson06.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson06.widgets import (
    comparison_explorer,
    cut_off_explorer,
    rank_explorer,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
