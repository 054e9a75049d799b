"""Write the API reference, which lists the public names only."""

import inspect
import pkgutil
from annotationlib import Format, get_annotations
from importlib import import_module
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

import cbirlib
from cbirlib.distances import Distance

PUBLIC_PACKAGES = ("descriptors", "distances", "evaluation", "teaching")
"""Each has a page of the names in its `__all__`, as each top-level module has of its own."""

FURTHER_NAMES = {
    "descriptors.cld": "layout_waves",
    "descriptors.covariance": "covariance_descriptor",
    "descriptors.dinov2": "dinov2_features network_input",
    "descriptors.gradients": "gradient_histogram",
    "descriptors.lbp": "lbp_codes",
    "descriptors.ltp": "ltp_histogram",
    "descriptors.shared": "nearest_levels",
    "descriptors.sift": "extract_root_sift",
    "io.cache": "cache_folder",
    "io.tables": "write_table",
    "lab": "copy_lessons",
    "retrieval.local.matching": "Verification verify_pair",
    "studies.beyond": "ablation fitted_weights simulated_feedback",
    "studies.bhandi": "claims readings run two_by_two",
    "studies.claims": "in_every_case in_points",
    "studies.few_relevant": "few_relevant_task",
    "studies.figures": "percent robustness_chart",
    "studies.future_work": "tuned_regions with_texture_and_shape",
    "studies.protocol": "mean_gain mean_scores",
    "studies.replication": "write_report",
    "studies.robustness": "run_trials summary",
    "studies.saad": "distance_claims edge_distances indexes ranking_claims run",
    "teaching.controls": "CollectionMenu PhotoPicker menu slider steps tick",
    "teaching.exercises": "Exercise",
    "teaching.explorer": "Explorer",
    "teaching.grading": "grade",
    "teaching.panels": "Meters",
    "teaching.quizzes": "Question",
    "teaching.searcher": "Searcher get_searcher region_index",
}
"""The public names of the modules that are otherwise private."""

INDEX_PAGE = """\
API reference
=============

These are the public names. All other modules and names may change in any release.

.. toctree::
   :glob:
   :maxdepth: 1

   *
"""


def list_public_names() -> dict[str, list[str]]:
    """Return the public names of each module that has any."""
    names = {"cbirlib": cbirlib.__all__}
    for found in pkgutil.iter_modules(cbirlib.__path__):
        if found.name in PUBLIC_PACKAGES:
            names[f"cbirlib.{found.name}"] = import_module(f"cbirlib.{found.name}").__all__
        elif not found.ispkg and not found.name.startswith("_"):
            module = import_module(f"cbirlib.{found.name}")
            names[module.__name__] = [
                name
                for name, value in vars(module).items()
                if getattr(value, "__module__", None) == module.__name__
                and not name.startswith("_")
                and (inspect.isfunction(value) or inspect.isclass(value))
            ]
    return names | {f"cbirlib.{module}": text.split() for module, text in FURTHER_NAMES.items()}


def format_section(module_name: str, names: list[str]) -> str:
    """Return the reStructuredText that documents these names of a module."""
    module = import_module(module_name)
    text = f".. automodule:: {module_name}\n\n"
    for name in names:
        value = getattr(module, name)
        if inspect.isclass(value):
            text += f".. autoclass:: {name}\n   :members:\n\n"
        else:
            text += f".. autofunction:: {name}{'(a, b)' * isinstance(value, Distance)}\n\n"
    return text


def write_pages(app: Sphinx) -> None:
    directory = Path(app.srcdir) / "api"
    directory.mkdir(exist_ok=True)
    for stale in directory.glob("*.rst"):
        stale.unlink()
    pages = {"index": INDEX_PAGE}
    for module_name, names in sorted(list_public_names().items()):
        page = ".".join(module_name.split(".")[:2])
        pages.setdefault(page, f"{page}\n{'=' * len(page)}\n\n")
        if module_name != page:
            pages[page] += f"{module_name}\n{'-' * len(module_name)}\n\n"
        pages[page] += format_section(module_name, names)
    for page, text in pages.items():
        (directory / f"{page}.rst").write_text(text, encoding="utf-8")


def annotate_as_written(_app: Sphinx, function: Any, _is_bound: bool) -> None:
    """Keep annotations as text, since some names exist only for the type checker."""
    if inspect.isfunction(function):
        function.__annotations__ = get_annotations(function, format=Format.STRING)


def skip_matplotlib_members(
    _app: Sphinx, _kind: str, _name: str, member: Any, *_: Any
) -> bool | None:
    """Matplotlib writes methods into its subclasses, with markup that only its own site knows."""
    return (getattr(member, "__module__", None) or "").startswith("matplotlib") or None


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("builder-inited", write_pages)
    app.connect("autodoc-before-process-signature", annotate_as_written)
    app.connect("autodoc-skip-member", skip_matplotlib_members)
    return {"parallel_read_safe": True}
