"""The Export menu."""

from dash import html


def export_menu() -> html.Div:
    return html.Div()
