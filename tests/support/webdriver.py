"""Firefox and WebKit as a system installs them. Playwright drives only its own builds of these.

Both take WebDriver's commands: WebKit over HTTP, and Firefox over its own Marionette socket, which
spares us geckodriver, for which Debian has no package.
"""

import base64
import json
import shutil
import socket
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests

from support.servers import free_port, started
from support.waiting import PATIENCE_SECONDS, until

# Each command's name in Marionette, and its path over HTTP.
_COMMANDS = {
    "Navigate": "POST url",
    "ExecuteAsyncScript": "POST execute/async",
    "PerformActions": "POST actions",
    "ElementSendKeys": "POST element/{id}/value",
    "SetWindowRect": "POST window/rect",
    "TakeScreenshot": "GET screenshot",
}
_CAPABILITIES = {"timeouts": {"script": 1000 * PATIENCE_SECONDS}}
_WIDTH, _HEIGHT = 1440, 1000


class Browser:
    def __init__(self, send):
        self._send = send
        send("SetWindowRect", width=_WIDTH, height=_HEIGHT)

    def open(self, url):
        self._send("Navigate", url=url)

    def evaluate(self, expression):
        script = f"""const [done] = arguments;
            (async () => ({expression}))().then(
                (value) => done({{ value }}), (error) => done({{ error: String(error) }}));"""
        answer = self._send("ExecuteAsyncScript", script=script, args=[])
        assert "error" not in answer, answer["error"]
        return answer.get("value")

    def choose_file(self, selector, path):
        [element] = self.evaluate(f"document.querySelector({selector!r})").values()
        self._send("ElementSendKeys", id=element, text=str(path))

    def drag(self, first, *rest):
        """Press the mouse at one place in the window, and move through the rest. One is a click."""
        start, *moves = [
            {"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (first, *rest)
        ]
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [start, down, *moves, up]}
        self._send("PerformActions", actions=[mouse])

    def screenshot(self):
        return base64.b64decode(self._send("TakeScreenshot"))


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"This test needs {' or '.join(names)} on the PATH")


@contextmanager
def _on_a_screen(command, home):
    """Runs a program on a virtual screen of its own, where Mesa gives it WebGL."""
    screen = [_program("Xvfb"), "-displayfd", 1, "-screen", 0, f"{_WIDTH}x{_HEIGHT}x24"]
    with started([*screen, "-nolisten", "tcp"]) as xvfb:
        display = xvfb.prints(r"(?m)^(\d+)\n")
        variables = [f"DISPLAY=:{display}", f"HOME={home}", "GDK_BACKEND=x11"]
        with started(["env", *variables, *command]) as program:
            yield program


@contextmanager
def firefox(folder):
    # Without DNS, Firefox reaches nothing but the test's own server.
    preferences = {"marionette.port": 0, "network.dns.disabled": True, "webgl.force-enabled": True}
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()]
    Path(folder, "user.js").write_text("".join(lines))
    command = [_program("firefox-esr", "firefox"), "--marionette", "--profile", folder]
    with _on_a_screen(command, folder) as program:
        port = int(program.prints(r"Listening on port (\d+)\n"))
        with socket.create_connection(("127.0.0.1", port), 2 * PATIENCE_SECONDS) as connection:
            stream = connection.makefile("rb")

            def receive():
                length = b"".join(iter(lambda: stream.read(1).rstrip(b":"), b""))
                return json.loads(stream.read(int(length)))

            def send(name, **parameters):
                message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
                connection.sendall(b"%d:%s" % (len(message), message))
                *_, error, result = receive()
                assert not error, error
                return result.get("value")

            receive()  # Firefox's greeting.
            send("NewSession", **_CAPABILITIES)
            yield Browser(send)


@contextmanager
def webkit(folder):
    port = free_port()
    root = f"http://127.0.0.1:{port}"

    def call(method, path, body=None):
        response = requests.request(
            method, f"{root}/{path}", json=body, timeout=2 * PATIENCE_SECONDS
        )
        assert response.ok, response.text
        return response.json()["value"]

    def is_listening():
        with suppress(requests.ConnectionError):
            return call("GET", "status")

    with _on_a_screen([_program("WebKitWebDriver"), f"--port={port}"], folder):
        until(is_listening)
        session = call("POST", "session", {"capabilities": {"alwaysMatch": _CAPABILITIES}})

        def send(name, **parameters):
            method, path = _COMMANDS[name].format(**parameters).split()
            return call(method, f"session/{session['sessionId']}/{path}", parameters or None)

        yield Browser(send)
