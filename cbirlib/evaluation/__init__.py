"""Metrics of ranked lists, and their confidence intervals. Taught in lesson 06."""

from cbirlib.evaluation.bootstrap import Interval, bootstrap_interval
from cbirlib.evaluation.metrics import (
    average_precision,
    ndcg,
    nmrr,
    precision_at,
    recall_at,
    reciprocal_rank,
)

__all__ = [
    "Interval",
    "average_precision",
    "bootstrap_interval",
    "ndcg",
    "nmrr",
    "precision_at",
    "recall_at",
    "reciprocal_rank",
]
