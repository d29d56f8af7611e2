"""Time on the page: the key to the arrows, and the range of time in the Selection panel."""

from enum import StrEnum
from typing import Any

from dash import dcc, html

from mapperlab.components.diagnosis import remedy_button
from mapperlab.components.ids import Props
from mapperlab.components.parts import attributes
from mapperlab.core.analysis.time.moves import Moves


class TimeId(StrEnum):
    CHANNEL = "time"
    KEY = "time-key"
    TOOLS = "time-tools"
    TITLE = "time-title"
    SLIDER = "time-slider"
    RANGE = "time-range"
    SPAN = "time-span"
    NOTE = "time-note"


def arrows_key() -> html.P:
    return html.P(id=TimeId.KEY)


def time_tools() -> html.Div:
    """Shown by `assets/panels/time.js` for a table that has a time."""
    slider = dcc.RangeSlider(
        id=TimeId.SLIDER,
        min=0,
        max=1,
        step=1,
        value=[0, 1],
        marks=None,
        updatemode="drag",
        allow_direct_input=False,
    )
    parts = [
        html.H2(id=TimeId.TITLE),
        html.Div([slider, html.P(id=TimeId.SPAN)], id=TimeId.RANGE),
        html.P(id=TimeId.NOTE, className="help"),
    ]
    return html.Div(
        parts,
        id=TimeId.TOOLS,
        hidden=True,
        role="group",
        **attributes(aria_labelledby=TimeId.TITLE),
    )


def time_props(
    column: str | None,
    stop_count: int,
    note: str,
    remedies: dict[str, dict[str, Any]],
    shown: Moves | None,
) -> Props:
    """`shown` are the moves whose arrows are on the graph."""
    links = [remedy_button(label, changes, "link") for label, changes in remedies.items()]
    key = []
    if shown:
        key = [f"Arrows: net moves {shown.order}", remedy_button("Hide", {"arrows": False}, "link")]
    return {
        TimeId.KEY: {"children": key, "title": note if shown else ""},
        TimeId.TOOLS: {"hidden": not note},
        TimeId.TITLE: {"children": f"Time: {column}" if column else "Time"},
        TimeId.RANGE: {"hidden": stop_count < 2},
        TimeId.SLIDER: {"max": max(stop_count - 1, 1)},
        TimeId.NOTE: {"children": [note, *links]},
    }
