"""The columns panel."""

from dash import html


def panel() -> html.Div:
    return html.Div()
