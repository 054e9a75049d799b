"""The figures of lesson 20."""

import numpy as np

from cbirlib._utils.typing import Floats
from cbirlib.charts import BLUE, ORANGE, Chart, chart
from cbirlib.teaching.challenge.layout import ROUNDS, Split
from cbirlib.teaching.panels import Html, Picture, show


def show_rounds(split: Split) -> Html:
    """Show the first two queries of each round."""
    queries = split.queries
    return show(
        [
            Picture(queries.image(position), name.partition("-")[2], 125)
            for name in ROUNDS
            for position in np.flatnonzero(queries.labels == name)[:2]
        ]
    )


def simulate_selection(attempt_count: int, query_count: int) -> tuple[float, float]:
    """Return the mean development and test scores of the best of several equally good methods.

    Each method's score on each query is drawn independently, with mean 0.6 and deviation 0.15.
    """
    noise: Floats = np.random.default_rng(0).normal(size=(2, 4000, attempt_count))
    development, test = 0.6 + 0.15 / np.sqrt(query_count) * noise
    winners = development.argmax(axis=1)
    return development.max(axis=1).mean(), test[np.arange(len(test)), winners].mean()


def draw_selection_bias(query_count: int) -> Chart:
    """Draw the winner's simulated scores against the number of methods tried."""
    counts = [1, 2, 5, 10, 20, 50, 100]
    development, test = np.transpose([simulate_selection(count, query_count) for count in counts])
    figure, axes = chart(
        "The best development score rises with more attempts, and its test score stays flat.",
        size=(6.5, 2.8),
    )
    axes.plot(counts, development, "o-", color=BLUE, label="on the queries that chose it")
    axes.plot(counts, test, "s--", color=ORANGE, label="on new queries")
    axes.set_xscale("log")
    axes.set_xticks(counts, map(str, counts))
    axes.set(xlabel="equally good entries tried", ylabel="the winner's score")
    axes.legend()
    return figure
