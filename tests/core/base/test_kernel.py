import os
import subprocess
import sys

import pytest

OUTER = """
from mapperlab.core.base.kernel import kernel
from trial.middle import middle

@kernel
def outer():
    return middle()
"""
MIDDLE = """
from mapperlab.core.base.kernel import kernel
from trial import constants

@kernel
def middle():
    return constants.VALUE
"""
RUN = "from trial.outer import outer; print(outer(), sum(outer.stats.cache_hits.values()))"


@pytest.fixture
def package(tmp_path):
    package = tmp_path / "trial"
    package.mkdir()
    for name, source in {"__init__": "", "outer": OUTER, "middle": MIDDLE}.items():
        (package / f"{name}.py").write_text(source)
    return package


def result_and_cache_hits(package, value, **variables):
    (package / "constants.py").write_text(f"VALUE = {value}")
    environment = os.environ | {"NUMBA_CACHE_DIR": ""} | variables
    command = [sys.executable, "-B", "-c", RUN]
    output = subprocess.check_output(command, cwd=package.parent, env=environment)
    return tuple(map(int, output.split()))


def test_machine_code_is_kept_until_a_file_that_it_came_from_changes(package):
    runs = [result_and_cache_hits(package, value) for value in (1, 1, 2)]
    assert runs == [(1, 0), (1, 1), (2, 0)]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_replaced(package, suffix):
    result_and_cache_hits(package, 1)
    for file in package.glob(f"__pycache__/*.{suffix}"):
        file.write_bytes(b"")
    assert [result_and_cache_hits(package, 1) for _ in range(2)] == [(1, 0), (1, 1)]


def test_machine_code_that_cannot_be_saved_still_runs(package):
    result_and_cache_hits(package, 1)
    for file in package.glob("__pycache__/*.nbc"):
        file.unlink()
        file.mkdir()
    assert result_and_cache_hits(package, 2) == (2, 0)


def test_kernels_run_where_no_folder_can_be_written(package):
    # A file in the folder's place stops root too, as permissions would not.
    (blocked := package / "__pycache__").touch()
    homes = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    assert result_and_cache_hits(package, 1, **homes) == (1, 0)
