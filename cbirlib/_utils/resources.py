"""Where the built-in collections and the lessons are, in a checkout or in an installed wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE.parent if (_PACKAGE.parent / "notebooks/source").is_dir() else _PACKAGE / "bundled"

DATA = _ROOT / "data"
BUILT_IN_COLLECTIONS = {name: DATA / name for name in ("starter", "produce", "clothing", "cartons")}
STARTER = BUILT_IN_COLLECTIONS["starter"]
NOTEBOOKS = _ROOT / "notebooks"
