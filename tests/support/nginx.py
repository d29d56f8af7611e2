"""A real nginx on loopback, with the configuration that docs/hosting.md gives."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.servers import started
from support.waiting import until

_MANUAL = Path(__file__).parents[2] / "docs/hosting.md"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(folder, port, upstream):
    """Serves `https://127.0.0.1:<port>/mapper/`, under a certificate that signs itself."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not (program and shutil.which("openssl")):
        pytest.skip("nginx or openssl is not installed")
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1"
    request += " -keyout key.pem -out fullchain.pem"
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)

    site = re.search(r"(?s)```nginx\n(.*?)```", _MANUAL.read_text())[1]
    for documented, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8050": upstream.rstrip("/"),
        "/etc/ssl/lab": str(folder),
    }.items():
        assert documented in site
        site = site.replace(documented, here)
    temporary = "".join(f"{name}_temp_path {folder}/{name};" for name in _TEMPORARY)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{site} }}"
    )

    with started([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as server:

        def listening():
            assert server.process.poll() is None, server.output
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        until(listening)
        yield
