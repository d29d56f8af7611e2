"""Against a real Dask scheduler with two worker processes, on loopback."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest
from distributed import LocalCluster

import mapperlab as ml
from mapperlab.core.base.errors import ChoiceNeededError, MapperLabError, StoppedError
from mapperlab.core.base.parallel.job import Job, map_tasks, running
from mapperlab.core.data.examples.builtin import EXAMPLES
from mapperlab.core.service.jobs import cluster as cluster_module
from mapperlab.core.service.jobs.cluster import Cluster
from support import work
from support.servers import free_port
from support.systems import not_under_wine
from support.waiting import until
from support.workspaces import workspace_in

pytestmark = not_under_wine("Dask waits forever for the coarse ticks of Windows' clock")
TABLE = np.random.default_rng(0).random((40, 1000))


@pytest.fixture(scope="module")
def dask():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        dashboard_address=None,
    ) as cluster:
        yield cluster
        # Or else it would go on looking for its scheduler, during other tests.
        cluster_module.connect(cluster.scheduler_address).client.close()


@pytest.fixture
def on_cluster(dask):
    with running(Job(Cluster(dask.scheduler_address))):
        yield


def cloud():
    return np.random.default_rng(1).normal(size=(60_000, 3))


def graph_parts(graph):
    return graph.nodes, graph.edges, graph.weights, graph.dropped


def test_results_keep_their_order_and_the_table_is_sent_once(dask, on_cluster):
    for table in (TABLE, TABLE.copy()):
        sums, pids = zip(*map_tasks(work.row_sum, table, range(40)), strict=True)
        assert list(sums) == [row.sum() for row in TABLE]
        assert os.getpid() not in pids
    # A copy, because the scheduler's thread is still forgetting the finished batches.
    sent = [task for key, task in dask.scheduler.tasks.copy().items() if "array-" in str(key)]
    assert sum(task.nbytes >= TABLE.nbytes for task in sent) == 1


def test_a_small_job_stays_on_this_machine(dask):
    with running(Job(Cluster(dask.scheduler_address, least_bytes=2 * TABLE.nbytes))):
        assert {pid for _, pid in map_tasks(work.row_sum, TABLE, range(4))} == {os.getpid()}


def test_a_refusal_comes_back_whole(on_cluster):
    with pytest.raises(ChoiceNeededError, match="Which"):
        map_tasks(work.refuse, None, range(4))


def test_a_cancel_frees_the_cluster(dask, tmp_path):
    def check():
        if any(tmp_path.glob("busy-*")):
            raise StoppedError("Cancelled.")

    with running(Job(Cluster(dask.scheduler_address), check)), pytest.raises(StoppedError):
        map_tasks(work.held_at_gate, (tmp_path, work.row_sum, TABLE), range(40))
    assert until(lambda: all(str(key).startswith("array-") for key in [*dask.scheduler.tasks]))
    (tmp_path / "go").touch()


def test_a_background_job_uses_the_scheduler(dask, tmp_path):
    background = workspace_in(tmp_path, scheduler=dask.scheduler_address).background
    job_id = background.start("table", "sums", None, work.row_sums, TABLE)
    until(lambda: background.read(job_id).state != "running")
    workers = {nanny.pid for nanny in dask.workers.values()}
    assert set(background.read(job_id).record["pids"]) <= workers


@pytest.mark.parametrize(
    "build",
    [
        lambda: ml.mapper(cloud(), intervals=12, radius=0.15, min_samples=4),
        lambda: ml.mapper(cloud()[:6000], lens="eccentricity", clusterer="single"),
        lambda: ml.mapper(cloud()[:30_000], lens=["pca1", "knn"]),
        lambda: ml.rips(cloud(), radius=1.2, landmarks=200),
    ],
    ids=["dbscan", "single", "defaults", "rips"],
)
def test_a_graph_is_the_same_as_on_threads(dask, build):
    before = dask.scheduler.n_tasks
    with running(Job(Cluster(dask.scheduler_address))):
        graph = build()
    assert dask.scheduler.n_tasks > before
    np.testing.assert_equal(graph_parts(graph), graph_parts(build()))


@pytest.mark.parametrize(
    "report", [partial(ml.sweep, counts=[6, 9, 12], steps=5), partial(ml.features, repeats=8)]
)
def test_sweeps_and_resamples_are_the_same_as_on_threads(dask, report):
    torus, before = EXAMPLES["torus"].load(), dask.scheduler.n_tasks
    settings = {"lens": "x", "intervals": 9, "overlap": 0.4, "radius": 0.8}
    with running(Job(Cluster(dask.scheduler_address))):
        found = report(torus, **settings)
    assert dask.scheduler.n_tasks > before
    np.testing.assert_equal(found, report(torus, **settings))


@dataclass
class Gated:
    """The cluster, with every task held until the file `go` exists."""

    address: str
    folder: Path

    def map(self, task, items, on_step):
        gated = partial(work.held_at_gate, (self.folder, task.func, *task.args))
        return Cluster(self.address).map(gated, items, on_step)


def test_a_worker_killed_midway_changes_nothing(dask, tmp_path):
    points = cloud()

    def build(job):
        with running(job):
            return ml.mapper(points, points[:, 0], intervals=12, overlap=0.3, radius=0.15)

    with ThreadPoolExecutor(1) as pool:
        graph = pool.submit(build, Job(Gated(dask.scheduler_address, tmp_path)))
        workers = {nanny.pid for nanny in dask.workers.values()}
        until(lambda: graph.done() or any(tmp_path.glob("busy-*")))
        victim, *_ = (pid for pid in workers if (tmp_path / f"busy-{pid}").exists())
        psutil.Process(victim).kill()
        (tmp_path / "go").touch()
    np.testing.assert_equal(graph_parts(graph.result()), graph_parts(build(Job())))
    # A cluster that is closed while it replaces a worker may time out.
    until(lambda: {nanny.pid for nanny in dask.workers.values()}.isdisjoint([victim, None]))
    until(lambda: len(dask.scheduler.workers) == len(workers))


def test_an_absent_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    address = f"tcp://127.0.0.1:{free_port()}"
    with running(Job(Cluster(address))), pytest.raises(MapperLabError, match=address):
        map_tasks(work.row_sum, TABLE, range(4))
