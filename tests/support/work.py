"""Work for other processes to do, which they find by importing this module."""

import os
import time
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import psutil

from mapperlab.core.base.errors import ChoiceNeededError
from mapperlab.core.base.parallel.job import checkpoint, map_tasks
from mapperlab.core.service.storage.cache import StageCache
from support.waiting import until


def noisy_pid():
    print("not an answer")
    return os.getpid()


def serve_printing_to(log, options):
    from mapperlab.server import serve

    with log.open("w") as output, redirect_stdout(output):
        serve(options)


def hang(pid_file, megabytes=0):
    """No checkpoint, like a library's long call."""
    ballast = np.ones(megabytes * 2**20, np.uint8)
    Path(pid_file).write_text(str(os.getpid()))
    time.sleep(600)
    return ballast


def ask():
    raise ChoiceNeededError("Which?", {"This": {"separator": ";"}})


def die():
    os._exit(9)


def two_halves(folder):
    """Yields a first half, and the second once the file `go` exists."""
    with (folder / "starts").open("a") as starts:
        print(os.getpid(), file=starts)
    checkpoint("Halfway", 0.5)
    yield {"values": np.arange(2), "niceness": int(psutil.Process().nice())}
    until(lambda: checkpoint() or (folder / "go").exists())
    yield {"values": np.arange(4)}


def failing(error):
    yield {"values": np.arange(2)}
    raise error


def slow_stage(folder):
    """Notes that it computed, and ends once the file `go` exists."""

    def compute():
        with (folder / "starts").open("a") as starts:
            print(os.getpid(), file=starts)
        until((folder / "go").exists)
        return {"answer": 42}

    return StageCache(folder / "cache", 2**20, 2**20).stage("t", "slow", None, compute, dict, dict)


def row_sum(table, row):
    checkpoint()
    return float(table[row].sum()), os.getpid()


def row_sums(table):
    yield {"pids": [pid for _, pid in map_tasks(row_sum, table, range(len(table)))]}


def held_at_gate(shared, item):
    """`task(inner, item)`, once the file `go` exists."""
    folder, task, inner = shared
    (folder / f"busy-{os.getpid()}").touch()
    until((folder / "go").exists)
    return task(inner, item)


def refuse(shared, item):
    ask()
