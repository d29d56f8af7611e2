import gc
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import diskcache
import numpy as np
import pytest

from mapperlab.core.base.errors import StoppedError
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.processes import run_stoppable
from mapperlab.core.service.storage import cache as cache_module
from mapperlab.core.service.storage.disk_cache import DiskCache
from support import work
from support.systems import posix_only
from support.waiting import until
from support.workspaces import cache_in

WHILE_OPEN = posix_only("way to delete or overwrite a database that is open")


def computes(cache, key=None, table="table-a", name="lens"):
    """Whether the stage had to be computed. Either way, its value must be right."""
    calls = []
    compute = lambda: calls.append(1) or {"values": np.arange(1000)}  # noqa: E731
    assert cache.stage(table, name, key, compute, dict, dict)["values"].tolist() == [*range(1000)]
    return bool(calls)


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_stage_is_computed_once_for_each_table_name_and_key(tmp_path, on_disk):
    cache = cache_in(tmp_path, disk_bytes=2**20 if on_disk else 0)
    assert computes(cache, {"a": 1, "b": 2})
    assert not computes(cache, {"b": 2, "a": 1})
    assert computes(cache, {"a": 1, "b": 3})
    assert computes(cache, {"a": 1, "b": 2}, table="table-b")
    assert computes(cache, {"a": 1, "b": 2}, name="graph")


def test_results_outlive_the_process_but_not_the_engine(tmp_path, monkeypatch):
    assert computes(cache_in(tmp_path))
    assert not computes(cache_in(tmp_path))
    monkeypatch.setattr(cache_module, "engine_version", lambda: "next")
    assert computes(cache_in(tmp_path))


def test_memory_is_bounded_and_keeps_what_was_last_used(tmp_path):
    cache = cache_in(tmp_path, disk_bytes=0, memory_bytes=20_000)
    assert [computes(cache, key) for key in "abacab"] == [True, True, False, True, False, True]


def test_many_small_results_push_out_each_other_and_not_a_large_table(tmp_path):
    cache = cache_in(tmp_path, disk_bytes=0)
    table = cache.hold("table", "table", None, lambda: np.zeros(100_000))
    for key in range(1000):
        computes(cache, key)
    assert computes(cache, 0)
    assert cache.hold("table", "table", None, list) is table


def test_a_table_that_many_results_refer_to_weighs_once_and_until_the_last_goes(tmp_path):
    cache = cache_in(tmp_path, disk_bytes=0, memory_bytes=100_000)
    table = cache.hold("table", "table", None, lambda: np.zeros(10_000))
    assert computes(cache)
    for key in range(5):
        cache.hold("table", "explanation", key, lambda: {"table": table})
    assert not computes(cache)
    cache.hold("other", "table", None, lambda: np.zeros(10_000))
    assert cache.hold("table", "explanation", 4, list) == []


def test_the_disk_is_bounded(tmp_path):
    cache = cache_in(tmp_path, disk_bytes=200_000)
    for key in range(100):
        computes(cache, key)
    assert sum(path.stat().st_size for path in tmp_path.rglob("*.val")) <= 200_000


def overwrite(pattern):
    def damage(folder):
        paths = list(folder.rglob(pattern))
        assert paths
        for path in paths:
            path.write_bytes(b"rubbish" * 1000)

    return damage


@pytest.mark.parametrize("restart", [True, pytest.param(False, marks=WHILE_OPEN)])
@pytest.mark.parametrize("damage", [shutil.rmtree, overwrite("*.val"), overwrite("cache.db*")])
def test_a_damaged_cache_is_rebuilt(tmp_path, damage, restart):
    cache = cache_in(tmp_path, memory_bytes=0)
    computes(cache, "first")
    if restart:
        del cache
        gc.collect()
    damage(tmp_path)
    cache = cache_in(tmp_path) if restart else cache
    computes(cache, "second")
    computes(cache, "first")
    assert not computes(cache_in(tmp_path), "first")


def test_a_cache_that_cannot_be_written_is_no_obstacle(tmp_path):
    (tmp_path / "file").touch()
    assert computes(cache_in(tmp_path / "file"))


def test_a_pickle_in_the_cache_is_never_loaded(tmp_path):
    class Planted:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    diskcache.Cache(tmp_path / "results").set("table/key", Planted())
    assert DiskCache(tmp_path / "results", 10**6).get("table", "key") is None
    assert not (tmp_path / "ran").exists()


def test_forgetting_covers_every_reading_of_a_table_and_no_other(tmp_path):
    cache = cache_in(tmp_path)
    tables = ("table-a", "table-b", "other-a")
    assert all([computes(cache, table=table) for table in tables])  # noqa: C419
    cache.forget("table")
    assert [computes(cache, table=table) for table in tables] == [True, True, False]


@WHILE_OPEN
def test_values_that_no_database_lists_do_not_stay(tmp_path):
    cache = cache_in(tmp_path)
    computes(cache, table="old-a")
    for path in list(tmp_path.rglob("cache.db*")):
        path.unlink()
    computes(cache, table="new-a")
    (kept,) = tmp_path.rglob("*.val")
    kept.with_name("left-by-a-crash.val").touch()
    cache.forget("new")
    assert not list(tmp_path.rglob("*.val"))


def test_a_waiter_shares_the_result_or_takes_over_when_the_first_is_stopped(tmp_path):
    cache, waiting, calls = cache_in(tmp_path, disk_bytes=0), Event(), []

    def compute():
        calls.append(1)
        if len(calls) == 1:
            waiting.wait()
            raise StoppedError("Cancelled.")
        return object()

    def ask():
        with running(Job(check=waiting.set)):
            return cache.hold("table", "graph", None, compute)

    with ThreadPoolExecutor(4) as pool:
        asks = [pool.submit(ask) for _ in range(4)]
    assert len(calls) == 2
    assert len({ask.result() for ask in asks if not ask.exception()}) == 1


def test_two_processes_compute_a_stage_once(tmp_path):
    def in_another_process():
        with running(Job(check=lambda: None)):
            return run_stoppable(work.slow_stage, tmp_path)

    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(in_another_process)
        until((tmp_path / "starts").exists)
        with running(Job(check=(tmp_path / "go").touch)):  # Called while it waits for the lock.
            assert work.slow_stage(tmp_path) == other.result() == {"answer": 42}
    assert len((tmp_path / "starts").read_text().split()) == 1
