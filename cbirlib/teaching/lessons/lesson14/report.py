"""The content of the project's report."""

from collections.abc import Mapping
from inspect import cleandoc
from typing import Any

import numpy as np
import pandas as pd

from cbirlib.datasets.collection import Collection
from cbirlib.display.page import Heading, Markdown
from cbirlib.evaluation.report import Report
from cbirlib.retrieval.results import Hits
from cbirlib.teaching.intervals import describe_gain
from cbirlib.teaching.lessons.lesson14.figures import format_class_counts, gains


def make_report_blocks(
    photos: Collection, mine: Report, rivals: Mapping[str, Report], findings: str, *, is_final: bool
) -> list[Any]:
    """Return blocks for `write_page`. `photos` is the whole collection, scored or not."""
    scores = mine.scores("mAP")
    status = (
        "These are the final queries, which were set aside from the practice ones."
        if is_final
        else "This is a draft: these are not the final queries, so the scores may flatter."
    )
    rows = [[mine.name, repr(mine.interval()), "", ""]]
    for name, rival in rivals.items():
        gain = mine.gain_over(rival)
        rows.append([name, repr(rival.interval()), repr(gain), describe_gain(gain)])
    blocks = [
        Heading("Findings"),
        Markdown(cleandoc(findings)),
        Heading("How it was measured"),
        f"{format_class_counts(photos)} A result is relevant if it is in the query's class.",
        f"{len(mine.photos):,} photos were scored, and each of {len(scores):,} queries searched "
        f"the others among them. {status} Intervals come from a bootstrap over the queries, and "
        "gains are paired query by query.",
        Heading("Results"),
        pd.DataFrame(rows, columns=["method", "mAP", f"gain of {mine.name}", f"{mine.name} is"]),
        gains(mine, rivals),
    ]
    for title, row in ("best", scores.argmax()), ("worst", scores.argmin()):
        top = mine.top[row, :6]
        # A report keeps ranks and not distances, so the notes under the results are replaced.
        query, *results = Hits(mine.photos, top, np.zeros(len(top)), int(mine.queries[row])).tiles()
        ranked = [tile._replace(note=f"#{rank}") for rank, tile in enumerate(results, 1)]
        heading = f"The {title} search of {mine.name}, with AP {scores[row]:.2f}"
        blocks += [Heading(heading, 3), [query, *ranked]]
    return blocks
