"""Imports run one way through the layers of docs/architecture.md, with no cycle."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from tests.paths import PROJECT_ROOT

LAYERS = {
    "__main__": 6,
    "cli": 6,
    "teaching": 6,
    "lab": 6,
    "studies": 5,
    "": 5,  # cbirlib/__init__.py
    "evaluation": 4,
    "retrieval": 3,
    "io": 1,
    "_utils": 0,
}
DEFAULT_LAYER = 2
MODULES = {
    ".".join(path.relative_to(PROJECT_ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (PROJECT_ROOT / "cbirlib").rglob("*.py")
}


def get_layer(module):
    return LAYERS.get(f"{module}.".split(".")[1], DEFAULT_LAYER)


def find_imports(node):
    """Yield the library modules imported anywhere below `node`, except only for type checking."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names if alias.name in MODULES)
    elif isinstance(node, ast.ImportFrom) and node.module in MODULES:
        submodules = (f"{node.module}.{alias.name}" for alias in node.names)
        yield from (name if name in MODULES else node.module for name in submodules)
    for child in ast.iter_child_nodes(node):
        yield from find_imports(child)


IMPORTS = {name: set(find_imports(ast.parse(path.read_bytes()))) for name, path in MODULES.items()}


def test_no_module_imports_from_a_higher_layer():
    edges = [(module, target) for module, targets in IMPORTS.items() for target in targets]
    assert ("cbirlib.retrieval.index", "cbirlib.retrieval.pipeline") in edges
    assert [edge for edge in edges if get_layer(edge[1]) > get_layer(edge[0])] == []


def test_imports_form_no_cycle():
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(MODULES)


def test_importing_the_package_loads_no_heavy_library():
    heavy = {"matplotlib", "ipywidgets", "pandas", "sklearn", "cv2", "faiss", "torch"}
    code = f"import sys, cbirlib; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
