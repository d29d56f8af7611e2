"""Wiring for export."""

from dash import Dash


def register(app: Dash) -> None:
    pass
