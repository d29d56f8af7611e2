"""Request bodies that waitress cannot take in. It receives each whole before the app sees it."""

import json
from contextlib import suppress

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error, RequestEntityTooLarge

from mapperlab.core.service.storage.store import DISK_FULL
from mapperlab.core.service.storage.uploads import too_large

# A somewhat larger upload is still received and refused by the app, because some clients do not
# read an answer that comes while they are sending.
MARGIN_BYTES = 2**26


class _Refusal(Error):  # type: ignore[misc]
    """In the form of the app's own refusals."""

    def __init__(self, status: str, message: str) -> None:
        self._status, self._body = status, json.dumps({"error": message}).encode()

    def to_response(self, ident: object = None) -> tuple[str, list[tuple[str, str]], bytes]:
        return self._status, [("Content-Type", "application/json")], self._body


class _Discard(bytes):
    """A buffer that stays empty."""

    def append(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class _Parser(HTTPRequestParser):  # type: ignore[misc]
    error: Error | None

    def received(self, data: bytes) -> int:
        try:
            consumed: int = super().received(data)
        except OSError:
            # The temporary file is full. The rest is read too, so that the client hears why.
            with suppress(OSError):
                self.body_rcv.buf.close()
            self.body_rcv.buf = _Discard()
            consumed = super().received(data)
            self.error = _Refusal("507 Insufficient Storage", DISK_FULL)
        if isinstance(self.error, RequestEntityTooLarge):
            limit = self.adj.max_request_body_size - MARGIN_BYTES
            self.error = _Refusal("413 Content Too Large", str(too_large(limit)))
        return consumed


class ExplainingChannel(HTTPChannel):  # type: ignore[misc]
    """A connection that names the cause when a body is past the limit or the disk is full."""

    parser_class = _Parser
