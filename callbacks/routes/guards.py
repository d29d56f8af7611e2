"""What every request must pass: its Host, its Origin and the password."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, request
from werkzeug.exceptions import Forbidden, MisdirectedRequest

from mapperlab.callbacks.routes.password import PasswordGuard
from mapperlab.core.base.server_options import ServerOptions, is_loopback

HEALTH = "/healthz"
_READING = ("GET", "HEAD")


def install_guards(app: Flask, options: ServerOptions, password: str | None) -> None:
    names = _own_names(options)
    public = urlsplit(options.public_url or "")
    password_guard = PasswordGuard(password) if password else None

    @app.before_request
    def guard() -> None:
        if request.path != HEALTH:
            _check_host(names, options.exposed)
            _check_origin(public.netloc.lower())
            if password_guard:
                password_guard.check()
            elif not options.public:
                _check_local()


def _own_names(options: ServerOptions) -> set[str]:
    names = [options.host, *options.allowed_hosts, urlsplit(options.public_url or "").hostname]
    if options.exposed:
        names += [socket.gethostname(), f"{socket.gethostname()}.local"]
    return {name.lower() for name in names if name}


def _check_host(names: set[str], exposed: bool) -> None:
    """A hostile page can point its own name at this server, and would then be "same origin"."""
    try:
        name = urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        name = ""
    if not (name in names or is_loopback(name) or (exposed and _is_address(name))):
        raise MisdirectedRequest(
            "This server does not answer to that host name. Whoever runs it can add the name "
            "with --public-url or --allowed-hosts."
        )


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _check_origin(public_host: str) -> None:
    """Another site may link to the page, and do nothing else."""
    site = request.headers.get("Sec-Fetch-Site")
    origin = request.headers.get("Origin")
    if site in ("cross-site", "same-site"):
        is_link = request.headers.get("Sec-Fetch-Dest") == "document"
        allowed = is_link and request.method in _READING
    elif origin == "null":  # What the page's own forms and beacons send under "no-referrer".
        allowed = site == "same-origin"
    else:
        own = filter(None, (request.host.lower(), public_host))
        allowed = origin is None or origin.lower().partition("://")[2] in own
    if not allowed:
        raise Forbidden(
            "This request came from another site. Behind a proxy, start the server with "
            "--public-url."
        )


def _check_local() -> None:
    """Another program may serve this app on any address, and a client can claim any Host."""
    forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
    if not all(map(is_loopback, [request.remote_addr or "", *forwarded])):
        raise Forbidden(
            "This server has no password, and so answers only its own computer. Whoever runs it "
            "can let others in with --public-url or --password."
        )
