"""Does the main job with an installed MapperLab: by the command, and through the server."""

import json
import math
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

COMMAND = Path(sys.executable).with_name("mapperlab")


def fetch(url: str) -> bytes:
    with urlopen(url, timeout=300) as response:
        return response.read()


def wait_until_ready(url: str) -> None:
    for _ in range(600):
        try:
            fetch(f"{url}healthz")
            return
        except HTTPError:
            time.sleep(0.5)
    sys.exit("The server never became ready")


with tempfile.TemporaryDirectory() as folder:
    table = Path(folder, "ring.csv")
    table.write_text("x,y\n" + "".join(f"{math.cos(k)},{math.sin(k)}\n" for k in range(500)))
    graph = json.loads(subprocess.check_output([COMMAND, "graph", table]))
    assert len(graph["nodes"]) == len(graph["edges"]) > 3, "a ring should give one cycle"

    flags = ["--no-browser", "--no-warm", "--port", "0", "--data-dir", folder]
    with subprocess.Popen([COMMAND, table, *flags], stdout=subprocess.PIPE, text=True) as server:
        try:
            url, query = server.stdout.readline().split()[-1].split("?")
            wait_until_ready(url)
            assert json.loads(fetch(f"{url}export/graph.json?{query}")) == graph
            assert b"<svg" in fetch(f"{url}export/graph.svg?{query}")
            assert b"<script" in fetch(f"{url}export/graph.html?{query}")
            files = re.findall(r'(?:src|href)="/([^"]+)"', fetch(url).decode())
            assert any("assets/views/graph.js" in name for name in files)
            assert all(fetch(url + name) for name in files)
        finally:
            server.terminate()
print("The command and the server agree")
