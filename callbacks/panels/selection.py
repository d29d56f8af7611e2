"""Wiring for the selection panel."""

from dash import Dash


def register(app: Dash) -> None:
    pass
