"""The widgets of lesson 18. Each measures every setting first, so that no slider waits."""

from itertools import product
from typing import Any

import numpy as np

from cbirlib.teaching.controls import slider, steps
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson18.dataset import (
    CODE_SIZES,
    NEIGHBOUR_COUNT,
    QUERY_COUNT,
    get_patch,
    load_dataset,
)
from cbirlib.teaching.lessons.lesson18.figures import draw_probed_cells
from cbirlib.teaching.lessons.lesson18.measurements import (
    BEAM_WIDTHS,
    PROBE_COUNTS,
    SHORTLIST_SIZES,
    Measurement,
    measure_cells,
    measure_codes,
    measure_walk,
)
from cbirlib.teaching.panels import Meters, Picture

PATCH_WIDTH = 60


def explore_cells() -> Explorer:
    """Move a query over an inverted file in the plane."""

    def draw(x: float, y: float, probes: int) -> list[Any]:
        figure, scanned_count, retrieved_count = draw_probed_cells(np.array([x, y]), probes)
        return [f"Scanned {scanned_count} points, and found {retrieved_count} of the 10.", figure]

    controls = {
        "x": slider("Query across", 1.0, 0, 2, 0.05),
        "y": slider("Query up", 0.5, 0, 1, 0.05),
        "probes": slider("Probes", 1, 1, 12),
    }
    return Explorer("Cells in the plane", draw, controls)


def _render_measurement(measurement: Measurement, query: int, cost: dict[str, float]) -> list[Any]:
    """Return the mean recall and cost, and one query's exact neighbours marked found or missed."""
    patches = [Picture(get_patch(query, is_query=True), "query", PATCH_WIDTH)]
    for neighbour in load_dataset().exact[query]:
        patch, is_retrieved = get_patch(neighbour), neighbour in measurement.retrieved[query]
        caption = "✓ found" if is_retrieved else "✗ miss"
        patches.append(Picture(patch if is_retrieved else patch // 4 + 180, caption, PATCH_WIDTH))
    return [
        Meters({f"Recall at 10, all {QUERY_COUNT} queries": measurement.recall, **cost}),
        patches,
    ]


def _render_work(measurement: Measurement, query: int) -> list[Any]:
    label = f"Work ({measurement.distance_count:,.0f} distances; exact scan = 1)"
    fraction = measurement.distance_count / len(load_dataset().vectors)
    return _render_measurement(measurement, query, {label: fraction})


def _create_query_slider() -> Any:
    return slider("Query", 0, 0, QUERY_COUNT - 1)


def explore_probes() -> Explorer:
    """Vary the number of probed cells on the SIFT descriptors."""
    measurements = {probes: measure_cells(probes) for probes in PROBE_COUNTS}
    return Explorer(
        "An inverted file of SIFT descriptors",
        lambda probes, query: _render_work(measurements[probes], query),
        {"probes": steps("Probes", PROBE_COUNTS, 1), "query": _create_query_slider()},
    )


def explore_code_size() -> Explorer:
    """Vary the code size, and the length of the shortlist that is re-ranked exactly."""
    measurements = {sizes: measure_codes(*sizes) for sizes in product(CODE_SIZES, SHORTLIST_SIZES)}

    def draw(code_size: int, shortlist_size: int, query: int) -> list[Any]:
        memory = {"Memory (full vectors = 1)": code_size / load_dataset().vectors[0].nbytes}
        return _render_measurement(measurements[code_size, shortlist_size], query, memory)

    controls = {
        "code_size": steps("Bytes in a code", CODE_SIZES, 8),
        "shortlist_size": steps("Shortlist", SHORTLIST_SIZES, NEIGHBOUR_COUNT),
        "query": _create_query_slider(),
    }
    return Explorer("Product quantisation", draw, controls)


def explore_beam_width() -> Explorer:
    """Vary the beam width of a graph search."""
    measurements = {beam_width: measure_walk(beam_width) for beam_width in BEAM_WIDTHS}
    return Explorer(
        "Beam search on a graph",
        lambda beam_width, query: _render_work(measurements[beam_width], query),
        {"beam_width": steps("Beam width", BEAM_WIDTHS, 10), "query": _create_query_slider()},
    )
