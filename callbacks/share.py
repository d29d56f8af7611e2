"""Wiring for share."""

from dash import Dash


def register(app: Dash) -> None:
    pass
