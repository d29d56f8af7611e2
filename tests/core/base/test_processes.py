import os
import subprocess
import sys
import venv

import psutil
import pytest

from mapperlab.core.base.errors import ChoiceNeededError, StoppedError
from mapperlab.core.base.parallel import processes
from mapperlab.core.base.parallel.job import Job, running
from mapperlab.core.base.parallel.processes import run_in_process, run_stoppable
from support import work
from support.servers import has_ended
from support.systems import WINDOWS
from support.waiting import until

SUPERVISED = Job(check=lambda: None)


def pid_in(path):
    return int(path.read_text() or 0) if path.exists() else 0


def test_with_nobody_to_stop_it_the_call_stays_in_this_process():
    assert run_stoppable(os.getpid) == os.getpid()


def test_a_process_is_used_again_and_may_print():
    with running(SUPERVISED):
        assert run_stoppable(work.noisy_pid) == run_stoppable(os.getpid) != os.getpid()


def test_a_full_pool_lets_its_oldest_process_go(monkeypatch):
    monkeypatch.setattr(processes, "_MOST_IDLE", 1)
    of_a_sweep = run_in_process(os.getpid, (), niceness=1)
    assert run_in_process(os.getpid, ()) == run_in_process(os.getpid, ())
    assert not psutil.pid_exists(of_a_sweep)


def test_an_error_arrives_whole():
    with running(SUPERVISED), pytest.raises(ChoiceNeededError, match="Which") as caught:
        run_stoppable(work.ask)
    assert caught.value.choices == {"This": {"separator": ";"}}


def test_a_cancel_kills_a_call_with_no_checkpoints(tmp_path):
    def check():
        if pid_in(tmp_path / "pid"):
            raise StoppedError("Cancelled.")

    with running(Job(check=check)), pytest.raises(StoppedError, match="Cancelled"):
        run_stoppable(work.hang, tmp_path / "pid")
    assert not psutil.pid_exists(pid_in(tmp_path / "pid"))


def test_a_process_past_the_memory_limit_is_killed(tmp_path):
    job = Job(check=lambda: None, memory_limit=200 * 2**20)
    with running(job), pytest.raises(StoppedError, match="200 MB of memory"):
        run_stoppable(work.hang, tmp_path / "pid", 300)


def test_the_process_that_is_measured_is_the_one_that_works(tmp_path):
    """In a virtual environment on Windows, `sys.executable` is only a launcher."""
    venv.create(tmp_path)
    python = tmp_path / ("Scripts/python.exe" if WINDOWS else "bin/python")
    (tmp_path / "own_pid.py").write_text("import os, sys; print(os.getpid(), sys.prefix)")
    script = (
        "import site, sys; [site.addsitedir(path) for path in sys.argv[1:]]\n"
        "from mapperlab.core.base.parallel.processes import start_python\n"
        "child = start_python('own_pid')\n"
        "assert child.communicate()[0].decode().strip() == f'{child.pid} {sys.prefix}'"
    )
    subprocess.run([python, "-c", script, tmp_path, *sys.path], check=True)


def test_a_death_is_reported_and_the_next_call_works():
    with running(SUPERVISED):
        with pytest.raises(StoppedError, match="ended early"):
            run_stoppable(work.die)
        assert run_stoppable(abs, -2) == 2


def test_work_does_not_outlive_a_killed_server(tmp_path):
    script = (
        "import sys; from mapperlab.core.base.parallel import job, processes\n"
        "from support import work\n"
        "with job.running(job.Job(check=int)): processes.run_stoppable(work.hang, sys.argv[1])"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "pid"], env=environment) as top:
        child = psutil.Process(until(lambda: pid_in(tmp_path / "pid")))
        top.kill()
    assert until(lambda: has_ended(child))


def test_work_that_cannot_be_handed_over_is_not_taken_for_a_crash():
    with pytest.raises(TypeError, match="cannot pickle"):
        run_in_process(len, ((each for each in "ab"),))
