"""The script that runs a student's functions. It gets inputs, and never sees an expected value.

It reads a pickled list of jobs from stdin. It writes one line of JSON to stdout when it is ready,
and one for each job. It must import little, because it starts once for each submission.
"""

import ast
import builtins
import faulthandler
import importlib.util
import json
import linecache
import os
import pickle
import sys
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

import numpy as np


def import_private_copy(name: str) -> ModuleType:
    """Import a module of cbirlib without the packages' slow `__init__`, and unregister it again.

    A student's code that imports and patches the same module therefore gets another copy.
    """
    for package in "cbirlib", "cbirlib.teaching":
        spec = importlib.util.find_spec(package)
        assert spec is not None
        sys.modules[package] = importlib.util.module_from_spec(spec)
    module = import_module(name)
    for key in [key for key in sys.modules if key.partition(".")[0] == "cbirlib"]:
        del sys.modules[key]
    return module


def run_program(
    program: list[tuple[str, int]], outcomes: ModuleType, supervision: ModuleType
) -> tuple[dict[str, Any], Any]:
    """Execute each (cell source, statement index), and return the globals and the last error."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    namespace = vars(module)
    namespace.update(__builtins__=builtins, np=np, display=print)
    pending = []
    for number, (source, index) in enumerate(program):
        filename = f"cell-{number}"
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        pending.append((filename, ast.Module([ast.parse(source).body[index]], [])))
    last_error = None
    for _ in range(2):  # the student may have run a later cell first
        statements, pending = pending, []
        for filename, tree in statements:
            try:
                function = FunctionType(compile(tree, filename, "exec"), namespace)
                supervision.call_with_limits(function, ())
            except BaseException as error:
                last_error = outcomes.describe_exception(error)
                if isinstance(error, NameError):
                    pending.append((filename, tree))
    return namespace, last_error


def run_job(job: dict[str, Any], outcomes: ModuleType, supervision: ModuleType) -> dict[str, Any]:
    """Return the encoded outcome for each input, or why the function was stopped."""
    inputs = pickle.loads(job["inputs"])
    namespace, last_error = run_program(job["program"], outcomes, supervision)
    if job["name"] not in namespace:
        error = last_error or outcomes.Raised("NameError", f"{job['name']} is not defined")
        return {"outcomes": [outcomes.encode_value(error)] * len(inputs)}

    def call_limited(*arguments: Any) -> Any:
        return supervision.call_with_limits(
            namespace[job["name"]], arguments, may_use=job["may_use"], forbids=job["forbids"]
        )

    try:
        results = (outcomes.capture_outcome(call_limited, arguments) for arguments in inputs)
        return {"outcomes": [outcomes.encode_value(result) for result in results]}
    except supervision.Stopped as stop:
        return {"stopped": str(stop)}


def main() -> None:
    jobs = pickle.load(sys.stdin.buffer)
    outcomes = import_private_copy("cbirlib.teaching.checking.outcomes")
    supervision = import_private_copy("cbirlib.teaching.checking.supervision")
    replies = os.fdopen(os.dup(1), "w", buffering=1, encoding="utf-8")
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):  # discard what the student prints
        os.dup2(null, descriptor)
    encode_json = json.JSONEncoder().encode
    replies.write('"ready"\n')
    for job in jobs:
        # This watchdog is a C thread, so it also ends a loop that catches every exception.
        faulthandler.dump_traceback_later(job["timeout"], exit=True, file=null)
        replies.write(encode_json(run_job(job, outcomes, supervision)) + "\n")
    os._exit(0)  # do not wait for threads that the student started


if __name__ == "__main__":
    main()
