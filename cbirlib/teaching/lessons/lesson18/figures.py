"""The figures of lesson 18."""

from functools import cache
from time import perf_counter
from typing import Any

import faiss
import numpy as np

from cbirlib._utils.typing import Floats, Integers
from cbirlib.charts import BLACK, BLUE, GREEN, GREY, ORANGE, PINK, RED, Chart, chart, draw_photo
from cbirlib.quantisation import compute_recall, compute_squared_distances, walk_graph
from cbirlib.teaching.flowchart import flowchart
from cbirlib.teaching.lessons.lesson18.dataset import (
    CODE_SIZES,
    GRAPH_DEGREE,
    get_hnsw_index,
    get_patch,
    load_dataset,
)
from cbirlib.teaching.lessons.lesson18.measurements import (
    BEAM_WIDTHS,
    PROBE_COUNTS,
    measure_cells,
    measure_codes,
    measure_walk,
)
from cbirlib.teaching.plots import Plot


def show_nearest_patches() -> Chart:
    """Draw three query patches, each beside the patches of its exact nearest neighbours."""
    vectors, queries, exact = load_dataset()
    first, tenth = (np.linalg.norm(queries - vectors[exact[:, i]], axis=1) for i in (0, -1))
    examples = tenth.argsort()[2], *np.argsort(first / tenth)[:2]
    figure, axes = chart(
        "Three rows of small patches of cartons: a query, then its ten nearest neighbours.",
        rows=3,
        columns=11,
        size=(8.4, 2.6),
    )
    for row, query_index in enumerate(examples):
        draw_photo(axes[row, 0], get_patch(query_index, is_query=True), "" if row else "query")
        for rank, neighbour in enumerate(exact[query_index], start=1):
            draw_photo(axes[row, rank], get_patch(neighbour), "" if row else str(rank))
    return figure


@cache
def make_toy_cells() -> tuple[Floats, Floats, Integers]:
    """Return 300 points in the plane, 12 k-means centroids, and each point's cell."""
    from scipy.cluster.vq import kmeans2, vq

    points = np.random.default_rng(3).random((300, 2)) * (2, 1)
    centroids, _ = kmeans2(points, points[:12], iter=20, minit="matrix")
    return points, centroids, vq(points, centroids)[0]


@cache
def _find_cell_borders() -> Floats:
    """Return the Voronoi edges inside the plane's box, of shape (2, n_edges, 2)."""
    from scipy.spatial import Voronoi

    # Mirroring the centroids in each side of the box makes that side a Voronoi edge.
    centroids = make_toy_cells()[1]
    mirrors = [((-1, 1), (0, 0)), ((-1, 1), (4, 0)), ((1, -1), (0, 0)), ((1, -1), (0, 2))]
    diagram = Voronoi(
        np.vstack([centroids, *(centroids * sign + shift for sign, shift in mirrors)])
    )
    is_visible = diagram.ridge_points.min(axis=1) < len(centroids)
    return diagram.vertices[np.array(diagram.ridge_vertices)[is_visible].T]


def draw_probed_cells(query: Floats, probes: int) -> tuple[Plot, int, int]:
    """Draw an inverted file in the plane, and count the scanned points and retrieved neighbours."""
    points, centroids, cells = make_toy_cells()
    is_scanned = np.isin(cells, np.argsort(compute_squared_distances(query, centroids))[:probes])
    exact = np.argsort(compute_squared_distances(query, points))[:10]
    plot = Plot(
        "Points in twelve cells. Those in the cells nearest to the query are highlighted, and "
        "the query's ten nearest neighbours are ringed.",
        x_limits=(-0.02, 2.02),
        y_limits=(-0.02, 1.02),
        size=(720, 300),
    )
    plot.add_segments(*_find_cell_borders())
    for label, subset, colour, radius in (
        ("10 nearest", points[exact], ORANGE, 6),
        ("skipped", points[~is_scanned], GREY, 2),
        ("scanned", points[is_scanned], BLUE, 3),
        ("centroid", centroids, GREEN, 5),
        ("query", query[None], PINK, 7),
    ):
        plot.add_points(subset[:, 0], subset[:, 1], colour, radius=radius, label=label)
    return plot, int(is_scanned.sum()), int(is_scanned[exact].sum())


def draw_graph_walk() -> Chart:
    """Draw a greedy walk over an eight-nearest-neighbour graph in the plane."""
    points, query = make_toy_cells()[0][:120], np.array([1.75, 0.7])
    neighbours = np.argsort(compute_squared_distances(points[:, None], points))[:, 1:9]
    _, path, _ = walk_graph(query, points, neighbours, int(points.sum(axis=1).argmin()))
    figure, axes = chart(
        "Points joined to their nearest neighbours, and a path along those edges from the "
        "bottom left corner to the point nearest the query.",
        size=(7, 3.2),
    )
    edges = np.stack([points.repeat(neighbours.shape[1], axis=0), points[neighbours.ravel()]])
    axes.plot(edges[..., 0], edges[..., 1], color="0.85", lw=0.7, zorder=0)
    axes.scatter(*points.T, s=9, color="0.65", label="never seen")
    axes.scatter(*points[neighbours[path].ravel()].T, s=14, color=BLUE, label="compared")
    axes.plot(*points[path].T, "o-", color=ORANGE, ms=5, label="the walk")
    axes.scatter(*points[path[0]], s=70, marker="s", color=BLACK, label="start", zorder=3)
    axes.scatter(*query, s=170, marker="*", color=RED, ec="white", label="query", zorder=4)
    axes.set(xlim=(-0.02, 2.02), ylim=(-0.02, 1.02), aspect="equal", xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
    return figure


def plot_trade_offs() -> Chart:
    """Plot recall against distance computations, and against bytes for each vector."""
    vectors = load_dataset().vectors
    figure, (work, memory) = chart(
        "Recall against work, where the graph is ahead of the inverted file, and recall against "
        "memory, where only product quantisation is small.",
        columns=2,
        size=(8.4, 3.2),
        sharey=True,
    )
    cells = [measure_cells(probes) for probes in PROBE_COUNTS[:7]]
    walks = [measure_walk(beam_width) for beam_width in BEAM_WIDTHS]
    vector_bytes = vectors[0].nbytes
    for label, curve, overhead_bytes, style in (
        ("inverted file", cells, 8, {"color": BLUE, "marker": "o"}),
        ("graph", walks, 4 * GRAPH_DEGREE, {"color": ORANGE, "marker": "s"}),
    ):
        recalls = [point.recall for point in curve]
        work.plot([point.distance_count for point in curve], recalls, label=label, **style)
        memory.plot([vector_bytes + overhead_bytes] * len(curve), recalls, **style)
    work.plot(len(vectors), 1, "D", color=GREY, label="exact scan")
    recalls = [measure_codes(code_size).recall for code_size in CODE_SIZES]
    memory.plot(CODE_SIZES, recalls, "^-", color=GREEN, label="product quantisation")
    work.set(xscale="log", xlabel="distances for each query", ylabel="recall at 10", ylim=(0, 1.05))
    memory.set(xscale="log", xlabel="bytes for each vector")
    for axes in (work, memory):
        axes.legend(loc="lower right" if axes is work else "upper left", frameon=False)
        axes.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def plot_query_times(inverted_file: Any) -> Chart:
    """Time single queries on faiss's indexes, and plot recall against the time."""
    _, queries, exact = load_dataset()
    flat, initial_probes = get_hnsw_index().storage, inverted_file.nprobe
    figure, axes = chart(
        "Recall against time for each query. Both approximate indexes pass a recall of 0.9 in a "
        "small fraction of the exact scan's time.",
        size=(6, 3),
    )
    parameters: Any = faiss.ParameterSpace()
    probe_settings = [f"nprobe={probes}" for probes in PROBE_COUNTS[:7]]
    beam_settings = [f"efSearch={beam_width}" for beam_width in BEAM_WIDTHS]
    for label, index, settings, style, colour in (
        ("IVF", inverted_file, probe_settings, "o-", BLUE),
        ("HNSW", get_hnsw_index(), beam_settings, "s-", ORANGE),
        ("Flat", flat, [""], "D", GREY),
    ):
        curve = []
        for setting in settings:
            parameters.set_index_parameters(index, setting)
            durations, retrieved = [], []
            for query in queries:
                start = perf_counter()
                retrieved.append(index.search(query[None], exact.shape[1])[1][0])
                durations.append(perf_counter() - start)
            curve.append((1000 * np.median(durations), compute_recall(retrieved, exact)))
        axes.plot(*np.transpose(curve), style, color=colour, label=label)
    inverted_file.nprobe = initial_probes
    axes.set(xscale="log", xlabel="median milliseconds for one query", ylabel="recall at 10")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.legend(loc="lower right", frameon=False)
    return figure


def draw_decision_chart() -> Chart:
    """Draw the three questions that choose an index."""
    boxes = {
        "a": (0, 0, "Is an exact scan\nfast enough?"),
        "b": (0, 1, "yes: Flat"),
        "c": (1, 0, "no. Do the vectors\nfit in memory?"),
        "d": (1, 1, "no: IVF with PQ,\nthen re-rank from disk"),
        "e": (2, 0, "yes. Can you afford\na slow build?"),
        "f": (2, 1, "no: IVF"),
        "g": (3, 0, "yes: HNSW"),
    }
    alt = (
        "A flowchart. If an exact scan is fast enough, use Flat. If the vectors do not fit in "
        "memory, use IVF with PQ. Otherwise use HNSW, or IVF if the build must be quick."
    )
    return flowchart(alt, boxes, ["ab", "acd", "cef", "eg"])
