"""Lesson 16: visual words."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson16.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson16.figures import (
    plot_k_means,
    plot_residuals,
    plot_word_frequencies,
    show_words,
)
from cbirlib.teaching.lessons.lesson16.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson16.searches import (
    compare_methods,
    get_index,
    load_cartons,
    make_pasted_query,
    measure_postings_read,
    score_shortlist,
)
from cbirlib.teaching.lessons.lesson16.widgets import (
    explore_region,
    explore_shortlist,
    explore_vocabulary,
    explore_words,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
