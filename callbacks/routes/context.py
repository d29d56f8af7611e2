"""What a callback or a route may know about the server and the visitor."""

from typing import cast

from flask import current_app, g

from mapperlab.core.service.workspace import Workspace

EXTENSION = "mapperlab"


def current_workspace() -> Workspace:
    return cast(Workspace, current_app.extensions[EXTENSION])


def current_owner() -> str:
    """Stands for the visitor's browser, as the owner of the tables that it uploads."""
    return cast(str, g.owner)
