"""The widgets of lesson 20."""

from typing import Any

import numpy as np

from cbirlib._utils.typing import Integers
from cbirlib.charts import BLUE, GREY
from cbirlib.display.gallery import Tile
from cbirlib.evaluation.metrics import ndcg, precision_at
from cbirlib.teaching.challenge.layout import MEASURE, ROUNDS, Split
from cbirlib.teaching.controls import menu, slider, steps
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson20.entries import METHODS, SEARCHES, get_indexes, make_entry
from cbirlib.teaching.panels import Meters
from cbirlib.teaching.plots import Plot

_MARKS = {0: "wrong", 1: "", 2: "right"}


def make_gain_explorer() -> Explorer:
    """Move a grade-2 photo and a grade-1 photo through a list of ten results."""
    ranks = np.arange(1, 11)

    def draw(best_rank: int, partial_rank: int) -> list[Any]:
        grades = np.zeros(len(ranks) + 2, dtype=int)
        grades[best_rank - 1] = 2
        grades[partial_rank - (partial_rank != best_rank)] = 1
        grades, edges = grades[: len(ranks)], np.arange(11) + 0.5
        plot = Plot(
            "What each rank adds to the DCG.", "rank", "grade × discount", y_limits=(0, 2.1)
        )
        plot.add_bars(grades / np.log2(ranks + 1), BLUE, edges=edges, label="this list")
        plot.add_line(ranks, 1 / np.log2(ranks + 1), GREY, label="discount", dashed=True)
        scores = {MEASURE: ndcg(grades, [2, 1]), "Precision at 10": precision_at(grades > 0, 10)}
        return [Meters(scores), f"Grades: `{grades.tolist()}`", plot]

    choices = {str(rank): rank for rank in ranks.tolist()} | {"missed": 11}
    controls = {
        "best_rank": steps("Rank of grade 2", choices, 3),
        "partial_rank": steps("Rank of grade 1", choices, 1),
    }
    return Explorer("What nDCG rewards", draw, controls)


def make_query_explorer(split: Split) -> Explorer:
    """Show one query's results with their grades."""

    def draw(round_name: str, number: int, method: str) -> list[Any]:
        query = np.flatnonzero(split.queries.labels == round_name)[number - 1]
        hits = get_indexes()[method].search(split.queries.image(query), 10)
        grades = split.relevance.get_grades(query[None], hits.positions[None])[0]
        score = ndcg(grades, list(split.relevance.get_qrels(query).values()), 10)
        return [Meters({f"{MEASURE}, this query": score}), _grade_tiles(hits.tiles(), grades)]

    controls = {
        "round_name": menu("Round", ROUNDS, ROUNDS[2]),
        "number": slider("Query", 1, 1, len(split.queries) // len(ROUNDS)),
        "method": menu("Method", METHODS, "ensemble"),
    }
    return Explorer("Development queries", draw, controls)


def make_entry_explorer(split: Split) -> Explorer:
    """Weigh the searches, and score the fusion against the ensemble alone."""
    baseline = make_entry({"ensemble": 1}).evaluate(split)

    def draw(k: int, **weights: float) -> list[Any]:
        if not any(weights.values()):
            return ["With every weight at 0 there is nothing to fuse. Raise one."]
        report = make_entry(weights, k=k).evaluate(split)
        scores = report.scores(MEASURE)
        by_round = {name: scores[split.queries.labels == name].mean() for name in ROUNDS}
        chosen = {name: weight for name, weight in weights.items() if weight}
        return [
            Meters({f"{MEASURE}, all {len(scores)} queries": float(scores.mean())}),
            Meters(by_round),
            f"Gain over `ensemble` alone: {report.gain_over(baseline, MEASURE)}",
            f"These weights are `{chosen}`.",
        ]

    controls = {name: slider(name, int(name == "ensemble"), 0, 4) for name in SEARCHES}
    return Explorer("Build an entry", draw, controls | {"k": steps("k", [0, 2, 10, 60, 200], 60)})


def _grade_tiles(tiles: list[Tile], grades: Integers) -> list[Tile]:
    query, *results = tiles
    return [
        query._replace(title="query", note=""),
        *(
            tile._replace(title=f"grade {grade}", mark=_MARKS[grade])
            for tile, grade in zip(results, grades.tolist(), strict=True)
        ),
    ]
