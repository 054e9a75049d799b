"""Lesson 19: search by text."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson19.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson19.figures import (
    draw_modality_gap,
    draw_similarity_matrix,
    score_hub_correction,
    score_templates,
    show_hubs,
)
from cbirlib.teaching.lessons.lesson19.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson19.widgets import (
    explore_composed_query,
    explore_failures,
    explore_prompts,
    explore_temperature,
    explore_text_search,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
