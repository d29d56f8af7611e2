"""The visitor's own recent tables."""

from dash import html


def recent_menu() -> html.Div:
    return html.Div()
