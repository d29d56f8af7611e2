"""The Export menu downloads from a plain route, which streams better than a callback."""

from dash import Dash

from mapperlab.callbacks.routes.export import routes


def register(app: Dash) -> None:
    app.server.register_blueprint(routes)
