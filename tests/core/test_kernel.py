import subprocess
import sys

OUTER = """
from mapperlab.core.kernel import kernel
from trial.middle import middle

@kernel
def outer():
    return middle()
"""
MIDDLE = """
from mapperlab.core.kernel import kernel
from trial import constants

@kernel
def middle():
    return constants.VALUE
"""
RUN = "from trial.outer import outer; print(outer(), sum(outer.stats.cache_hits.values()))"


def test_machine_code_is_kept_until_a_file_that_it_came_from_changes(tmp_path):
    package = tmp_path / "trial"
    package.mkdir()
    for name, source in {"__init__": "", "outer": OUTER, "middle": MIDDLE}.items():
        (package / f"{name}.py").write_text(source)

    def result_and_cache_hits(value):
        (package / "constants.py").write_text(f"VALUE = {value}")
        command = [sys.executable, "-B", "-c", RUN]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    assert [result_and_cache_hits(value) for value in (1, 1, 2)] == [
        ["1", "0"],
        ["1", "1"],
        ["2", "0"],
    ]
