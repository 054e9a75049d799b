"""Print comparisons as a Markdown table."""

from collections.abc import Iterable

import cv2
import faiss
from threadpoolctl import threadpool_limits

from benchmarks.timing import Row


def print_rows(rows: Iterable[Row]) -> None:
    """Print each row as it is measured, with the libraries limited to one thread."""
    cv2.setNumThreads(1)
    faiss.omp_set_num_threads(1)
    print("| Work | ms | Peer | ms | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
    with threadpool_limits(1):
        for row in rows:
            print(format_row(row), flush=True)


def format_row(row: Row) -> str:
    ratio = row.peer_ms / row.our_ms
    target = f"{row.target:.3g}" + (" (missed)" if ratio < row.target else "")
    cells = (
        row.work,
        format_ms(row.our_ms),
        row.peer,
        format_ms(row.peer_ms),
        f"{ratio:.3g}",
        target,
    )
    return f"| {' | '.join(cells)} |"


def format_ms(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
