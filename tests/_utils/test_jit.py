import importlib.util
import sys

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

from cbirlib._utils.jit import compile_kernel


@pytest.fixture
def load_kernel(tmp_path, monkeypatch):
    """Return a function that compiles one source file again, as a new process would."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "numba"))
    source = tmp_path / "kernel.py"
    source.write_text("def add_one(x):\n    return x + 1\n")

    def load_kernel():
        spec = importlib.util.spec_from_file_location("kernel", source)
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        monkeypatch.setitem(sys.modules, "kernel", module)
        return compile_kernel(module.add_one)

    return load_kernel


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_emptied_cache_file_is_rebuilt(pattern, load_kernel, tmp_path):
    load_kernel()(1)
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(b"")
    assert load_kernel()(1) == 2
    kernel = load_kernel()
    assert kernel(1) == 2 and kernel.stats.cache_hits


def test_full_disk_leaves_no_index_entry(load_kernel, tmp_path, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_save_data", raise_disk_full)
    assert load_kernel()(1) == 2
    assert not list(tmp_path.rglob("*.nbi"))
