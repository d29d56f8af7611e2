"""What answers while the dashboard is still being imported and compiled. Light to import."""

from collections.abc import Iterable
from threading import Event
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from mapperlab.callbacks.routes.policy import security_headers
from mapperlab.components.notice import notice_page

# The waiting page reloads at once, and each reload is held this long: so the dashboard replaces
# it the moment it is ready.
_HOLD_SECONDS = 0.5
_FAILED = "Your file could not be opened. The terminal in which you started MapperLab says why."


class Starting:
    """A WSGI application. Requests wait for the real one, but a person is told what for."""

    def __init__(self, shows_page: bool) -> None:
        self.waiting_for = "Loading the libraries."
        self.failed = False
        self._shows_page = shows_page
        self._application: WSGIApplication | None = None
        self._ready = Event()

    def open(self, application: WSGIApplication) -> None:
        self._application = application
        self._ready.set()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_probe = environ["PATH_INFO"].endswith("/healthz")
        if not is_probe:
            is_person = environ.get("HTTP_ACCEPT", "").startswith("text/html")
            self._ready.wait(_HOLD_SECONDS if is_person and self._shows_page else None)
        if self._application:
            return self._application(environ, start_response)
        headers = security_headers() | {"Cache-Control": "no-store"}
        if is_probe:
            headers["Content-Type"], body = "application/json", '{"ready": false}'
        elif self.failed:
            headers["Content-Type"] = "text/html; charset=utf-8"
            body = notice_page("MapperLab has stopped", _FAILED)
        else:
            headers |= {"Content-Type": "text/html; charset=utf-8", "Refresh": "0"}
            body = notice_page("MapperLab is starting", self.waiting_for, waits=True)
        start_response("503 Service Unavailable", list(headers.items()))
        return [body.encode()]
