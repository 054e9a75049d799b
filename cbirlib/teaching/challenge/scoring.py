"""Score run files and baselines on a challenge's test queries."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cbirlib.datasets.discovery import is_system_file
from cbirlib.evaluation.report import Report
from cbirlib.evaluation.run_files import read_run
from cbirlib.evaluation.runner import evaluate, evaluate_rankings
from cbirlib.retrieval.building import build_indexes
from cbirlib.teaching.challenge.layout import MEASURE, Challenge

BASELINES = ("hsv", "ycbcr+ehd", "ensemble", "instance")
SCORED_DEPTH = 10


@dataclass
class Standings:
    """The outcome of scoring. Each dictionary is keyed by the name of an entry or a baseline."""

    entries: dict[str, Report] = field(default_factory=dict)
    baselines: dict[str, Report] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    """Why a run file was not scored."""
    notes: dict[str, str] = field(default_factory=dict)
    """What else the author of a scored run should know."""

    def sort_reports(self) -> dict[str, Report]:
        """Return the entries and the baselines, best first."""
        reports = self.entries | self.baselines
        return dict(sorted(reports.items(), key=lambda item: -item[1].score(MEASURE)))


def score_runs(
    challenge: Challenge, paths: Iterable[Path], baselines: Sequence[str] = BASELINES
) -> Standings:
    """Score each run file in `paths` or below a directory in it, and each baseline method."""
    if not (challenge.private / "test.qrels").is_file():
        raise FileNotFoundError(
            f"{challenge.root} has no private/test.qrels; give the directory that "
            "'cbirlib challenge create' wrote."
        )
    test, standings = challenge.test, Standings()
    for name, path in _find_run_files(paths).items():
        try:
            rankings = read_run(path, test.gallery, test.queries)[:, :SCORED_DEPTH]
        except (OSError, ValueError) as error:
            standings.faults[name] = str(error)
            continue
        standings.entries[name] = evaluate_rankings(test.relevance, rankings.__getitem__, name=name)
        if missing_count := int((rankings[:, 0] < 0).sum()):
            standings.notes[name] = (
                f"{missing_count} of {len(rankings)} queries have no results, and score 0."
            )
    for index in build_indexes(test.gallery, baselines) if baselines else []:
        report = evaluate(index, queries=test.queries, ground_truth=test.qrels, depth=SCORED_DEPTH)
        standings.baselines[f"{index.method.name} [baseline]"] = report
    return standings


def _find_run_files(paths: Iterable[Path]) -> dict[str, Path]:
    """Name each file by its subdirectory or else its stem, or by its path if that is not unique."""
    labelled: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise FileNotFoundError(f"There is no run file or directory at {path}.")
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            label = file.relative_to(path) if path.is_dir() else file
            if file.is_file() and not (path.is_dir() and any(map(is_system_file, label.parts))):
                labelled[file] = label if path.is_dir() else Path(file.name)
    short_names = {
        file: label.parts[0] if label.parent.parts else label.stem
        for file, label in labelled.items()
    }
    counts = Counter(short_names.values())
    return {
        name if counts[name] == 1 else file.as_posix(): file for file, name in short_names.items()
    }
