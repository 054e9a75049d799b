"""Run a lesson in this process, and check the numbers that its prose quotes."""

import ast
from functools import cache

import jupytext

import cbirlib as cbir
from cbirlib.teaching.authoring.quoted_values import find_quoted_values
from cbirlib.teaching.build import VERIFY_TAG
from tests.paths import require_shared_data


def run_cell(code, namespace):
    """Execute one cell, and return the value of its last expression, if it ends in one."""
    tree = ast.parse(code)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "<cell>", "exec"), namespace)
    return last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), namespace)


@cache
def evaluate_on(collection, method, **options):
    if collection == "ucid":
        directory = require_shared_data() / "ucid"
        photos = cbir.load_collection(
            directory / "images", ground_truth=directory / "ucid.v2.groundtruth.txt"
        )
    elif collection in ("corel1k", "flowers"):
        photos = cbir.load_collection(require_shared_data() / collection)
    else:
        photos = cbir.load_collection(collection)
    return cbir.evaluate(cbir.build_index(photos, method, **options))


def run_lesson(source, *, verify=True):
    """Return the output of each code cell of a lesson's source, with the answers filled in."""
    namespace = {"__name__": "__main__", "evaluate_on": evaluate_on}
    outputs, mismatches = [], []
    for cell in jupytext.read(source, fmt="py:percent").cells:
        if cell.cell_type == "code" and VERIFY_TAG not in cell.metadata.get("tags", []):
            outputs.append(run_cell(cell.source, namespace))
        elif verify and cell.cell_type == "code":
            run_cell(cell.source, namespace)
        elif verify:
            for quoted in find_quoted_values(cell.source):
                if not quoted.matches(value := eval(quoted.expression, namespace)):
                    mismatches.append(f"{quoted.text} is quoted, but {quoted.expression} = {value}")
    assert not mismatches, "\n".join(mismatches)
    return outputs
