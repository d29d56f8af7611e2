"""Telling browsers apart, by a random cookie. The server keeps only its hash."""

from datetime import timedelta

from flask import Flask, Response, g, request

from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.jobs.visitor import Visitor, current_visitor
from mapperlab.core.service.storage.cache import digest
from mapperlab.core.service.storage.store import is_id, new_id

COOKIE = "mapperlab-visitor"
# The longest that browsers allow. Each visit to the page starts it again.
_LIFETIME = timedelta(days=400)


def install_visitors(app: Flask, options: ServerOptions) -> None:
    @app.before_request
    def recognise() -> None:
        cookie = request.cookies.get(COOKIE)
        g.cookie = cookie if is_id(cookie) else new_id()
        g.owner = digest(g.cookie)
        # Or else a script that keeps no cookies would get a fresh share of the server each time.
        visitor = g.owner if g.cookie == cookie else digest(request.remote_addr)
        current_visitor.set(Visitor(visitor, request.environ.get("waitress.client_disconnected")))

    @app.after_request
    def remember(response: Response) -> Response:
        if "cookie" in g and request.path in ("/", "/upload"):
            response.set_cookie(
                COOKIE,
                g.cookie,
                max_age=_LIFETIME,
                path=options.prefix,
                secure=request.headers.get("X-Forwarded-Proto", request.scheme) == "https",
                httponly=True,
                samesite="Lax",
            )
        return response

    @app.teardown_request
    def forget(error: BaseException | None) -> None:
        current_visitor.set(Visitor())
