"""The colour scale that both views share."""

from dash import html

from mapperlab.components.ids import Id, Props
from mapperlab.components.parts import action
from mapperlab.core.output.colours import GRADIENT, Colouring


def legend_props(colouring: Colouring) -> Props:
    title = html.Span([html.B(colouring.title), f" {colouring.subtitle}"], className="legend-title")
    entries = [
        action(
            [html.I(style={"background": swatch.colour}), swatch.label],
            {"select": {"swatch": number}},
            "swatch",
            title=f"Select the rows: {swatch.label}",
        )
        for number, swatch in enumerate(colouring.swatches)
    ]
    gradient = [] if colouring.shares is not None else [_gradient(colouring)]
    return {Id.LEGEND: {"children": [title, *gradient, *entries]}}


def _gradient(colouring: Colouring) -> html.Div:
    bar = html.I(style={"background": f"linear-gradient(to right, {', '.join(GRADIENT)})"})
    return html.Div([bar, *map(html.Span, colouring.ticks)], className="gradient")
