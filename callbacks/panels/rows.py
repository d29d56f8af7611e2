"""Wiring for the rows panel."""

from dash import Dash


def register(app: Dash) -> None:
    pass
