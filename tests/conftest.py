import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

# Seeded, and without deadlines: the first example of a kernel test waits for the compiler.
settings.register_profile("mapperlab", deadline=None, derandomize=True, database=None)
settings.load_profile("mapperlab")


def pytest_configure(config):
    """In parallel, a library's idle threads would spin on the core that the other worker needs."""
    if config.getoption("numprocesses", None):
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


def pytest_collection_finish():
    """Or every full collection of garbage would walk all the libraries and all the tests."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared_data():
    """The folder of tables that others made, which may not be shipped."""
    folder = os.environ.get("MAPPERLAB_TEST_DATA")
    if not folder:
        pytest.skip("MAPPERLAB_TEST_DATA does not name the folder of third-party tables")
    return Path(folder)


@pytest.fixture
def no_engine(monkeypatch):
    """For stored views, which must open without anything being computed."""
    for stage in ("compute_lens", "build_graph", "loops_and_growth"):
        monkeypatch.setattr(f"mapperlab.core.analysis.graph_pipeline.{stage}", None)
    monkeypatch.setattr("mapperlab.core.output.pipeline.lay_out", None)


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and parallel workers must give each test the same name."""
    return argname if isinstance(val, bytes) else None


def pytest_sessionfinish(session):
    """Where everything is installed, a skip would hide a test that no longer runs."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("MAPPERLAB_TEST_NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
