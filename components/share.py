"""The Share button and its dialog."""

from dash import html


def share_button() -> html.Div:
    return html.Div()
