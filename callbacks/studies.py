"""Wiring for studies."""

from dash import Dash


def register(app: Dash) -> None:
    pass
