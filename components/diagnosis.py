"""What is wrong with a graph, and the remedy."""

from dash import html


def diagnosis_line() -> html.Div:
    return html.Div()
