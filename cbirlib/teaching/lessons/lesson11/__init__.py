"""Lesson 11: replicating two papers."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson11.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson11.figures import (
    four_intervals,
    paper_and_ours,
    plot_figure_7,
    plot_figure_8,
    readings_chart,
    verdicts,
)
from cbirlib.teaching.lessons.lesson11.photos import choose_photos
from cbirlib.teaching.lessons.lesson11.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson11.widgets import (
    protocol_explorer,
    spread_explorer,
    ucid_explorer,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
