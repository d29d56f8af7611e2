"""Builds the Dash app. `python app.py` serves it, and takes the flags of `mapperlab serve`."""

import mimetypes
from pathlib import Path

from dash import Dash

from mapperlab.callbacks import (
    contents,
    controls,
    diagnosis,
    labels,
    noise,
    selection,
    studies,
    time,
    view,
)
from mapperlab.callbacks.channel import open_channels, show_error
from mapperlab.callbacks.panels import columns, cover, features, other_views, rows, stability
from mapperlab.callbacks.panels import selection as selection_panel
from mapperlab.callbacks.routes.install import install_routes
from mapperlab.components.page import page
from mapperlab.core.service.workspace import Workspace

_FEATURES = (
    *(controls, view, labels, selection, contents, diagnosis, noise, studies, time),
    *(selection_panel, rows, other_views, features, stability, cover, columns),
)
# Python takes these from the system, and some Windows registries say text/plain, which a browser
# refuses to run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(workspace: Workspace) -> Dash:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Dash(
        "mapperlab",
        title="MapperLab",
        update_title="",
        assets_folder=str(Path(__file__).parent / "assets"),
        meta_tags=[{"name": "viewport", "content": "width=device-width, initial-scale=1"}],
        requests_pathname_prefix=workspace.options.prefix,
        routes_pathname_prefix="/",
        prevent_initial_callbacks=True,
        on_error=show_error,
        shared_storage=None,
        enable_mcp=False,
    )
    icon = f'<link rel="icon" href="{app.get_asset_url("favicon.svg")}">'
    index = app.index_string.replace("<html>", '<html lang="en">')
    app.index_string = index.replace("{%favicon%}", icon)
    app.layout = page()
    for feature in _FEATURES:
        feature.register(app)
    open_channels(app)
    install_routes(app.server, workspace, app.csp_hashes())
    return app


if __name__ == "__main__":
    from mapperlab.cli import main

    main()
