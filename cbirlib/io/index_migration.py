"""Convert the content of a saved index from an earlier format to the next."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

type Header = dict[str, Any]
type Arrays = Mapping[str, NDArray[Any]]


def migrate_format_1(header: Header, arrays: Arrays) -> tuple[Header, Arrays]:
    """Return the header and arrays of a format 1 file in format 2."""
    method, photos = header["method"], header["photos"]
    names, pairs = photos["names"], photos["ground_truth"]
    method = method | {
        "call": {
            "factory": "make_method",
            "arguments": [method["name"]],
            "options": method["options"],
        },
        # Format 1 stored no whitening, and another graph, so version 0 has those fitted again.
        "stage_versions": {"BinSelector": 1, "ExactSearch": 1, "Whitener": 0, "Diffusion": 0},
    }
    photos = photos | {
        "built_in": None if photos["places"] else "starter",
        "archive": [],
        "stamps": [""] * len(names),
        "digests": [""] * len(names),
        "ground_truth": pairs and {names[q]: {names[p]: 1 for p in rest} for q, rest in pairs},
        "unreadable_labels": {},
        "unindexed": [name for name, _ in photos["skipped"]],
    }
    migrated = {name: array for name, array in arrays.items() if not name.startswith("state/")}
    migrated["state/search/scales"] = arrays["state/scales"]
    for name, array in arrays.items():
        if name.startswith("state/bins"):
            migrated[f"state/part{name.removeprefix('state/bins')}/encoder0/bins"] = array
    return {"version": 2, "method": method, "photos": photos}, migrated
