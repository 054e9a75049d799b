"""Lesson 01: colour spaces."""

from cbirlib.teaching.exercises import make_checker
from cbirlib.teaching.lessons.lesson01.exercises import EXERCISES
from cbirlib.teaching.lessons.lesson01.figures import (
    chroma_plane,
    equal_steps,
    fading_light,
    hue_wheels,
    mean_colours,
    three_greys,
)
from cbirlib.teaching.lessons.lesson01.questions import QUESTIONS
from cbirlib.teaching.lessons.lesson01.widgets import (
    channel_explorer,
    noise_explorer,
    search_explorer,
)
from cbirlib.teaching.quizzes import make_asker

check = make_checker(*EXERCISES)
ask = make_asker(QUESTIONS)
