"""`mapperlab serve`: the dashboard on waitress, listening before anything slow has happened."""

import errno
import gc
import logging
import os
import signal
import socket
import sys
import time
import webbrowser
from pathlib import Path
from threading import Thread
from typing import IO, TypeAlias

from waitress import create_server

from mapperlab.callbacks.routes.oversize import MARGIN_BYTES, ExplainingChannel
from mapperlab.callbacks.routes.starting import Starting
from mapperlab.core.base.errors import MapperLabError, SettingError
from mapperlab.core.base.parallel.processes import run_in_process
from mapperlab.core.base.parallel.worker import take_standard_input
from mapperlab.core.base.server_options import DEFAULT_PORT, MEGABYTE, ServerOptions
from mapperlab.core.service.storage.password import announcement, effective_password
from mapperlab.core.service.workspace import Workspace

# A file to store: its path, its id, and the id of the table that it annotates, if it does.
_File: TypeAlias = tuple[Path, str, str | None]
_PORTS_TRIED = 100
_LAST_WORD_SECONDS = 1.5
_log = logging.getLogger(__name__)


class _Channel(ExplainingChannel):
    def writable(self) -> bool:
        # Waitress closes idle connections while it lists the sockets to wait for. On Windows, a
        # closed one in that list ends the server.
        return self.socket is not None and bool(super().writable())


def serve(
    options: ServerOptions,
    file: Path | None = None,
    open_browser: bool = False,
    join: Path | None = None,
) -> None:
    """Runs until interrupted. `join` annotates `file`."""
    workspace = Workspace(options)
    listener = _listen(options)
    files: list[_File] = []
    query = ""
    if file:
        files.append((file, data := workspace.file_id(file), None))
        query = f"?data={data}"
        if join:
            files.append((join, sheet := workspace.file_id(join, data), data))
            query += f"&join={sheet}"
    starting = Starting(shows_page=not effective_password(options, workspace.store))
    server = create_server(
        starting,
        sockets=[listener],
        threads=options.threads,
        max_request_body_size=int(options.max_upload_mb * MEGABYTE) + MARGIN_BYTES,
        outbuf_overflow=sys.maxsize,  # Answers stay in memory, so a full disk cannot stop them.
        channel_request_lookahead=1,  # Or else a closed connection goes unnoticed.
        connection_limit=1000,
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,
        ident="MapperLab",
    )
    server.channel_class = _Channel
    address = (options.public_url or _local_url(listener)) + query
    print(f"MapperLab is at {address}", flush=True)
    if line := announcement(options, workspace.store):
        print(line, flush=True)
    Thread(target=_start, args=(starting, workspace, files), daemon=True).start()
    if open_browser:
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    def stop(*_: object) -> None:
        workspace.jobs.closing = True  # Python waits for the engine's threads before it exits.
        sys.exit(0)

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    server.run()


def _listen(options: ServerOptions) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    free_choice = range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED)
    for port in free_choice if options.port is None else [options.port]:
        try:
            return socket.create_server((options.host, port), family=family)
        except OSError as error:
            # `create_server` appends the address to the system's own words.
            reason = str(error.strerror).partition(" (while")[0].rstrip(".")
            if isinstance(error, socket.gaierror) or (error.errno or 0) < 0:
                reason = "no such address"
            elif error.errno == errno.EADDRINUSE:  # Windows' own words for it are obscure.
                reason = "it is already in use"
    raise SettingError(
        f"Cannot listen on {options.host} port {port}: {reason}. Change --host or --port."
    )


def _local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _start(starting: Starting, workspace: Workspace, files: list[_File]) -> None:
    try:
        for file in files:
            # Not its name: the waiting page is shown before any guard is in place.
            starting.waiting_for = "Reading your file."
            workspace.add_file(*file)
        starting.waiting_for = "Loading the libraries."
        from mapperlab.app import create_app
        from mapperlab.core.service.warm import warm_first_graph, warm_first_upload, warm_the_rest

        application = create_app(workspace).server
        starting.waiting_for = (
            "Compiling the engine for this machine. This takes some seconds, the first time only."
        )
        warm_first_graph()
    except MapperLabError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        starting.failed = True
        time.sleep(_LAST_WORD_SECONDS)  # So that an open page learns of it.
        os._exit(1)
    except Exception:
        _log.exception("MapperLab could not start")
        os._exit(1)
    starting.open(application)
    if workspace.options.warm:
        # In another process, because the compiler would hold up this one's sliders.
        niceness = workspace.options.background_niceness
        run_in_process(warm_first_upload, (), niceness)
        warm_first_upload()  # Now only a matter of loading.
        gc.freeze()  # A full collection would walk all the libraries in the midst of a request.
        run_in_process(warm_the_rest, (), niceness)


def _exit_with_parent(pipe: IO[bytes]) -> None:
    """Standard input closes however the parent ends, also when it is killed."""
    while os.read(pipe.fileno(), 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":  # As `graph.show()` runs it.
    from mapperlab.cli import main

    Thread(target=_exit_with_parent, args=(take_standard_input(),), daemon=True).start()
    main(["serve", "--no-browser"])
