"""The Export menu downloads from a plain route, which streams better than a callback."""

from dash import Dash, Input

from mapperlab.callbacks.channel import in_browser
from mapperlab.callbacks.routes.export import routes
from mapperlab.components.export import CHANNEL


def register(app: Dash) -> None:
    app.server.register_blueprint(routes)
    app.clientside_callback(in_browser("download"), Input(f"{CHANNEL}-request", "data"))
