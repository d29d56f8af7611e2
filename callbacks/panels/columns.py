"""Wiring for the columns panel."""

from dash import Dash


def register(app: Dash) -> None:
    pass
