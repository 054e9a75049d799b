"""Lesson 18: search at scale."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson18.dataset import (
    get_graph,
    get_hnsw_index,
    load_dataset,
    train_codebooks,
)
from cbirlib.teaching.lessons.lesson18.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson18.figures import (
    draw_decision_chart,
    draw_graph_walk,
    plot_query_times,
    plot_trade_offs,
    show_nearest_patches,
)
from cbirlib.teaching.lessons.lesson18.measurements import (
    measure_cells,
    measure_codes,
    measure_walk,
)
from cbirlib.teaching.lessons.lesson18.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson18.widgets import (
    explore_beam_width,
    explore_cells,
    explore_code_size,
    explore_probes,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
