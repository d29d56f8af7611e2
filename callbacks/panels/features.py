"""Wiring for the features panel."""

from dash import Dash


def register(app: Dash) -> None:
    pass
