"""The frame of the stability map. The browser draws its cells, which are many and change often."""

from enum import StrEnum

from dash import html

from mapperlab.components.panels.work import work_status
from mapperlab.components.parts import action, attributes


class StabilityId(StrEnum):
    MEASURES = "stability-measures"
    MAP = "stability-map"
    THUMBNAIL = "stability-thumbnail"
    CAPTION = "stability-caption"


class StabilityChannel(StrEnum):
    MAP = "stability"
    MARKS = "marks"
    THUMBNAIL = "thumbnail"


_MEASURES = {"loops": "Loops", "components": "Components", "flares": "Flares", "rows": "Rows kept"}
_HOW = "A shape that fills a wide area does not hang on the settings. Click a cell to go there."


def panel() -> html.Div:
    measures = html.Div(
        [action(label, {"measure": name}, "small", name=name) for name, label in _MEASURES.items()],
        id=StabilityId.MEASURES,
        className="buttons",
        role="group",
        **attributes(aria_label="What the map shows"),
    )
    bar = [measures, html.P(_HOW, className="help"), work_status(StabilityChannel.MAP)]
    preview = [
        html.Canvas(id=StabilityId.THUMBNAIL, **attributes(aria_hidden="true")),
        html.P(id=StabilityId.CAPTION, className="help"),
    ]
    return html.Div(
        [
            html.Div(bar, className="row"),
            html.Div(id=StabilityId.MAP),
            html.Div(preview, className="preview"),
        ],
        className="stability",
    )
