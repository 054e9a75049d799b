"""Lesson 15: keypoints and matching."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson15.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson15.figures import (
    plot_corner_response,
    plot_descriptor,
    plot_line_fits,
    plot_pair_counts,
    plot_patch_gradients,
    plot_ratio_histogram,
    show_keypoints,
    show_matches,
)
from cbirlib.teaching.lessons.lesson15.pairs import (
    count_all_pairs,
    count_inliers,
    label_nearest_neighbours,
    load_photo,
)
from cbirlib.teaching.lessons.lesson15.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson15.widgets import explore_ransac, explore_ratio
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
