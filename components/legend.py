"""The colour scale that both views share."""

from itertools import zip_longest
from typing import Any, TypeAlias

from dash import html

from mapperlab.components.ids import Id, Props
from mapperlab.components.parts import action
from mapperlab.core.output.colours import FEATURES, GRADIENT, GROUPS, Colouring
from mapperlab.core.output.pipeline import Pipeline

Command: TypeAlias = dict[str, Any]


def swatch_commands(pipeline: Pipeline) -> list[Command] | None:
    """A group's swatch selects all of it, even the rows that have a smaller group's colour."""
    if pipeline.colour_name == GROUPS:
        return [{"group": name} for name in pipeline.groups]
    if pipeline.colour_name == FEATURES:
        return [{"select": {"nodes": at.tolist()}} for at in pipeline.supported_features.values()]
    return None


def legend_props(colouring: Colouring, commands: list[Command] | None = None) -> Props:
    """By default each swatch selects the rows of its colour. Those beyond `commands` do nothing."""
    if commands is None:
        commands = [{"select": {"swatch": number}} for number in range(len(colouring.swatches))]
    title = html.Span([html.B(colouring.title), f" {colouring.subtitle}"], className="legend-title")
    entries = []
    for swatch, command in zip_longest(colouring.swatches, commands):
        parts = [html.I(style={"background": swatch.colour}), swatch.label]
        entries.append(
            action(parts, command, "swatch", title=f"Select the rows: {swatch.label}")
            if command
            else html.Span(parts, className="button swatch")
        )
    gradient = [] if colouring.shares is not None else [_gradient(colouring)]
    return {Id.LEGEND: {"children": [title, *gradient, *entries]}}


def _gradient(colouring: Colouring) -> html.Div:
    bar = html.I(style={"background": f"linear-gradient(to right, {', '.join(GRADIENT)})"})
    return html.Div([bar, *map(html.Span, colouring.ticks)], className="gradient")
