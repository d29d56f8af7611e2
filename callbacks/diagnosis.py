"""Wiring for diagnosis."""

from dash import Dash


def register(app: Dash) -> None:
    pass
