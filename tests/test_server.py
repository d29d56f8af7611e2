"""`mapperlab serve` and the WSGI entry as processes, on loopback."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from werkzeug.test import Client
from werkzeug.wrappers import Response

from mapperlab.callbacks.routes.starting import Starting
from mapperlab.core.base.errors import SettingError
from mapperlab.core.base.server_options import DEFAULT_PORT, ServerOptions
from mapperlab.server import serve
from support.servers import COMMAND, free_port, gunicorn, has_ended, serving, started
from support.systems import WINDOWS, not_under_wine, posix_only
from support.waiting import PATIENCE_SECONDS, until
from support.workspaces import LINE

ROOT = Path(__file__).parents[1]
ADDRESS = r"MapperLab is at (\S+)\n"
AS_A_PERSON = {"Accept": "text/html"}


def test_a_taken_default_port_is_passed_over_and_the_file_is_open(tmp_path):
    (file := tmp_path / "line.csv").write_bytes(LINE)
    with ExitStack() as stack:
        with suppress(OSError):  # Then it is taken already.
            stack.enter_context(socket.create_server(("127.0.0.1", DEFAULT_PORT)))
        command = [*COMMAND, file, "--no-browser", "--no-warm"]
        server = stack.enter_context(started(command, data_dir=tmp_path / "data"))
        url, query = server.prints(ADDRESS).split("?")
        assert f":{DEFAULT_PORT}/" not in url
        # Sent at once: a request waits for the start, and is not refused.
        graph = requests.get(f"{url}export/graph.json?{query}").json()
        assert {row for node in graph["nodes"] for row in node["rows"]} == set(range(10))
        assert "Password" not in server.output


def test_annotations_named_on_the_command_line_are_joined(tmp_path):
    (file := tmp_path / "line.csv").write_text("id,x\na,1.5\nb,2.5\nc,4.5\n")
    (sheet := tmp_path / "arms.csv").write_text("id,arm\nc,late\na,early\nb,early\n")
    with serving(tmp_path / "data", file, "--join", sheet) as server:
        url, query = server.prints(ADDRESS).split("?")
        assert "c,4.5,late" in requests.get(f"{url}export/graph.csv?{query}").text


@not_under_wine("a process's sockets cannot be listed")
def test_by_default_it_listens_only_on_loopback(tmp_path):
    with serving(tmp_path, ready=False) as server:
        server.prints(ADDRESS)
        parent = psutil.Process(server.process.pid)  # On Windows it may be only a launcher.
        sockets = [s for each in (parent, *parent.children()) for s in each.net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


def test_it_goes_on_after_closing_an_idle_connection(tmp_path):
    script = (
        "from waitress.adjustments import Adjustments; from mapperlab.cli import main;"
        "Adjustments.channel_timeout = Adjustments.cleanup_interval = 1;"
        "main(['serve', '--no-browser'])"
    )
    with started([sys.executable, "-c", script], data_dir=tmp_path, port=0, warm=False) as server:
        server.url = server.prints(ADDRESS)
        address = urlsplit(server.wait_until_ready().url)
        with socket.create_connection((address.hostname, address.port), PATIENCE_SECONDS) as idle:
            assert idle.recv(1) == b""
        assert requests.get(f"{server.url}healthz", timeout=PATIENCE_SECONDS).ok


@posix_only("SIGTERM that a program can handle")
def test_sigterm_is_a_clean_exit(tmp_path):
    with serving(tmp_path) as server:
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait() == 0


@posix_only("named pipes in the file system")
def test_the_page_is_open_while_the_file_is_read_and_learns_if_it_cannot_be(tmp_path):
    os.mkfifo(file := tmp_path / "slow.csv")
    with serving(tmp_path / "data", file, ready=False) as server:
        url = server.prints(ADDRESS)
        assert "Reading your file" in requests.get(url, headers=AS_A_PERSON).text
        file.write_bytes(b"")
        until(lambda: "could not be opened" in requests.get(url, headers=AS_A_PERSON).text)
        assert server.process.wait() == 1
        assert re.search("Error: .*empty", server.output)


@pytest.mark.parametrize("sign", [signal.SIGTERM] if WINDOWS else [signal.SIGINT, signal.SIGKILL])
def test_no_work_outlives_the_server(tmp_path, sign):
    with ThreadPoolExecutor(1) as pool, serving(tmp_path) as server:
        asked = pool.submit(requests.get, f"{server.url}export/graph.json?data=digits&lens=tsne1")
        (worker,) = until(psutil.Process(server.process.pid).children)
        # Windows creates a process suspended, so for a moment it exists but has not been started.
        until(lambda: worker.num_threads() > 1)
        server.process.send_signal(sign)
        server.process.wait()
        until(lambda: has_ended(worker))
        assert asked.exception() or "being shut down" in asked.result().json()["error"]


def test_a_port_that_was_named_is_never_swapped(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ServerOptions(data_dir=tmp_path, port=taken.getsockname()[1])
        with pytest.raises(SettingError, match=r"in use\. Change --host or --port"):
            serve(options)


def test_while_starting_a_person_is_told_what_for_and_a_script_waits():
    starting = Starting(shows_page=True)
    starting.waiting_for = "Compiling."
    with ThreadPoolExecutor(1) as pool:
        script = pool.submit(Client(starting).post, "/upload")
        page = Client(starting).get("/", headers=AS_A_PERSON)
        health = Client(starting).get("/healthz")
        starting.open(Response("the dashboard"))
    assert ("Compiling." in page.text, page.headers["Refresh"]) == (True, "0")
    assert (health.status_code, health.json) == (503, {"ready": False})
    assert script.result().text == "the dashboard"


@pytest.mark.parametrize("route", ["export", "channel"])
def test_work_for_a_connection_that_closes_is_killed(tmp_path, route):
    address = "data=digits&lens=tsne1"
    view = json.dumps({"address": address, "has": {}, "selection": None, "job": "a" * 32})
    request = {
        "export": ("GET", f"/export/graph.json?{address}"),
        "channel": ("POST", "/channels/view", view, {"Content-Type": "application/json"}),
    }[route]
    # Or else a channel's job would also stop because no page asks after it.
    with serving(tmp_path, abandon_seconds=3600) as server:
        process = psutil.Process(server.process.pid)
        with closing(HTTPConnection(urlsplit(server.url).netloc)) as connection:
            connection.request(*request)
            until(process.children)
        # Had it run to its end, the process would have been kept for the next job.
        assert until(lambda: not process.children())


def test_an_upload_far_past_the_limit_is_refused_by_the_limit_before_it_is_sent(tmp_path):
    with serving(tmp_path, max_upload_mb=5) as server:
        connection = HTTPConnection(urlsplit(server.url).netloc)
        connection.request("POST", "/upload", headers={"Content-Length": str(10**10)})
        answer = connection.getresponse()
        assert answer.status == 413
        assert re.search("limit of 5 MB.*--max-upload-mb", json.load(answer)["error"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits another process's files")
def test_on_a_full_disk_the_page_loads_and_an_upload_is_told_why_it_fails(tmp_path):
    with serving(tmp_path) as server:
        scripts = re.findall('src="/([^"]+)"', requests.get(server.url).text)
        process = psutil.Process(server.process.pid)
        process.rlimit(psutil.RLIMIT_FSIZE, (2**16, psutil.RLIM_INFINITY))
        answers = [requests.get(server.url + path, timeout=PATIENCE_SECONDS) for path in scripts]
        assert all(answer.ok for answer in answers)
        assert max(len(answer.content) for answer in answers) > 2**20
        for content in (LINE * 1000, LINE * 100_000):
            refusal = requests.post(f"{server.url}upload", files={"file": content})
            assert refusal.status_code == 507
            assert "disk is full" in refusal.json()["error"]
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
        assert requests.post(f"{server.url}upload", files={"file": LINE * 10_000}).ok


@posix_only("gunicorn")
def test_wsgi_workers_share_a_generated_password(tmp_path):
    with gunicorn(tmp_path) as server:
        first = server.prints(r"Password: (\S+)")
        assert server.prints(r"(?s)Password: .*Password: (\S+)") == first
        assert requests.get(server.url).status_code == 401
        assert requests.get(server.url, auth=("", first)).ok


@posix_only("POSIX shell")
def test_the_dockerfiles_start_and_health_check(tmp_path):
    """On loopback, with a public address standing in for the container's open interface."""
    dockerfile = (ROOT / "Dockerfile").read_text()
    program, *arguments = json.loads(re.search(r"(?m)^CMD (.*)", dockerfile)[1])
    assert program == "mapperlab"
    check = re.search(r"HEALTHCHECK.*\n +CMD python (.*)", dockerfile)[1]
    port = free_port()

    def healthy():
        command = f"{shlex.quote(sys.executable)} {check}"
        variables = os.environ | {"MAPPERLAB_PORT": str(port)}
        return not subprocess.run(
            command, shell=True, env=variables, capture_output=True
        ).returncode

    url = f"http://127.0.0.1:{port}/"
    options = {"data_dir": tmp_path, "port": port, "public_url": url, "warm": False}
    assert not healthy()
    with started([*COMMAND, *arguments], **options) as server:
        password = server.prints(r"Password: (\S+)")
        assert requests.get(url, headers=AS_A_PERSON).status_code == 401
        assert requests.get(url, auth=("", password)).ok
        assert healthy()


def test_every_option_is_documented_with_its_default():
    rows = re.findall(
        r"(?m)^\| `--([a-z-]+)` \| (.*?) \|", (ROOT / "docs/hosting.md").read_text("utf-8")
    )
    documented = {flag.replace("-", "_"): default for flag, default in rows}
    assert set(documented) == set(ServerOptions.model_fields)
    for name, field in ServerOptions.model_fields.items():
        if isinstance(field.default, int | float | str):
            assert documented[name] == str(field.default).lower()


def test_options_come_from_the_environment():
    variables = {"MAPPERLAB_ALLOWED_HOSTS": "a b", "MAPPERLAB_PUBLIC": "1", "MAPPERLAB_PORT": ""}
    assert ServerOptions.from_environment(variables) == ServerOptions(
        allowed_hosts=("a", "b"), public=True
    )
    with pytest.raises(SettingError, match="public_url must be an address"):
        ServerOptions.from_environment({"MAPPERLAB_PUBLIC_URL": "lab.example.org"})
