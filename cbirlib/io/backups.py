"""Keep the earlier content of a file that is about to be replaced."""

from itertools import count
from pathlib import Path

from cbirlib.io.atomic import open_atomic

BACKUP_DIRECTORY = "backups"


def write_backup(path: Path, content: bytes) -> Path:
    """Write `content` to an unused `backups/STEM.N.SUFFIX` beside `path`; return its path."""
    directory = path.with_name(BACKUP_DIRECTORY)
    directory.mkdir(exist_ok=True)
    candidates = (directory / f"{path.stem}.{number}{path.suffix}" for number in count(1))
    backup = next(candidate for candidate in candidates if not candidate.exists())
    with open_atomic(backup) as file:
        file.write(content)
    return backup
