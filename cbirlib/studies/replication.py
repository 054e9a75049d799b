"""Rerun both papers' experiments, and write one report of the verdicts. Taught in lesson 11."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from tqdm import tqdm

from cbirlib.datasets.collection import Collection
from cbirlib.display.page import Heading, check_page_path, write_page
from cbirlib.retrieval.building import build_index
from cbirlib.studies import bhandi_report, saad, saad_report, ucid_report
from cbirlib.studies.claims import Claim, ClaimTable
from cbirlib.studies.protocol import has_study_classes, is_corel, select_study_photos

_RULES = (
    "Each claim is turned into a gain over a named baseline, measured on the same queries, in "
    "percentage points. Its 95% interval comes from a paired bootstrap over the queries. The claim "
    "holds if that interval is above zero and reaches any claimed size, holds in part if it is "
    "above zero but smaller, and otherwise is not replicated. A claim about several cases is "
    "judged by its weakest one. Unless a section says otherwise, every photo with a class is a "
    "query, and is left out of its own results.",
    "Not replicated does not mean false. Neither paper names its queries or gives every setting, "
    "and where one is silent we had to choose. A verdict says what our reading of the method did "
    "on these photos. Its interval allows for the choice of queries, and for nothing else.",
)


def write_report(
    photos: Collection, file: str | PathLike[str], *, ucid: Collection | None = None
) -> Path:
    """Test both papers' claims, and write one self-contained HTML report.

    Parameters
    ----------
    photos
        A collection with classes, such as Corel-1K. If it has ground truth and `ucid` is None, it
        also serves as `ucid`, and then needs no classes.
    file
        The output path. An earlier report is replaced; any other file is not.
    ucid
        UCID with its ground truth. Without it, the report shows recorded scores, marked as such.

    Returns
    -------
    The path that was written.
    """
    path = check_page_path(file)
    for name, value in ("photos", photos), ("ucid", photos if ucid is None else ucid):
        if not isinstance(value, Collection):
            raise TypeError(f"{name} must come from load_collection, got {value!r:.60}.")
    if ucid is not None and ucid.ground_truth is None:
        raise ValueError("ucid has no ground truth; give load_collection its ground_truth file.")
    if ucid is None and photos.ground_truth is not None:
        ucid = photos

    section_count = ucid_report.SECTION_COUNT
    if ucid is photos and not has_study_classes(photos):
        labelled = None
        introduction = "These photos have no classes, so only the claims about UCID are tested."
    else:
        readable = build_index(select_study_photos(photos), "hsv").photos
        labelled = select_study_photos(readable)
        introduction = describe_photos(labelled, len(photos))
        section_count += bhandi_report.SECTION_COUNT + saad_report.SECTION_COUNT

    body: list[Any] = []
    main_claims: dict[str, Claim] = {}
    with tqdm(total=section_count, desc="Replicating", bar_format="{l_bar}{bar}| {elapsed}") as bar:
        for block in _generate_blocks(labelled, ucid):
            if isinstance(block, Heading):
                bar.update(bool(body))  # a heading completes the previous section
                if block.level == 2:
                    study = block.text
            elif isinstance(block, ClaimTable):
                claim = block.claims[0]
                main_claims.setdefault(study, replace(claim, text=f"{study}: {claim.text}"))
            body.append(block)
        bar.update()

    overview = [f"{introduction} The main claims:", ClaimTable(list(main_claims.values()))]
    blocks = [*overview, Heading("How to read this"), *_RULES, *body]
    return write_page(path, "Two papers, put to the test", blocks)


def describe_photos(photos: Collection, total: int | None = None) -> str:
    """Return a paragraph on `photos`, a sample of `total`, and whether they are the papers' own."""
    if is_corel(photos):
        return "These are the 1,000 photos of Corel-1K, on which both papers report."
    out_of = f", out of {total:,}" if total and total > len(photos) else ""
    return (
        f"These are {len(photos):,} photos in {len(photos.count_classes())} classes{out_of}. They "
        "are not Corel-1K, so the numbers are not comparable with the papers', and a verdict says "
        "only whether a claim carries over to these photos."
    )


def _generate_blocks(labelled: Collection | None, ucid: Collection | None) -> Iterator[Any]:
    class_anmrr = {}
    if labelled is not None:
        yield from bhandi_report.generate_blocks(labelled)
        indexes = saad.indexes(labelled)
        reports = saad.run(indexes)
        yield from saad_report.generate_blocks(indexes, reports)
        title = "Corel-1K" if is_corel(labelled) else "your classes"
        class_anmrr[title] = {name: reports[name].scores("ANMRR-paper") for name in indexes}
    yield from ucid_report.generate_blocks(ucid, class_anmrr)
