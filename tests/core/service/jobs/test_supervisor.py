import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import numpy as np
import pytest

from mapperlab.core.base.errors import SettingError, StoppedError
from mapperlab.core.base.parallel.job import checkpoint, current_job, map_tasks
from mapperlab.core.service.jobs import monitor
from mapperlab.core.service.jobs.monitor import QUEUED
from mapperlab.core.service.jobs.semaphore import BusyError
from support.waiting import until
from support.workspaces import acting_as, workspace_in


@pytest.fixture
def start():
    """Starts a job on a thread. It runs until it is stopped or `start.finish` is set."""

    def start(workspace, job_id, visitor="ann", gone=None):
        def work():
            with acting_as(visitor, gone), workspace.jobs.run(job_id):
                until(lambda: checkpoint("Clustering", 0.25) or start.finish.is_set())
            return "finished"

        return pool.submit(work)

    start.finish = Event()
    with ThreadPoolExecutor(16) as pool:
        yield start
        start.finish.set()


def shows(workspace, job_id, label):
    return until(lambda: workspace.jobs.poll(job_id)["label"] == label)


def test_a_quick_job_leaves_the_disk_alone(tmp_path):
    with workspace_in(tmp_path).jobs.run("quick"):
        assert current_job().check
    assert not (tmp_path / "jobs").exists()
    assert not current_job().check


def test_another_worker_sees_progress_and_cancels(tmp_path, start):
    job, other = start(workspace_in(tmp_path), "a"), workspace_in(tmp_path)
    until(lambda: other.jobs.poll("a") == {"label": "Clustering", "share": 0.25})
    other.jobs.cancel("a")
    with pytest.raises(StoppedError, match="Cancelled"):
        job.result()


def test_a_cancel_may_arrive_before_its_job(tmp_path, start):
    workspace = workspace_in(tmp_path)
    workspace.jobs.cancel("a")
    with pytest.raises(StoppedError, match="Cancelled"):
        start(workspace, "a").result()


def test_only_the_job_that_nobody_polls_is_abandoned(tmp_path, start, monkeypatch):
    workspace = workspace_in(tmp_path)
    polled, anonymous, forgotten = (start(workspace, job) for job in ("polled", None, "forgotten"))
    shows(workspace, "polled", "Clustering")
    until(lambda: workspace.jobs.files.status("forgotten")["label"])
    later = 2 * workspace.options.abandon_seconds
    monkeypatch.setattr(monitor, "monotonic", lambda: time.monotonic() + later)
    until(forgotten.done)
    assert "no longer waited" in str(forgotten.exception())
    start.finish.set()
    assert polled.result() == anonymous.result() == "finished"


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ({"job_seconds": 0.2}, r"limit of 0\.2 seconds.*--job-seconds"),
        ({"memory_mb": 1}, r"limit of 1 MB of memory.*--memory-mb"),
    ],
)
def test_a_limit_names_itself(tmp_path, start, limit, message):
    with pytest.raises(StoppedError, match=message):
        start(workspace_in(tmp_path, **limit), None).result()


def test_a_stopped_job_frees_its_arrays_without_the_garbage_collector(tmp_path):
    jobs, arrays = workspace_in(tmp_path, job_seconds=0.1).jobs, []

    def work():
        arrays.append(weakref.ref(array := np.zeros(10)))
        with jobs.run():
            map_tasks(lambda *_: until(checkpoint), array, range(4))

    gc.disable()
    try:
        with suppress(StoppedError):
            work()
        assert until(lambda: arrays[0]() is None)
    finally:
        gc.enable()


def test_a_closed_connection_stops_its_job(tmp_path, start):
    with pytest.raises(StoppedError, match="connection closed"):
        start(workspace_in(tmp_path), None, gone=lambda: True).result()


def test_one_visitor_cannot_take_every_slot(tmp_path, start):
    workspace = workspace_in(tmp_path, max_jobs=2, max_visitor_jobs=1)
    for job_id, visitor, label in [
        ("first", "ann", "Clustering"),
        ("second", "ann", QUEUED),
        ("bob", "bob", "Clustering"),
        ("cat", "cat", QUEUED),
    ]:
        start(workspace, job_id, visitor)
        shows(workspace, job_id, label)
    workspace.jobs.cancel("bob")
    shows(workspace, "cat", "Clustering")
    assert workspace.jobs.poll("second")["label"] == QUEUED


def test_a_job_that_never_started_is_not_blamed_for_its_size(tmp_path, start):
    workspace = workspace_in(tmp_path, max_jobs=1, job_seconds=0.2)
    with workspace.jobs.run(), pytest.raises(StoppedError, match="too busy to start"):
        start(workspace, None).result()


def test_a_visitors_queue_is_bounded(tmp_path, start):
    workspace = workspace_in(tmp_path, max_visitor_jobs=1)
    jobs = [start(workspace, None) for _ in range(10)]
    (refused,) = until(lambda: [job for job in jobs if job.done()])
    assert isinstance(refused.exception(), BusyError)


def test_a_job_inside_a_job_needs_no_second_slot(tmp_path):
    jobs = workspace_in(tmp_path, max_jobs=1).jobs
    with jobs.run("outer"):
        outer = current_job()
        with jobs.run("inner"):
            assert current_job() is outer


@pytest.mark.parametrize("job_id", ["..", "../tables", "a/b", "", "a\n", "x" * 81, 7])
def test_an_id_is_never_a_path(tmp_path, job_id):
    with pytest.raises(SettingError, match="job's id"):
        workspace_in(tmp_path).jobs.cancel(job_id)
