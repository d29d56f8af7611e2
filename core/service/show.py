"""`graph.show()`: the dashboard on a graph that was made in Python."""

import atexit
import subprocess
import sys
import time
import webbrowser
from contextlib import suppress

from mapperlab.core.base.errors import MapperLabError
from mapperlab.core.base.parallel.processes import start_python
from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.output.pipeline import Pipeline
from mapperlab.core.service.storage.password import announcement
from mapperlab.core.service.stored_copy import store_copy
from mapperlab.core.service.workspace import Workspace


def show(pipeline: Pipeline, browser: bool = True, wait: bool | None = None) -> str:
    """Serve a copy of the table until Python exits, and return the graph's address."""
    workspace = Workspace(ServerOptions.from_environment())
    query = store_copy(workspace, pipeline)
    server, address = _serve()
    address += f"?{query}"

    print(f"MapperLab is at {address}", flush=True)
    if line := announcement(workspace.options, workspace.store):
        print(line, flush=True)
    if browser:
        webbrowser.open(address)
    if not _is_interactive() if wait is None else wait:
        print("Press Ctrl+C to stop it and go on.", flush=True)
        with suppress(KeyboardInterrupt):
            while server.poll() is None:  # On Windows, Ctrl+C cannot interrupt `wait`.
                time.sleep(0.1)
        _stop(server)
    return address


def _is_interactive() -> bool:
    """Whether Python stays open afterwards, as at a prompt or in a notebook."""
    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        return bool(getattr(shell.parent, "interact", True))  # False in `ipython script.py`.
    return hasattr(sys, "ps1") or bool(sys.flags.interactive)


def _serve() -> tuple["subprocess.Popen[bytes]", str]:
    """The server ends when its standard input closes.

    It has a process group of its own, or interrupting any cell of a notebook would end it too.
    """
    on_windows = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    server = start_python("mapperlab.server", start_new_session=True, creationflags=on_windows)
    atexit.register(_stop, server)
    first_line = server.stdout.readline().decode() if server.stdout else ""
    if not first_line:
        raise MapperLabError("The server did not start; it printed the cause above.")
    return server, first_line.split()[-1]


def _stop(server: "subprocess.Popen[bytes]") -> None:
    server.terminate()
    server.wait()
