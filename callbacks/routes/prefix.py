"""Serving under a path prefix, whether or not the proxy strips it."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


def under_prefix(application: WSGIApplication, prefix: str) -> WSGIApplication:
    """`prefix` starts and ends with a slash."""

    def strip_prefix(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(prefix):
            environ["PATH_INFO"] = "/" + path[len(prefix) :]
        return application(environ, start_response)

    return strip_prefix
