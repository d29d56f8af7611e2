"""A visitor without a browser: the requests that the page sends, over one connection."""

import json
import secrets
import time
from http.client import HTTPConnection
from typing import Any

import polars as pl

from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.query import parse_query, query_text

Message = dict[str, Any]
_PATIENCE_SECONDS = 120


class Visitor:
    def __init__(self, port: int, points: Floats, settings: str = "") -> None:
        """Uploads `points` under a name of its own, and opens them."""
        self.points = points
        self.name = f"{secrets.token_hex(8)}.csv"
        self._connection = HTTPConnection("127.0.0.1", port, timeout=_PATIENCE_SECONDS)
        self._cookie = f"mapperlab-visitor={secrets.token_hex(16)}"
        self._watched: dict[str, object] = {}
        part = f'--edge\r\nContent-Disposition: form-data; name="file"; filename="{self.name}"'
        content = pl.DataFrame(points, schema=["column1", "column2", "column3"]).write_csv()
        body = f"{part}\r\n\r\n{content}\r\n--edge--\r\n"
        self.data = self._post("/upload", body, "multipart/form-data; boundary=edge")["id"]
        first = self.ask("view", address=f"data={self.data}&{settings}", has={}, selection=None)
        self.address, self._keys = first["address"], first["keys"]

    def address_with(self, name: str, value: float) -> str:
        return query_text({**parse_query(self.address), name: [str(value)]})

    def move_slider(self, radius: float) -> tuple[float, Message]:
        """The seconds until the new graph came, and that answer. Then what a rest brings."""
        address = self.address_with("radius", radius)
        start = time.perf_counter()
        answer = self.ask("view", address=address, has=self._keys, selection=None)
        wait = time.perf_counter() - start
        self.ask("diagnosis", address=answer["address"])
        self.watch("marks", answer["address"], asked=False)
        return wait, answer

    def owns(self, answer: Message) -> bool:
        shown = parse_query(answer["address"])["data"], answer["props"]["data-title"]["children"]
        return bool(shown == ([self.data], self.name))

    def watch(self, channel: str, address: str, **more: object) -> Message:
        """Start or follow a background job."""
        answer = self.ask(
            channel, address=address, watched=self._watched.get(channel), do="start", **more
        )
        self._watched[channel] = answer["watched"]
        if answer.get("state") in ("stopped", "failed"):
            raise RuntimeError(answer["message"])
        return answer

    def ask(self, channel: str, **request: object) -> Message:
        request["job"] = secrets.token_hex(16)
        answer = self._post(f"/channels/{channel}", json.dumps(request), "application/json")
        if "error" in answer:
            raise RuntimeError(answer["error"]["text"])
        return answer

    def reconnect(self) -> None:
        """A server may close a connection that has been idle."""
        self._connection.close()

    def _post(self, path: str, body: str, content_type: str) -> Message:
        headers = {"Content-Type": content_type, "Cookie": self._cookie}
        self._connection.request("POST", path, body.encode(), headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}: {content[:200]!r}")
        reply: Message = json.loads(content)
        return reply
