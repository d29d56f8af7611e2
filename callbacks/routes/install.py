"""The plain HTTP routes, and the guards in front of every route."""

from collections.abc import Sequence

from flask import Flask, Response

from mapperlab.callbacks.routes import export, jobs, place, tables, views
from mapperlab.callbacks.routes.context import EXTENSION
from mapperlab.callbacks.routes.failures import install_failures
from mapperlab.callbacks.routes.guards import HEALTH, install_guards
from mapperlab.callbacks.routes.policy import security_headers
from mapperlab.callbacks.routes.prefix import under_prefix
from mapperlab.callbacks.routes.visitors import install_visitors
from mapperlab.core.base.server_options import MEGABYTE
from mapperlab.core.service.storage.password import effective_password
from mapperlab.core.service.workspace import Workspace

# Of any request but an upload. A selection among five million rows takes under one megabyte.
_LARGEST_REQUEST = 64 * MEGABYTE


def install_routes(app: Flask, workspace: Workspace, script_hashes: Sequence[str] = ()) -> None:
    """`script_hashes` are those of the page's inline scripts, from `Dash.csp_hashes`."""
    options = workspace.options
    app.extensions[EXTENSION] = workspace
    app.config.update(MAX_CONTENT_LENGTH=_LARGEST_REQUEST, MAX_FORM_MEMORY_SIZE=_LARGEST_REQUEST)
    app.wsgi_app = under_prefix(app.wsgi_app, options.prefix)  # type: ignore[method-assign, assignment]

    install_guards(app, options, effective_password(options, workspace.store))
    install_visitors(app, options)
    install_failures(app, options.prefix)
    for module in (export, jobs, place, tables, views):
        app.register_blueprint(module.routes)
    app.add_url_rule(HEALTH, "health", lambda: {"ready": True})

    headers = security_headers(script_hashes)

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers.update(headers)
        # Scripts and styles say for themselves how long they keep; all else is someone's data.
        if not response.get_etag()[0]:
            response.headers.setdefault("Cache-Control", "no-store")
        return response
