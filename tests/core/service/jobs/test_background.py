import os
from threading import Timer

import psutil
import pytest

from mapperlab.core.base.errors import SettingError
from mapperlab.core.service.jobs.monitor import QUEUED
from support import work
from support.waiting import until
from support.workspaces import acting_as, add_table, workspace_in


def start(workspace, folder, key=None, table="table"):
    return workspace.background.start(table, "halves", key, work.two_halves, folder)


def reaches(workspace, job_id, **wanted):
    def arrived():
        progress = workspace.background.read(job_id)
        return wanted.items() <= vars(progress).items() and progress

    return until(arrived)


def recorded_state(workspace, job_id):
    """Without the heartbeat that reading is."""
    return workspace.background.files.status(job_id).get("state")


def test_any_worker_reads_partial_results_of_work_done_once(tmp_path):
    one, other = workspace_in(tmp_path), workspace_in(tmp_path)
    job_id = start(one, tmp_path)
    assert start(other, tmp_path) == job_id
    half = reaches(other, job_id, version=1)
    assert (half.state, half.label, half.share) == ("running", "Halfway", 0.5)
    assert half.record["values"].tolist() == [0, 1]
    assert half.record["niceness"] >= getattr(psutil, "IDLE_PRIORITY_CLASS", 1)
    (tmp_path / "go").touch()
    assert reaches(other, job_id, state="done").record["values"].tolist() == [0, 1, 2, 3]
    assert other.background.read(start(other, tmp_path)).state == "done"
    (pid,) = (tmp_path / "starts").read_text().split()
    assert int(pid) != os.getpid()


def test_cancelled_work_keeps_its_results_and_can_start_again(tmp_path):
    workspace = workspace_in(tmp_path)
    job_id = start(workspace, tmp_path)
    reaches(workspace, job_id, version=1)
    workspace.background.cancel(job_id)
    assert workspace.background.read(job_id).state == "stopped"
    until(lambda: recorded_state(workspace, job_id) == "stopped")
    assert workspace.background.read(job_id).record["values"].tolist() == [0, 1]
    (tmp_path / "go").touch()
    assert reaches(workspace, start(workspace, tmp_path), state="done").share == 1


def test_work_asked_for_in_the_moment_of_stopping_starts_again(tmp_path, monkeypatch):
    workspace = workspace_in(tmp_path)
    write_status = workspace.background.files.write_status

    def ask_again_first(job_id, **status):
        if status["state"] == "stopped":
            (tmp_path / "go").touch()
            start(workspace, tmp_path)
        return write_status(job_id, **status)

    monkeypatch.setattr(workspace.background.files, "write_status", ask_again_first)
    job_id = start(workspace, tmp_path)
    workspace.background.cancel(job_id)
    assert reaches(workspace, job_id, state="done").record["values"].tolist() == [0, 1, 2, 3]


def test_one_visitors_cancel_does_not_stop_anothers_sweep(tmp_path):
    workspace = workspace_in(tmp_path)
    job_id = start(workspace, tmp_path)
    with acting_as("bob"):
        workspace.background.cancel(start(workspace, tmp_path))
    reaches(workspace, job_id, version=1)
    (tmp_path / "go").touch()
    reaches(workspace, job_id, state="done")
    assert len((tmp_path / "starts").read_text().split()) == 1


def test_work_that_nobody_reads_is_abandoned(tmp_path):
    workspace = workspace_in(tmp_path, abandon_seconds=0.3)
    job_id = start(workspace, tmp_path)
    until(lambda: recorded_state(workspace, job_id) == "stopped")
    assert "no page waited" in workspace.background.files.status(job_id)["message"]


def test_the_time_limit_names_itself(tmp_path):
    workspace = workspace_in(tmp_path, background_seconds=0.3)
    stopped = reaches(workspace, start(workspace, tmp_path), state="stopped")
    assert "limit of 0.3 seconds" in stopped.message


def test_sweeps_queue_and_take_no_slot_from_a_slider(tmp_path):
    workspace = workspace_in(tmp_path, max_jobs=1, max_background_jobs=1)
    first = start(workspace, tmp_path, 1)
    reaches(workspace, first, version=1)
    second = start(workspace, tmp_path, 2)
    reaches(workspace, second, label=QUEUED)
    with workspace.jobs.run("slider"):
        assert workspace.background.read(first).state == "running"
    (tmp_path / "go").touch()
    reaches(workspace, second, state="done")


@pytest.mark.parametrize(
    ("error", "shown"), [(SettingError("Too few."), "Too few."), (KeyError("/secret"), "log")]
)
def test_only_a_refusal_is_shown_as_it_is(tmp_path, error, shown):
    workspace = workspace_in(tmp_path)
    job_id = workspace.background.start("table", "failing", None, work.failing, error)
    failed = reaches(workspace, job_id, state="failed")
    assert shown in failed.message
    assert "secret" not in failed.message


def test_progress_is_written_while_another_process_reads_it(tmp_path):
    files = workspace_in(tmp_path).background.files
    files.create("job")
    files.write_status("job", state="running")
    Timer(0.2, (tmp_path / "jobs/job/status").open("rb").close).start()
    files.write_status("job", state="done")
    assert files.status("job")["state"] == "done"


def test_the_job_of_a_dead_server_is_not_said_to_run(tmp_path):
    workspace = workspace_in(tmp_path)
    workspace.background.files.create("orphan")
    workspace.background.files.write_status("orphan", state="running")
    os.utime(tmp_path / "jobs/orphan/status", (0, 0))
    assert workspace.background.read("orphan").state == "stopped"


def test_deleting_a_table_ends_and_removes_its_sweeps_though_a_page_still_asks(tmp_path):
    workspace = workspace_in(tmp_path, max_background_jobs=1)
    upload = add_table(workspace)
    job_id = start(workspace, tmp_path, table=workspace.open(upload.id).key)
    reaches(workspace, job_id, version=1)
    workspace.delete(upload.id, "me")
    (tmp_path / "go").touch()
    progress = workspace.background.read(job_id)
    assert (progress.state, progress.record) == ("stopped", None)
    # With one slot, the next sweep starts only when the first has ended.
    reaches(workspace, start(workspace, tmp_path), state="done")
    assert not list(tmp_path.glob(f"jobs/*{job_id}"))
