"""Wiring for the stability panel."""

from dash import Dash


def register(app: Dash) -> None:
    pass
