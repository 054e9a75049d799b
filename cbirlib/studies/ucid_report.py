"""The UCID section of the replication report, with the second paper's figures 7 and 8."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from cbirlib._utils.typing import Floats
from cbirlib.charts import Chart
from cbirlib.datasets.collection import Collection
from cbirlib.display.page import Heading
from cbirlib.studies import ucid
from cbirlib.studies.claims import Claim, ClaimTable
from cbirlib.studies.figures import plot_anmrr, plot_gains, plot_lines
from cbirlib.studies.protocol import compute_intervals
from cbirlib.studies.saad import PROPOSED, RIVALS

SECTION_COUNT = 4
COMPARED = (PROPOSED, *RIVALS)


def plot_top_n(scores: pd.DataFrame) -> Chart:
    """Plot figure 7 from `ucid.measure_scores`: precision and recall against N."""
    means = scores.groupby("method").mean().loc[list(COMPARED)].T
    tables = {
        label: means.loc[ucid.MEASURES[measure][0]].set_axis(pd.Index(ucid.NS, name="N"))
        for label, measure in (("precision", ucid.PRECISION), ("recall", ucid.RECALL))
    }
    return plot_lines("Precision and recall for N from 1 to 10, for each of six methods.", tables)


def compute_anmrr_intervals(scores: pd.DataFrame) -> pd.DataFrame:
    """Return one panel of figure 8 from `ucid.measure_scores`, for `figures.plot_anmrr`."""
    return compute_intervals({name: scores["ANMRR-paper"][name].to_numpy() for name in COMPARED})


def describe_copy(photos: Collection) -> str:
    """Return a paragraph that says whether `photos` is UCID, and in which file format."""
    suffixes = Counter(PurePath(name).suffix.lower() for name in photos.names)
    files = " and ".join(f"{count:,} {suffix} files" for suffix, count in suffixes.most_common())
    size = f"{files}, with {len(photos.ground_truth or {}):,} queries"
    if not ucid.is_ucid(photos):
        unreadable = f" Files that could not be read: {len(photos.skipped)}." * bool(photos.skipped)
        return (
            f"These are {size}.{unreadable} UCID has 1,338 photos and 262 queries, so these are "
            "not UCID scores, and a verdict says only whether the claim carries over."
        )
    if set(suffixes) <= {".tif", ".tiff"}:
        return f"This run used UCID as {size}. TIFF is the format of the originals."
    return (
        f"This run used a converted copy of UCID: {size}. The originals are TIFF files, and lossy "
        "compression changes the scores a little."
    )


def generate_blocks(
    photos: Collection | None, class_anmrr: Mapping[str, Mapping[str, Floats]]
) -> Iterator[Any]:
    """Yield the section's page blocks.

    Parameters
    ----------
    photos
        UCID or another collection with ground truth. With None, the recorded scores are shown.
    class_anmrr
        Further panels of figure 8: each method's per-query NMRR, by the panel's title.
    """
    name = "UCID" if photos is None or ucid.is_ucid(photos) else "your ground truth"
    yield Heading(f"Saad et al. on {name}")
    yield (
        "The second paper says that its fusion of YCbCr and edges (ycbcr+ehd) also beats its five "
        "rivals on UCID, where a query has only a few relevant photos. The queries here are those "
        "of the ground truth. The paper's text gives no values of N, so we use 1 to 10. ANMRR is "
        "in the paper's form, and the rivals are our own implementations."
    )
    if photos is None:
        text, note = "The fusion also leads on UCID (figures 7, 8).", "UCID was not given."
        yield ClaimTable([Claim(text, ", ".join(RIVALS), ucid.PRECISION, None, note=note)])
        yield (
            "To measure it, pass --ucid and --ground-truth to cbirlib replicate. The rest of this "
            "section was not measured in this run: it is computed from per-query scores that ship "
            "with cbirlib, recorded on UCID's 1,338 original TIFF files."
        )
        scores, name = ucid.load_recorded_scores(), "UCID, recorded"
    else:
        yield describe_copy(photos)
        scores = ucid.measure_scores(photos)
    yield ClaimTable(ucid.assess_claims(scores))

    yield Heading("Precision and recall in the top N (figure 7)", 3)
    yield plot_top_n(scores)
    yield "The fusion's gain in precision over each rival, averaged over those values of N:"
    gains = {f"over {rival}": values for rival, values in ucid.compute_gains(scores).items()}
    yield plot_gains("The fusion's gain in precision over each rival.", compute_intervals(gains))

    yield Heading("ANMRR (figure 8)", 3)
    panels = {title: compute_intervals(values) for title, values in class_anmrr.items()}
    yield plot_anmrr({name: compute_anmrr_intervals(scores), **panels})
    if len(scores.loc[PROPOSED]) == ucid.QUERY_COUNT:
        leads = ucid.simulate_subsets(scores)
        yield (
            "UCID's ground truth has 262 queries. The paper says 162, which may be a misprint or a "
            f"subset that it does not list. In {np.sum(leads > 0):,} of {len(leads):,} random "
            "subsets of 162, the fusion has the lowest ANMRR."
        )

    yield Heading("Edges or colour space?", 3)
    yield (
        "These three hypotheses are ours, and not the paper's. We chose them after seeing UCID's "
        "results, so on UCID they explain and do not confirm."
    )
    yield ClaimTable(ucid.assess_components(scores))
    yield scores.groupby("method", sort=False)[["P@1", "R@10", "mAP", "ANMRR-paper"]].mean()
