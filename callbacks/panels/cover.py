"""Wiring for the cover panel."""

from dash import Dash


def register(app: Dash) -> None:
    pass
