"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from cbirlib._utils.resources import BUILT_IN_COLLECTIONS
from cbirlib.retrieval.registry import DEFAULT_METHOD, METHOD_FACTORIES

PHOTOS_HELP = (
    f"A directory, an archive, {', '.join(BUILT_IN_COLLECTIONS)}, corel1k or flowers. "
    "The default is starter."
)
METHOD_HELP = f"One of {', '.join(METHOD_FACTORIES)}. The default is {DEFAULT_METHOD}."

Photos = Annotated[str | None, typer.Argument(help=PHOTOS_HELP)]
MethodName = Annotated[str | None, typer.Option("--method", "-m", help=METHOD_HELP)]
Labels = Annotated[Path | None, typer.Option(help="A CSV table of file and class.")]
Embeddings = Annotated[
    Path | None, typer.Option(help="A .npy or .npz file with a vector for each photo, to index.")
]
Approximate = Annotated[
    bool, typer.Option("--approximate", help="Search with faiss, for a very large collection.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
LessonDirectory = Annotated[
    Path | None, typer.Option("--lessons", help="A directory of own lessons, or its handout.")
]
DEFAULT_WORK_DIRECTORY = Path("cbirlib-lessons")
