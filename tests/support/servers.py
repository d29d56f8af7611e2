"""Real servers on loopback, each in a process of its own."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests

from support.waiting import until

COMMAND = (sys.executable, "-m", "mapperlab.cli")
# Sweeps at the lowest priority would never finish on a busy test machine.
# At this priority the test against noise would slow every page, so only its own tests run it.
_FOR_TESTS = {"warm": False, "background_niceness": 0, "noise_test": False}


@dataclass
class Server:
    """`url` ends with a slash."""

    process: subprocess.Popen
    log: Path
    url: str = ""

    @property
    def output(self):
        return self.log.read_text("utf-8", "replace")

    def prints(self, pattern):
        """The pattern's first group, once it appears."""
        return self._until(lambda: re.search(pattern, self.output))[1]

    def wait_until_ready(self):
        self._until(lambda: is_ready(self.url))
        return self

    def _until(self, condition):
        def alive_and():
            assert self.process.poll() is None, self.output
            return condition()

        return until(alive_and)

    def kill(self):
        """With all the processes that it started."""
        if self.process.poll() is None:
            with suppress(psutil.NoSuchProcess):  # It may be ending by itself.
                parent = psutil.Process(self.process.pid)
                for process in [parent, *parent.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            self.process.wait()


def is_ready(url):
    with suppress(requests.ConnectionError):
        return requests.get(f"{url}healthz").ok


def has_ended(process):
    """An orphan stays a zombie where nothing reaps it, as in a container.

    Wine goes on listing an ended process, with the status of a running one.
    """
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def started(command, **options):
    """`options` become `MAPPERLAB_*` variables."""
    variables = {f"MAPPERLAB_{name.upper()}": str(value) for name, value in options.items()}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        with log.open("w") as output:
            process = subprocess.Popen(
                list(map(str, command)),
                stdout=output,
                stderr=output,
                cwd=folder,
                env=os.environ | variables,
                start_new_session=True,
            )
        server = Server(process, log)
        try:
            yield server
        finally:
            server.kill()


@contextmanager
def serving(data_dir, *arguments, ready=True, **options):
    """`mapperlab serve`, on a free port unless one is given."""
    options = {"data_dir": data_dir, "port": free_port(), **_FOR_TESTS, **options}
    command = [*COMMAND, "serve", "--no-browser", *arguments]
    with started(command, **options) as server:
        server.url = f"http://127.0.0.1:{options['port']}/"
        yield server.wait_until_ready() if ready else server


@contextmanager
def gunicorn(data_dir, workers=2, **options):
    """The WSGI entry, as docs/hosting.md runs it."""
    address = f"127.0.0.1:{free_port()}"
    command = [sys.executable, "-m", "gunicorn", "--bind", address, "--workers", workers]
    command += ["--threads", 24, "--timeout", 120, "--limit-request-line", 0, "--no-control-socket"]
    options = {"data_dir": data_dir, **_FOR_TESTS, **options}
    with started([*command, "mapperlab.wsgi:application"], **options) as server:
        server.url = f"http://{address}/"
        yield server.wait_until_ready()
