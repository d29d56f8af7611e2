"""The server is killed at random moments while visitors upload and share."""

import hashlib
import multiprocessing
import os
import random
import re
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from threading import Event

import numpy as np
import requests

from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.view import open_view
from support import work
from support.servers import is_ready
from support.systems import WINDOWS
from support.waiting import until
from support.workspaces import workspace_in

KILLS = 20
VISITORS = 4
SETTINGS = "columns=x&columns=y&scale=none&lens=x&intervals=4&overlap=0.3&radius=0.2&min_samples=1"
COOKIES = {"mapperlab-visitor": "c" * 32}
ROWS = 400


def table(*seed):
    values = np.random.default_rng(seed).random((ROWS, 2)).tolist()
    return ("x,y\n" + "".join(f"{x},{y}\n" for x, y in values)).encode()


@contextmanager
def killed_afterwards(data_dir):
    """A server's address. It is forked if possible: twenty starts from nothing take a minute."""
    forks = multiprocessing.get_context("spawn" if WINDOWS else "forkserver")
    options = ServerOptions(data_dir=data_dir, port=0, warm=False)
    (log := data_dir / f"{secrets.token_hex(8)}.log").touch()
    (process := forks.Process(target=work.serve_printing_to, args=(log, options))).start()

    def ready_address():
        assert process.is_alive()
        printed = re.search(r"(http\S+)\n", log.read_text())
        return printed and is_ready(printed[1]) and printed[1]

    try:
        # A port that was free a moment ago may be the other replica's by now, so the server picks.
        yield until(ready_address)
    finally:
        process.kill()
        process.join()


class Ledger:
    """What was sent, and what the server said that it had stored."""

    def __init__(self):
        self.sent, self.tables, self.views = set(), {}, {}

    def visit(self, url, seed, sharing):
        with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            for step in count():
                content = table(*seed, step)
                self.sent.add(content)
                answer = requests.post(f"{url}upload", files={"file": content}, cookies=COOKIES)
                data = answer.json()["id"]
                self.tables[data] = content
                view = {"address": f"data={data}&{SETTINGS}", "state": {"of": data}}
                self.views[requests.post(f"{url}views", json=view).json()["id"]] = data
                sharing.set()


def test_nothing_acknowledged_is_lost_and_nothing_in_view_is_half_written(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    if not WINDOWS:
        multiprocessing.set_forkserver_preload(["support.preloaded"])
    ledger = Ledger()

    def run_and_kill(kill):
        sharing = Event()
        with ThreadPoolExecutor(VISITORS) as pool, killed_afterwards(tmp_path) as url:
            seeds = [(kill, visitor) for visitor in range(VISITORS)]
            visits = [pool.submit(ledger.visit, url, seed, sharing) for seed in seeds]
            until(lambda: sharing.is_set() or all(visit.done() for visit in visits))
            time.sleep(random.Random(kill).uniform(0, 0.25))
        for visit in visits:
            visit.result()

    # Two replicas at a time, so that one also dies while the other writes.
    with ThreadPoolExecutor(2) as replicas:
        list(replicas.map(run_and_kill, range(KILLS)))

    assert len(ledger.views) >= KILLS
    assert len(ledger.sent) > len(ledger.tables), "no kill came during an upload"
    assert len(ledger.tables) > len(ledger.views), "no kill came during a share"
    with killed_afterwards(tmp_path) as url:
        listed = requests.get(f"{url}tables", cookies=COOKIES).json()["tables"]
        for view, data in ledger.views.items():
            assert requests.get(f"{url}views/{view}").json()["state"] == {"of": data}
    stored = {folder.name for folder in tmp_path.glob("tables/*")}
    assert set(ledger.tables) <= stored == {entry["id"] for entry in listed}

    workspace = workspace_in(tmp_path)
    for data in stored:
        upload = workspace.uploads.get(data)
        content = upload.path.read_bytes()
        assert content == ledger.tables[data] if data in ledger.tables else content in ledger.sent
        assert hashlib.sha256(content).hexdigest() == upload.sha256
        assert workspace.open(data).table.row_count == ROWS
    for folder in tmp_path.glob("views/*"):
        view = open_view(workspace, f"view={folder.name}")
        afresh = open_view(workspace, f"data={view.data}&{SETTINGS}")
        np.testing.assert_equal(view.pipeline.graph.nodes, afresh.pipeline.graph.nodes)
