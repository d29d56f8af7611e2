"""The frame of the lens and cover panel. The browser draws its bars, which can be thousands."""

from enum import StrEnum

from dash import html


class CoverId(StrEnum):
    CHANNEL = "slices"
    DRAWING = "slices-drawing"


def panel() -> html.Div:
    return html.Div(html.Div(id=CoverId.DRAWING), className="slices")
